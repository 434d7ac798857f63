package cli

import (
	"errors"
	"fmt"
	"net/http"

	"example.com/postrider/client"
	"example.com/postrider/internal/cli/eventfile"
)

// tally counts and reports what became of a file's events.
type tally struct {
	*session
	published, duplicates, refused int
	unmatched                      int // of those published, now or before
	lastID                         string
	lastLine                       int
}

// outcome is a line of publish --json.
type outcome struct {
	Line           int    `json:"line"`
	Column         int    `json:"column"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	*client.Receipt
	Error *client.Error `json:"error,omitempty"`
}

func (t *tally) add(record eventfile.Record, result client.Result) error {
	line := outcome{Line: record.Line, Column: record.Column, IdempotencyKey: record.Event.IdempotencyKey}
	switch {
	case result.Err != nil:
		t.refused++
		line.Error = refusalOf(result.Err)
	case result.Duplicate:
		t.duplicates++
		line.Receipt = &result.Receipt
	default:
		t.published++
		line.Receipt = &result.Receipt
	}
	if result.Err == nil && result.Deliveries == 0 {
		t.unmatched++
	}
	sharesLine := record.Line == t.lastLine
	t.lastID, t.lastLine = result.ID, record.Line
	switch {
	case t.json:
		return t.printJSON(line)
	case result.Err != nil && sharesLine:
		t.note("line %d, column %d: %v", record.Line, record.Column, result.Err)
	case result.Err != nil:
		t.note("line %d: %v", record.Line, result.Err)
	}
	return nil
}

// refusalOf gives a fault in the file the shape of a refusal by the server.
func refusalOf(err error) *client.Error {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return refusal
	}
	if errors.Is(err, errNoKey) {
		return &client.Error{Status: http.StatusBadRequest, Code: "idempotency_key_required", Field: "idempotency_key", Detail: err.Error()}
	}
	return &client.Error{Status: http.StatusBadRequest, Code: "unreadable_event", Detail: err.Error()}
}

func (t *tally) total() int { return t.published + t.duplicates + t.refused }

// finish prints the totals, and returns the command's error.
func (t *tally) finish(stopped error) error {
	total := t.total()
	if total > 0 && !t.json {
		summary := fmt.Sprintf("%d published, %d already published, %d refused", t.published, t.duplicates, t.refused)
		if t.unmatched > 0 {
			summary += fmt.Sprintf(" (%d matched no endpoint)", t.unmatched)
		}
		if total == 1 && t.lastID != "" {
			summary += ": " + t.lastID
		}
		stopped = errors.Join(stopped, t.say(nil, "%s", summary))
	}
	if t.json && t.unmatched > 0 {
		t.note("%d of %d matched no endpoint.", t.unmatched, total)
	}
	switch {
	case stopped != nil:
		return stopped
	case t.refused > 0:
		return fmt.Errorf("%d of %d refused: mend the lines named and run it again, which repeats nothing", t.refused, total)
	case total == 0:
		t.note("The input holds no events.")
	}
	return nil
}
