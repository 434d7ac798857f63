package resend

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Kind is what a run does to what it matched.
type Kind string

// The kinds of run.
const (
	KindResend  Kind = "resend"
	KindRecover Kind = "recover"
	KindDiscard Kind = "discard"
	KindRecall  Kind = "recall"
	KindErase   Kind = "erase"
)

// takesBack reports whether the kind is about events. Such a run cannot be cancelled, and no customer sees it.
func (k Kind) takesBack() bool { return k == KindRecall || k == KindErase }

const customersKinds = `kind NOT IN ('recall', 'erase')`

// The states of a run.
const (
	Running   = "running"
	Done      = "done" // everything is back in its lane, which may still be sending
	Cancelled = "cancelled"
)

// Run is a bulk resend, a recovery, a bulk discard, a recall or an erasure. A dry run has no id.
// Its total is of deliveries, but an erasure's is of events.
type Run struct {
	ID       *ids.Run      `json:"id"`
	Kind     Kind          `json:"kind"`
	State    string        `json:"state"`
	DryRun   bool          `json:"dry_run"`
	Tenant   *string       `json:"tenant"`
	Endpoint *ids.Endpoint `json:"endpoint_id"`
	Rate     *float64      `json:"rate"`
	Total    int64         `json:"total"`
	Matched  Matched       `json:"matched"`
	// Events is how many a recall or an erasure matched. AlreadyDelivered is how many of their deliveries
	// had arrived. A recall's goes on to count the requests that were open and then succeeded.
	Events           int64 `json:"events"`
	AlreadyDelivered int64 `json:"already_delivered"`
	// Processed is how many the run has come to, and Changed how many of those
	// it resent or discarded. The rest had been dealt with meanwhile.
	Processed   int64      `json:"processed"`
	Changed     int64      `json:"changed"`
	RequestedBy string     `json:"requested_by"`
	Note        *string    `json:"note"`
	CreatedAt   time.Time  `json:"created_at"`
	FinishedAt  *time.Time `json:"finished_at"`
	// WaitingSince is set while the run is held up by a backlog that has no room for it, by a pause, or by an earlier recovery.
	WaitingSince *time.Time `json:"waiting_since"`
	// PausedEndpoint says that cancelling this recovery paused its endpoint, as pending deliveries were still to be released.
	PausedEndpoint bool     `json:"paused_endpoint"`
	Outcomes       Outcomes `json:"outcomes"`
	// AlreadyRunning is set in the answer to a start that found another request's run, and so did nothing.
	AlreadyRunning bool `json:"already_running"`
}

// Matched counts what a run matched at its start.
type Matched struct {
	Pending   int64 `json:"pending"`
	Delivered int64 `json:"delivered"`
	Dead      int64 `json:"dead"`
	Discarded int64 `json:"discarded"`
	Skipped   int64 `json:"skipped"`
	Missing   int64 `json:"missing"` // events that the endpoint never had a delivery of
	// Unsendable deliveries matched, but are left out of the total: their
	// endpoint is disabled or deleted, their payload is gone, or they were recalled or have expired.
	Unsendable int64 `json:"unsendable"`
}

func (m Matched) total() int64 {
	return m.Pending + m.Delivered + m.Dead + m.Discarded + m.Skipped + m.Missing
}

// Outcomes counts what came of a run's resends. Each delivery leaves Pending
// once, so when none is left there, the counts never change again.
type Outcomes struct {
	Pending   int64 `json:"pending"`
	Delivered int64 `json:"delivered"`
	Dead      int64 `json:"dead"`
	// Withdrawn were discarded, removed or resent by someone else before they had a result.
	Withdrawn int64 `json:"withdrawn"`
}

// selectRuns adds the results that have yet to be folded into each run.
const selectRuns = `
	SELECT id, kind, state, tenant, endpoint_id, rate, total, matched, processed, changed, requested_by, note, created_at, finished_at,
		CASE state WHEN 'running' THEN waiting_since END, paused_endpoint, events, already_delivered,
		delivered + coalesce(more_delivered, 0), dead + coalesce(more_dead, 0), withdrawn + coalesce(more_withdrawn, 0)
	FROM postrider.runs LEFT JOIN (SELECT ` + resultCounts + ` FROM postrider.run_results GROUP BY run_id) AS unfolded ON run_id = id`

