package client

import (
	"context"
	"net/http"
	"time"
)

// Interval is how long a row of statistics is.
type Interval string

// The intervals. Days are those of UTC.
const (
	Hourly Interval = "hour"
	Daily  Interval = "day"
)

// StatsQuery says what to count. With no Tenant and no Endpoint, that is all that the API key reaches.
type StatsQuery struct {
	Tenant       string
	Endpoint     string   // its id
	Interval     Interval // Daily if empty
	Since, Until time.Time
}

// Stats are counts that outlive the events themselves.
type Stats struct {
	Interval Interval   `json:"interval"`
	Rows     []StatsRow `json:"data"` // oldest first
	Total    Counts     `json:"total"`
	// CountedSince is how far back the server has counts. There are no rows from before it.
	CountedSince time.Time `json:"counted_since"`
}

// StatsRow is one hour or day.
type StatsRow struct {
	Start time.Time `json:"start"`
	Counts
}

// Counts go by when each thing happened.
type Counts struct {
	// Published is events, or for one endpoint the deliveries that it was given.
	Published      int64 `json:"published"`
	Delivered      int64 `json:"delivered"`
	Dead           int64 `json:"dead"`
	Attempts       int64 `json:"attempts"`
	FailedAttempts int64 `json:"failed_attempts"`
	// The percentiles of the answer time are in milliseconds, and nil if nothing was answered.
	AnswerP50 *float64 `json:"answer_p50_ms,omitempty"`
	AnswerP95 *float64 `json:"answer_p95_ms,omitempty"`
	AnswerP99 *float64 `json:"answer_p99_ms,omitempty"`
}

// Stats returns the counts for each hour or day.
func (c *Client) Stats(ctx context.Context, q StatsQuery) (Stats, error) {
	return call[Stats](ctx, c, q.request(""))
}

// StatsCSV is [Client.Stats] as CSV, with a header line.
func (c *Client) StatsCSV(ctx context.Context, q StatsQuery) ([]byte, error) {
	return c.send(ctx, q.request("csv"))
}

func (q StatsQuery) request(format string) request {
	return request{method: http.MethodGet, path: "/stats?" + filters{
		"tenant": q.Tenant, "endpoint": q.Endpoint, "interval": string(q.Interval),
		"since": timeText(q.Since), "until": timeText(q.Until), "format": format,
	}.query().Encode()}
}
