package queue

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Claim is a job's right to a lane. Every write to the row needs it, so a job
// that was replaced can change nothing. This is the fence.
type Claim struct {
	Endpoint ids.Endpoint
	Job      int64
	Node     ids.Node
}

func (c Claim) lane() ids.Endpoint { return c.Endpoint }

// inLockOrder sorts a copy, so that two writers of many lanes never deadlock.
func inLockOrder[T interface{ lane() ids.Endpoint }](claims []T) []T {
	claims = slices.Clone(claims)
	slices.SortFunc(claims, func(a, b T) int { return a.lane().Compare(b.lane()) })
	return claims
}

// Row is what a job needs of its lane's row.
type Row struct {
	Version       int64     // counts the wake-ups
	OnlyNews      bool      // the lane holds nothing but what the last wake-up added
	Revision      int64     // counts the changes to what the lane may have read, such as edits and resends
	Resets        int64     // counts the edits that have cleared its holds
	InterruptedAt time.Time // set if the last node may have died with requests open
	Flow          Flow
	Pauses        Pauses
	PauseRevision int64
}

var rowColumns = `coalesce(lanes.job_id, 0), version, (version = empty_at + 1) IS TRUE AND NOT ` + mustRecheck + `, revision,
	resets, interrupted_at, held_until, probe_at, failing_since, catching_up, pace, ` + pauseRevision + `,
	(SELECT ARRAY(SELECT type FROM (` + PausesOfSQL("endpoints.tenant") + `) AS own) FROM postrider.endpoints WHERE id = lanes.endpoint_id)`

func scanRow(row pgx.Row, more ...any) (job int64, r Row, err error) {
	err = row.Scan(append([]any{&job, &r.Version, &r.OnlyNews, &r.Revision, &r.Resets, db.OrZero(&r.InterruptedAt), db.OrZero(&r.Flow.HeldUntil),
		db.OrZero(&r.Flow.ProbeAt), db.OrZero(&r.Flow.FailingSince), &r.Flow.CatchingUp, &r.Flow.Pace, &r.PauseRevision, (*[]string)(&r.Pauses)}, more...)...)
	return job, r, err
}

// Take starts serving lanes. It returns, by job, the rows of those that were
// still queued behind that job, or woken and without one. The same claim may
// take its lane again, as a batch that one bad endpoint spoiled is repeated
// lane by lane.
func (s *Store) Take(ctx context.Context, claims []Claim) (map[int64]Row, error) {
	taken := make(map[int64]Row, len(claims))
	claims = inLockOrder(claims)
	err := s.pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		clear(taken)
		statements.Queue(`
		UPDATE postrider.lanes SET state = 'running', job_id = claim.job_id, node_id = claim.node_id, wake_at = NULL, closed_until = NULL
		FROM unnest(@endpoint::uuid[], @job::bigint[], @node::uuid[]) AS claim (endpoint_id, job_id, node_id)
		WHERE lanes.endpoint_id = ANY (ARRAY[claim.endpoint_id]) AND CASE state
			WHEN 'asleep' THEN wake_at <= now()
			ELSE lanes.job_id = claim.job_id AND coalesce(lanes.node_id = claim.node_id, true) END
		RETURNING `+rowColumns, args{
			"endpoint": column(claims, Claim.lane),
			"job":      column(claims, func(c Claim) int64 { return c.Job }),
			"node":     column(claims, func(c Claim) ids.Node { return c.Node }),
		}).Query(func(rows pgx.Rows) error {
			for rows.Next() {
				job, row, err := scanRow(rows)
				if err != nil {
					return err
				}
				taken[job] = row
			}
			return rows.Err()
		})
	})
	if err != nil {
		return nil, fmt.Errorf("take lanes: %w", err)
	}
	return taken, nil
}