const resultCounts = `run_id, count(*) FILTER (WHERE result = 'delivered') AS more_delivered,
	count(*) FILTER (WHERE result = 'dead') AS more_dead, count(*) FILTER (WHERE result = 'withdrawn') AS more_withdrawn`

// scanRun leaves the sender's names and notes out of what a customer reads.
func scanRun(reach access.Reach) pgx.RowToFunc[Run] {
	return func(row pgx.CollectableRow) (r Run, err error) {
		o := &r.Outcomes
		err = row.Scan(&r.ID, &r.Kind, &r.State, &r.Tenant, &r.Endpoint, &r.Rate, &r.Total, &r.Matched, &r.Processed, &r.Changed,
			&r.RequestedBy, &r.Note, &r.CreatedAt, &r.FinishedAt, &r.WaitingSince, &r.PausedEndpoint, &r.Events, &r.AlreadyDelivered,
			&o.Delivered, &o.Dead, &o.Withdrawn)
		if r.Kind.takesBack() { // The trigger note_late_arrival says what its results mean.
			r.AlreadyDelivered, r.Changed, r.Outcomes = max(r.AlreadyDelivered, o.Delivered), r.Changed-o.Withdrawn, Outcomes{}
		} else if r.Kind != KindDiscard {
			o.Pending = r.Changed - o.Delivered - o.Dead - o.Withdrawn
		}
		if reach.IsCustomer() {
			r.RequestedBy, r.Note = access.SideOf(r.RequestedBy), nil
		}
		return r, err
	}
}

// Run returns a run in reach, with its progress.
func (sv *Service) Run(ctx context.Context, reach access.Reach, id ids.Run) (Run, error) {
	return findRun(ctx, sv.pools.General, reach, id, "")
}

func findRun(ctx context.Context, from db.Querier, reach access.Reach, id ids.Run, lock string) (Run, error) {
	found, err := db.Collect(ctx, from, scanRun(reach), selectRuns+` WHERE id = $1 AND ($2::text IS NULL OR tenant = $2) `+lock, id, reach)
	if err != nil {
		return Run{}, fmt.Errorf("read run: %w", err)
	}
	if len(found) == 0 || reach.IsCustomer() && found[0].Kind.takesBack() {
		return Run{}, problem.NotFound(id)
	}
	return found[0], nil
}

// MayBeCancelledBy keeps a subscriber from stopping what the sender started. Nobody stops a recall or an erasure.
func (r Run) MayBeCancelledBy(by access.Actor) bool {
	return !r.Kind.takesBack() && (!by.Subscriber || r.RequestedBy == access.SubscriberSide)
}

// RunFilter narrows a list of runs. Empty fields match all.
type RunFilter struct {
	Tenant string
	State  string
	// Endpoint finds the runs that name it, and those under way that have any of its deliveries on their list.
	Endpoint string
}

// Runs lists the runs in reach, newest first.
func (sv *Service) Runs(ctx context.Context, reach access.Reach, filter RunFilter, request page.Request) (list page.Of[Run], err error) {
	query := page.Query[Run]{Select: selectRuns, Key: "id", Scan: scanRun(reach), ID: func(r Run) [16]byte { return *r.ID }}
	if err := reach.Narrow(&query.Where, "tenant", filter.Tenant); err != nil {
		return list, err
	}
	query.Where.AndIf(reach.IsCustomer(), customersKinds)
	if filter.State != "" {
		state, err := input.Choice("state", filter.State, Running, Done, Cancelled)
		if err != nil {
			return list, err
		}
		query.Where.And("state = ?", state)
	}
	if filter.Endpoint != "" {
		var endpoint ids.Endpoint
		if err := input.ID("endpoint", filter.Endpoint, &endpoint); err != nil {
			return list, err
		}
		query.Where.And("(endpoint_id = ? OR id IN (SELECT run_id FROM postrider.run_groups WHERE endpoint_id = ?))", endpoint, endpoint)
	}
	return query.Read(ctx, sv.pools.General, request)
}

func (r Run) audited(by access.Actor, verb, detail string) audit.Entry {
	entry := audit.Entry{Actor: by.Name, Action: "bulk." + verb, Subject: r.ID.String(), Detail: detail}
	if r.Tenant != nil {
		entry.Tenant = *r.Tenant
	}
	return entry
}
