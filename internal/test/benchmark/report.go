package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
)

// report prints figures and remembers missed targets, so that one miss does
// not cost the rest of a long run.
type report struct {
	out    io.Writer
	missed []string
}

func (r *report) printf(format string, args ...any) { _, _ = fmt.Fprintf(r.out, format, args...) }

// table prints rows whose cells are separated by tabs.
func (r *report) table(rows []string) {
	w := tabwriter.NewWriter(r.out, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintf(w, "\n%s\n\n", strings.Join(rows, "\n"))
	_ = w.Flush()
}

// check prints the verdict on one target.
func (r *report) check(met bool, format string, args ...any) {
	target, verdict := fmt.Sprintf(format, args...), "met"
	if !met {
		verdict = "MISSED"
		r.missed = append(r.missed, target)
	}
	r.printf("%-7s %s\n", verdict, target)
}

func (r *report) outcome() error {
	if len(r.missed) == 0 {
		return nil
	}
	return fmt.Errorf("missed targets:\n%s", strings.Join(r.missed, "\n"))
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }
