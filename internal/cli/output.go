package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// tableRows is how many rows are aligned together, and so held in memory.
const tableRows = 1000

// printable spells out the characters by which other people's text could steer
// a terminal, break a table or reverse what is shown.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range text { // bytes that are not UTF-8 become U+FFFD
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// note tells the person something that is no part of the result.
func (s *session) note(format string, args ...any) {
	s.progress.clear()
	fmt.Fprintln(s.Err, printable(fmt.Sprintf(format, args...)))
}

func (s *session) printJSON(value any) error {
	s.progress.clear()
	encoder := json.NewEncoder(s.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// say prints a result that is one sentence, or else the value as JSON.
func (s *session) say(value any, format string, args ...any) error {
	if s.json {
		return s.printJSON(value)
	}
	_, err := fmt.Fprintln(s.Out, printable(fmt.Sprintf(format, args...)))
	return err
}

type table struct{ *tabwriter.Writer }

func (s *session) table() table { return table{tabwriter.NewWriter(s.Out, 0, 0, 2, ' ', 0)} }

func (t table) row(cells ...string) {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = cmp.Or(printable(cell), "-")
	}
	fmt.Fprintln(t, strings.Join(safe, "\t"))
}

type field struct{ name, value string }

// show prints the fields that have a value, or else the value as JSON.
func (s *session) show(value any, fields []field) error {
	if s.json {
		return s.printJSON(value)
	}
	t := s.table()
	for _, f := range fields {
		if f.value != "" {
			t.row(f.name, f.value)
		}
	}
	return t.Flush()
}

// printList prints rows as they come. Those before an error are printed too.
func printList[T any](s *session, rows iter.Seq2[T, error], most uint, header []string, cells func(T) []string) error {
	t := s.table()
	var printed uint
	for row, err := range rows {
		switch {
		case err != nil:
			return cmp.Or(t.Flush(), err)
		case printed == most && most > 0:
			defer s.note("There are more than these %d: --limit 0 prints all.", most)
			return t.Flush()
		case s.json:
			err = s.printJSON(row)
		case printed%tableRows == 0:
			err = t.Flush()
			t.row(header...)
			fallthrough
		default:
			t.row(cells(row)...)
		}
		if printed++; err != nil {
			return err
		}
	}
	if printed == 0 && !s.json {
		s.note("Nothing matches.")
	}
	return t.Flush()
}

// rowsOf lets printList print rows that are at hand.
func rowsOf[T any](rows []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}
}

func when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

func counted(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func wordIf(holds bool, text string) string {
	if !holds {
		return ""
	}
	return text
}

func pairs(labels map[string]string) string {
	var list []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		list = append(list, key+"="+labels[key])
	}
	return strings.Join(list, ", ")
}

// unlessZero is the value as text, or nothing.
func unlessZero[T comparable](value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprint(value)
}

// deleted is the JSON result of a call that answers with no body.
type deleted struct {
	ID      string `json:"id"`
	Deleted bool   `json:"deleted"`
}
