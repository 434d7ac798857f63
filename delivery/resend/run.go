package resend

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Kind is what a run does to what it matched.
type Kind string

// The kinds of run.
const (
	KindResend  Kind = "resend"
	KindRecover Kind = "recover"
	KindDiscard Kind = "discard"
)

// The states of a run.
const (
	Running   = "running"
	Done      = "done" // everything is back in its lane, which may still be sending
	Cancelled = "cancelled"
)

// Run is a bulk resend, a recovery or a bulk discard. A dry run has no id.
type Run struct {
	ID       *ids.Run      `json:"id"`
	Kind     Kind          `json:"kind"`
	State    string        `json:"state"`
	DryRun   bool          `json:"dry_run" db:"-"`
	Tenant   *string       `json:"tenant"`
	Endpoint *ids.Endpoint `json:"endpoint_id"`
	Rate     *float64      `json:"rate"`
	Total    int64         `json:"total"`
	Matched  Matched       `json:"matched"`
	// Processed is how many the run has come to, and Changed how many of those
	// it resent or discarded. The rest had been dealt with meanwhile.
	Processed   int64      `json:"processed"`
	Changed     int64      `json:"changed"`
	RequestedBy string     `json:"requested_by"`
	Note        *string    `json:"note"`
	CreatedAt   time.Time  `json:"created_at"`
	FinishedAt  *time.Time `json:"finished_at"`
	// WaitingSince is set while the run is held up by a backlog that has no room for it.
	WaitingSince *time.Time `json:"waiting_since"`
	// Outcomes is where the resent deliveries stand now.
	Outcomes Outcomes `json:"outcomes" db:"-"`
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
	// endpoint is disabled or deleted, or their payload was erased.
	Unsendable int64 `json:"unsendable"`
}

func (m Matched) total() int64 {
	return m.Pending + m.Delivered + m.Dead + m.Discarded + m.Skipped + m.Missing
}

// Outcomes counts resent deliveries by their status.
type Outcomes struct {
	Pending   int64 `json:"pending"`
	Delivered int64 `json:"delivered"`
	Dead      int64 `json:"dead"`
}

const selectRuns = `
	SELECT id, kind, state, tenant, endpoint_id, rate, total, matched, processed, changed, requested_by, note, created_at, finished_at,
		CASE state WHEN 'running' THEN waiting_since END
	FROM postrider.runs`

// Run returns a run in reach, with its progress.
func (sv *Service) Run(ctx context.Context, reach access.Reach, id ids.Run) (run Run, err error) {
	// Both reads are of one moment, or the outcomes could outnumber what was processed.
	oneMoment := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	err = pgx.BeginTxFunc(ctx, sv.pools.General, oneMoment, func(tx pgx.Tx) (err error) {
		if run, err = findRun(ctx, tx, reach, id, ""); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `
			SELECT count(*) FILTER (WHERE status = 'pending'), count(*) FILTER (WHERE status = 'delivered'), count(*) FILTER (WHERE status = 'dead')
			FROM postrider.deliveries WHERE run_id = $1`, id).Scan(&run.Outcomes.Pending, &run.Outcomes.Delivered, &run.Outcomes.Dead)
	})
	return run, err
}

func findRun(ctx context.Context, from db.Querier, reach access.Reach, id ids.Run, lock string) (Run, error) {
	found, err := db.Collect(ctx, from, pgx.RowToStructByPos[Run], selectRuns+` WHERE id = $1 AND ($2::text IS NULL OR tenant = $2) `+lock, id, reach)
	if err != nil {
		return Run{}, fmt.Errorf("read run: %w", err)
	}
	if len(found) == 0 {
		return Run{}, problem.NotFound(id)
	}
	return found[0].seenWith(reach), nil
}

// seenWith leaves the sender's names and notes out of what a customer reads.
func (r Run) seenWith(reach access.Reach) Run {
	if reach.IsCustomer() {
		r.RequestedBy, r.Note = access.SideOf(r.RequestedBy), nil
	}
	return r
}

// MayBeCancelledBy keeps a subscriber from stopping what the sender started.
func (r Run) MayBeCancelledBy(by access.Actor) bool {
	return !by.Subscriber || r.RequestedBy == access.SubscriberSide
}

// Running lists the runs in reach that are under way.
func (sv *Service) Running(ctx context.Context, reach access.Reach) ([]Run, error) {
	runs, err := db.Collect(ctx, sv.pools.General, pgx.RowToStructByPos[Run],
		selectRuns+` WHERE state = 'running' AND ($1::text IS NULL OR tenant = $1) ORDER BY id DESC LIMIT 50`, reach)
	return db.Column(runs, func(run Run) Run { return run.seenWith(reach) }), err
}

// Cancel stops a run where it is. What it has resent already stays pending.
// A run that is over is left as it is.
func (sv *Service) Cancel(ctx context.Context, by access.Actor, id ids.Run) (Run, error) {
	if err := db.Tx(ctx, sv.pools.General, func(tx pgx.Tx) error {
		run, err := findRun(ctx, tx, by.Reach, id, "FOR UPDATE")
		if err != nil || run.State != Running {
			return err
		}
		if !run.MayBeCancelledBy(by) {
			return problem.Forbidden("only our support can stop what they started: ask them")
		}
		if err := finish(ctx, tx, id, Cancelled); err != nil {
			return err
		}
		return audit.Write(ctx, tx, run.audited(by, "cancel", fmt.Sprintf("after %d of %d", run.Processed, run.Total)))
	}); err != nil {
		return Run{}, err
	}
	return sv.Run(ctx, by.Reach, id)
}

func finish(ctx context.Context, tx pgx.Tx, id ids.Run, state string) error {
	_, err := tx.Exec(ctx, `
		WITH spent AS (DELETE FROM postrider.run_chunks WHERE run_id = $1)
		UPDATE postrider.runs SET state = $2, finished_at = now() WHERE id = $1`, id, state)
	return err
}

func (r Run) audited(by access.Actor, verb, detail string) audit.Entry {
	entry := audit.Entry{Actor: by.Name, Action: "bulk." + verb, Subject: r.ID.String(), Detail: detail}
	if r.Tenant != nil {
		entry.Tenant = *r.Tenant
	}
	return entry
}
