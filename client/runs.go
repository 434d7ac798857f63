package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"iter"
	"maps"
	"net/http"
	"time"
)

// RunState says whether a run is over.
type RunState string

// The states of a run.
const (
	Running   RunState = "running"
	Done      RunState = "done" // everything is queued again, and may still be on its way
	Cancelled RunState = "cancelled"
)

// Run is a bulk resend, a recovery, a bulk discard, a recall or an erasure. A dry run has no ID.
type Run struct {
	ID          string    `json:"id,omitempty"`
	Kind        string    `json:"kind"` // "resend", "recover", "discard", "recall" or "erase"
	State       RunState  `json:"state"`
	DryRun      bool      `json:"dry_run"`
	Tenant      string    `json:"tenant,omitempty"`
	EndpointID  string    `json:"endpoint_id,omitempty"`
	Rate        float64   `json:"rate,omitempty"`
	Total       int64     `json:"total"` // of deliveries; for an erasure, of events
	Matched     Matched   `json:"matched"`
	Processed   int64     `json:"processed"`
	Changed     int64     `json:"changed"` // the rest of Processed had been dealt with meanwhile
	Outcomes    Outcomes  `json:"outcomes"`
	RequestedBy string    `json:"requested_by"`
	Note        string    `json:"note,omitempty"`
	CreatedAt   time.Time `json:"created_at"`
	FinishedAt  time.Time `json:"finished_at,omitzero"`
	// Events is how many a recall or an erasure matched.
	Events int64 `json:"events,omitzero"`
	// AlreadyDelivered counts the deliveries for which a recall came too late.
	AlreadyDelivered int64 `json:"already_delivered,omitzero"`
	// WaitingSince is set while the run is held up by a backlog that has no room for it, or by its endpoint's pause.
	WaitingSince time.Time `json:"waiting_since,omitzero"`
	// PausedEndpoint says that cancelling this recovery paused its endpoint.
	PausedEndpoint bool `json:"paused_endpoint,omitzero"`
	// AlreadyRunning says that a start found another call's run, and that its own options were not applied.
	AlreadyRunning bool `json:"already_running,omitzero"`
}

// Matched counts what a run matched at its start.
type Matched struct {
	Pending    int64 `json:"pending"`
	Delivered  int64 `json:"delivered"`
	Dead       int64 `json:"dead"`
	Discarded  int64 `json:"discarded"`
	Skipped    int64 `json:"skipped"`
	Missing    int64 `json:"missing"`    // events that the endpoint never had a delivery of
	Unsendable int64 `json:"unsendable"` // left out, as their endpoint is disabled or deleted, or there is nothing to send
}

// Outcomes counts what came of a run's resends. Once none is pending, the counts never change.
type Outcomes struct {
	Pending   int64 `json:"pending"`
	Delivered int64 `json:"delivered"`
	Dead      int64 `json:"dead"`
	Withdrawn int64 `json:"withdrawn"` // discarded, removed or resent by someone else before they had a result
}

// RunOptions are what every kind of run takes.
type RunOptions struct {
	Rate   float64 `json:"rate,omitzero"`    // deliveries a second; 0 is no limit, and a recall or an erasure takes none
	DryRun bool    `json:"dry_run,omitzero"` // count, and change nothing
	Note   string  `json:"note,omitzero"`
	// IdempotencyKey makes a repeated call find its run. If it is empty, the
	// client makes one that covers the retries of this call.
	IdempotencyKey string `json:"idempotency_key"`
}

// ResendAll starts to resend what matches now. With no Statuses, that is the
// dead and the skipped.
func (c *Client) ResendAll(ctx context.Context, f DeliveryFilter, options RunOptions) (Run, error) {
	return c.startRun(ctx, request{path: "/resends"}, f.filters().set(), options)
}

// DiscardAll starts to discard what matches now. With no Statuses, that is the
// dead and the skipped.
func (c *Client) DiscardAll(ctx context.Context, f DeliveryFilter, options RunOptions) (Run, error) {
	return c.startRun(ctx, request{path: "/discards"}, f.filters().set(), options)
}

// Recovery says what an endpoint is owed after an outage.
type Recovery struct {
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Missing adds matching events that it never had a delivery of, and needs Since.
	Missing bool `json:"missing,omitzero"`
}

// RecoverEndpoint enables an endpoint, clears its holds, and starts to send all that it is owed.
func (c *Client) RecoverEndpoint(ctx context.Context, id string, recovery Recovery, options RunOptions) (Run, error) {
	return c.startRun(ctx, request{path: "/endpoints/{}/recover", id: id}, recovery, options)
}

// Run returns a run, with its progress.
func (c *Client) Run(ctx context.Context, id string) (Run, error) {
	return call[Run](ctx, c, request{method: http.MethodGet, path: "/resends/{}", id: id})
}

// RunFilter narrows a list of runs. Empty fields match all.
type RunFilter struct {
	Tenant     string
	EndpointID string
	State      RunState
}

// Runs lists runs, newest first.
func (c *Client) Runs(ctx context.Context, f RunFilter) iter.Seq2[Run, error] {
	return list[Run](ctx, c, "/resends", filters{"tenant": f.Tenant, "endpoint": f.EndpointID, "state": string(f.State)})
}

// CancelRun stops a run where it is. What it has resent stays pending. A recovery
// with pending deliveries still to release leaves its endpoint paused. A recall or an erasure cannot be cancelled.
func (c *Client) CancelRun(ctx context.Context, id string) (Run, error) {
	return call[Run](ctx, c, request{method: http.MethodPost, path: "/resends/{}/cancel", id: id})
}

// set leaves out the empty filters, which a body may not hold.
func (f filters) set() filters {
	maps.DeleteFunc(f, func(_, value string) bool { return value == "" })
	return f
}

// startRun sends the fields of the selection and of the options as one object.
func (c *Client) startRun(ctx context.Context, r request, selection any, options RunOptions) (Run, error) {
	options.IdempotencyKey = cmp.Or(options.IdempotencyKey, rand.Text())
	fields := map[string]json.RawMessage{}
	for _, part := range []any{selection, options} {
		object, err := json.Marshal(part)
		if err == nil {
			err = json.Unmarshal(object, &fields)
		}
		if err != nil {
			return Run{}, err
		}
	}
	r.method, r.body = http.MethodPost, fields
	return call[Run](ctx, c, r)
}
