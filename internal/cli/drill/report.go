package drill

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Verdict is how a check ended.
type Verdict string

// The verdicts.
const (
	Pass Verdict = "pass"
	Fail Verdict = "FAIL"
	Skip Verdict = "skip"
)

// Row is one check's line in the report.
type Row struct {
	Check   string
	Verdict Verdict
	Saw     string
	Mend    string // when it failed
}

// Report is what a drill observed.
type Report struct {
	Rows    []Row
	Counted bool // whether it saw effects as well as answers
	// OnlyForgeries says that it had no way to sign a valid webhook.
	OnlyForgeries bool
}

// Failures returns the rows that failed.
func (r Report) Failures() (failures []Row) {
	for _, row := range r.Rows {
		if row.Verdict == Fail {
			failures = append(failures, row)
		}
	}
	return failures
}

// String is the table, followed by the mends.
func (r Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CHECK\tRESULT\tOBSERVED")
	for _, row := range r.Rows {
		fmt.Fprintf(table, "%s\t%s\t%s\n", row.Check, row.Verdict, row.Saw)
	}
	_ = table.Flush()
	for _, row := range r.Failures() {
		fmt.Fprintf(&text, "\nTo mend %q:\n  %s\n", row.Check, row.Mend)
	}
	if r.OnlyForgeries {
		text.WriteString("\nA public key cannot sign, so only forgeries were sent, and a receiver that refuses everything passes.\n" +
			"For the other checks, make a test key with --new-key, and drill with --private-key-file.\n")
	} else if !r.Counted {
		text.WriteString("\nOnly answers were seen. To check that each effect happens once, add --count-url.\n")
	}
	return text.String()
}