// Reread returns the row after an edit, or pgx.ErrNoRows if the claim is lost.
func (s *Store) Reread(ctx context.Context, claim Claim) (Row, error) {
	_, row, err := scanRow(s.pools.Path.QueryRow(ctx,
		`SELECT `+rowColumns+` FROM postrider.lanes WHERE endpoint_id = @endpoint AND job_id = @job`,
		args{"endpoint": claim.Endpoint, "job": claim.Job}))
	return row, err
}

// Release is a job's wish to end.
type Release struct {
	FlowChange
	// HandOver gives the lane to a new job at once. Otherwise it sleeps, but
	// only if nobody has woken it since it read Version.
	HandOver    bool
	Version     int64
	WakeAt      time.Time // zero when only a wake-up can bring work
	ClosedUntil time.Time // a publish wakes it no sooner
	// PausedUnder is the revision of the lane's pauses, if it has any. The sweep wakes it when that moves.
	PausedUnder int64
}

// releaseSQL saves each flow, unless an edit has cleared the lane's holds since.
const releaseSQL = `
	UPDATE postrider.lanes SET
		state = 'asleep', job_id = NULL, node_id = NULL,
		wake_at = CASE WHEN hand_over THEN now() ELSE wish.wake_at END,
		closed_until = CASE WHEN NOT hand_over THEN wish.closed_until END,
		aside_under = coalesce(aside_under, nullif(paused_under, 0)),
		empty_at = CASE WHEN NOT hand_over AND wish.wake_at IS NULL THEN wish.version END,
		held_until = CASE lanes.resets WHEN wish.resets THEN wish.held_until ELSE lanes.held_until END,
		probe_at = CASE lanes.resets WHEN wish.resets THEN wish.probe_at ELSE lanes.probe_at END,
		failing_since = CASE lanes.resets WHEN wish.resets THEN wish.failing_since ELSE lanes.failing_since END,
		catching_up = CASE lanes.resets WHEN wish.resets THEN wish.catching_up ELSE lanes.catching_up END,
		pace = CASE lanes.resets WHEN wish.resets THEN wish.pace ELSE lanes.pace END
	FROM unnest(` + flowArrays + `,
			@hand_over::boolean[], @version::bigint[], @wake_at::timestamptz[], @closed_until::timestamptz[], @paused_under::bigint[])
		AS wish (` + flowColumns + `, hand_over, version, wake_at, closed_until, paused_under)
	WHERE lanes.endpoint_id = ANY (ARRAY[wish.endpoint_id]) AND lanes.job_id = wish.job_id
		AND (hand_over OR lanes.version = wish.version)
	RETURNING wish.job_id`

// Release ends jobs' claims, and reports for each whether it ended.
func (s *Store) Release(ctx context.Context, releases []Release) ([]bool, error) {
	sorted := inLockOrder(releases)
	named := flowArgs(db.Column(sorted, func(r Release) FlowChange { return r.FlowChange }))
	named["hand_over"] = column(sorted, func(r Release) bool { return r.HandOver })
	named["version"] = column(sorted, func(r Release) int64 { return r.Version })
	named["wake_at"] = column(sorted, func(r Release) pgtype.Timestamptz { return db.NullTime(r.WakeAt) })
	named["closed_until"] = column(sorted, func(r Release) pgtype.Timestamptz { return db.NullTime(r.ClosedUntil) })
	named["paused_under"] = column(sorted, func(r Release) int64 { return r.PausedUnder })
	var released []int64
	err := s.pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		statements.Queue(releaseSQL, named).Query(func(rows pgx.Rows) (err error) {
			released, err = pgx.CollectRows(rows, pgx.RowTo[int64])
			return err
		})
	})
	if err != nil {
		return nil, fmt.Errorf("release lanes: %w", err)
	}
	if slices.ContainsFunc(releases, func(r Release) bool { return r.HandOver }) {
		_ = s.Sweep(ctx) // only saves time: any node's next sweep does the same
	}
	return db.Column(releases, func(r Release) bool { return slices.Contains(released, r.Job) }), nil
}
