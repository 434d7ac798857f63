package history

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Export is a list of deliveries, checked and ready to be written out.
type Export struct {
	contentType string
	fileName    string
	csv         bool
	lead        string             // what comes before a CSV's first line
	rows        *page.Of[Delivery] // the one page that it holds
	takeBack    func()             // the weight of that page
	read        func(context.Context, page.Request) (page.Of[Delivery], error)
}

const (
	exportPage    = 2000
	exportTimeout = time.Hour
	// exportPatience is how long a reader may take over one page.
	exportPatience = time.Minute
)

// Export reads the first page, so that a fault shows before anything is sent.
// The format is csv, the default, or jsonl.
func (r *Reader) Export(ctx context.Context, reach access.Reach, filter DeliveryFilter, format string) (e Export, err error) {
	if format == "" {
		format = "csv"
	}
	if format, err = input.Choice("format", format, "csv", "jsonl"); err != nil {
		return e, err
	}
	e = Export{contentType: "application/jsonl", fileName: "deliveries." + format, csv: format == "csv"}
	if e.csv {
		e.contentType = "text/csv; charset=utf-8"
	}
	e.read = func(ctx context.Context, request page.Request) (page.Of[Delivery], error) {
		// A file gets passed on, so its URLs are masked whoever asks for it.
		return New(r.from).Deliveries(ctx, reach, filter, request)
	}
	e.rows, e.takeBack = new(page.Of[Delivery]), intake.Mark(ctx)
	*e.rows, err = e.read(ctx, page.First(exportPage))
	return e, err
}

// ForSpreadsheets starts a CSV with a byte-order mark, without which Excel does not read it as UTF-8.
func (e Export) ForSpreadsheets() Export {
	e.lead = "\uFEFF"
	return e
}

// ServeHTTP sends every match as a download, for as long as that takes. If it
// fails midway it breaks the connection, so that a part is not taken for the whole.
func (e Export) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", e.contentType)
	w.Header().Set("Content-Disposition", `attachment; filename="`+e.fileName+`"`)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), exportTimeout)
	defer cancel()
	if e.write(ctx, w) != nil {
		panic(http.ErrAbortHandler)
	}
}

// write goes a page at a time, so that size costs no memory.
func (e Export) write(ctx context.Context, w http.ResponseWriter) error {
	table, lines := csv.NewWriter(w), json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	write := func(d Delivery) error { return lines.Encode(d) }
	if e.csv {
		write = func(d Delivery) error { return table.Write(csvRow(d)) }
		if _, err := io.WriteString(w, e.lead); err != nil {
			return err
		}
		if err := table.Write(csvHeader); err != nil {
			return err
		}
	}
	for {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(exportPatience))
		for _, delivery := range e.rows.Data {
			if err := write(delivery); err != nil {
				return err
			}
		}
		if table.Flush(); e.rows.NextCursor == nil || table.Error() != nil {
			return table.Error()
		}
		if err := e.turnPage(ctx); err != nil {
			return err
		}
	}
}

// turnPage reads the next page in place of the last. It is too late to answer 429, so it waits for room.
func (e Export) turnPage(ctx context.Context) error {
	next := page.After(e.rows.Data[len(e.rows.Data)-1].ID, exportPage)
	*e.rows = page.Of[Delivery]{}
	e.takeBack()
	for {
		rows, err := e.read(ctx, next)
		refusal, _ := errors.AsType[*problem.Error](err)
		if refusal == nil || refusal.Status != http.StatusTooManyRequests {
			*e.rows = rows
			return err
		}
		e.takeBack()
		time.Sleep(refusal.RetryAfter)
	}
}

var csvHeader = []string{
	"id", "created_at", "tenant", "type", "event_id", "endpoint_id", "endpoint_url",
	"status", "reason", "cause", "suspect", "attempt_count", "requested_by", "note",
	"idempotency_key", "tags", "last_attempt_url", "ordering_key", "status_since",
}

func csvRow(d Delivery) []string {
	row := []string{
		d.ID.String(), d.CreatedAt.Format(time.RFC3339Nano), d.Tenant, d.Type, d.Event.String(), d.Endpoint.String(), d.EndpointURL,
		string(d.Status), orEmpty(d.Reason), orEmpty(d.Cause), strconv.FormatBool(d.Suspect), strconv.Itoa(d.AttemptCount),
		orEmpty(d.RequestedBy), orEmpty(d.Note),
		d.IdempotencyKey, strings.Join(d.Tags, ", "), orEmpty(d.LastAttemptURL), orEmpty(d.OrderingKey), d.StatusSince.Format(time.RFC3339Nano),
	}
	for i, cell := range row {
		// A spreadsheet would run a cell that starts like a formula.
		if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝＋－＠") == 0 {
			row[i] = "'" + cell
		}
	}
	return row
}

func orEmpty[T ~string](text *T) string {
	if text == nil {
		return ""
	}
	return string(*text)
}
