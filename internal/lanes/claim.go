package lanes

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/ids"
)

// Claim is a job's right to a lane. Every write to the row needs it, so a job
// that was replaced can change nothing. This is the fence.
type Claim struct {
	Endpoint ids.Endpoint
	Job      int64
	Node     ids.Node
}

// Row is what a job needs of its lane's row.
type Row struct {
	Version       int64
	OnlyNews      bool // it holds nothing but what the wake-up of this version added
	Revision      int64
	Resets        int64
	InterruptedAt time.Time // set if the last node may have died with requests open
	Flow          Flow
}

const rowColumns = `lanes.job_id, version, (version = empty_at + 1) IS TRUE, revision,
	resets, interrupted_at, held_until, probe_at, failing_since, catching_up, pace`

func scanRow(row pgx.Row) (job int64, r Row, err error) {
	err = row.Scan(&job, &r.Version, &r.OnlyNews, &r.Revision, &r.Resets, db.OrZero(&r.InterruptedAt), db.OrZero(&r.Flow.HeldUntil),
		db.OrZero(&r.Flow.ProbeAt), db.OrZero(&r.Flow.FailingSince), &r.Flow.CatchingUp, &r.Flow.Pace)
	return job, r, err
}

// Take starts serving lanes. It returns, by job, the rows of those that were
// still queued behind that job, or woken and without one. The same claim may
// take its lane again, as a batch that one bad endpoint spoiled is repeated
// lane by lane.
func (s *Store) Take(ctx context.Context, claims []Claim) (map[int64]Row, error) {
	taken := make(map[int64]Row, len(claims))
	endpoints := db.Column(claims, func(c Claim) ids.Endpoint { return c.Endpoint })
	var statements pgx.Batch
	queueLock(&statements, endpoints)
	statements.Queue(`
		UPDATE postrider.lanes SET state = 'running', job_id = claim.job_id, node_id = claim.node_id, wake_at = NULL, closed_until = NULL
		FROM unnest($1::uuid[], $2::bigint[], $3::uuid[]) AS claim (endpoint_id, job_id, node_id)
		WHERE lanes.endpoint_id = ANY (ARRAY[claim.endpoint_id]) AND CASE state
			WHEN 'asleep' THEN wake_at <= now()
			ELSE lanes.job_id = claim.job_id AND coalesce(lanes.node_id = claim.node_id, true) END
		RETURNING `+rowColumns,
		endpoints,
		db.Column(claims, func(c Claim) int64 { return c.Job }),
		db.Column(claims, func(c Claim) ids.Node { return c.Node }),
	).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			job, row, err := scanRow(rows)
			if err != nil {
				return err
			}
			taken[job] = row
		}
		return rows.Err()
	})
	if err := s.pools.Path.SendBatch(ctx, &statements).Close(); err != nil {
		return nil, fmt.Errorf("take lanes: %w", err)
	}
	return taken, nil
}

// Reread returns the row after an edit, or pgx.ErrNoRows if the claim is lost.
func (s *Store) Reread(ctx context.Context, claim Claim) (Row, error) {
	_, row, err := scanRow(s.pools.Path.QueryRow(ctx,
		`SELECT `+rowColumns+` FROM postrider.lanes WHERE endpoint_id = $1 AND job_id = $2`, claim.Endpoint, claim.Job))
	return row, err
}

// QueueInterruptionNoted adds the clearing of InterruptedAt to statements.
func QueueInterruptionNoted(statements *pgx.Batch, claim Claim) {
	statements.Queue(`UPDATE postrider.lanes SET interrupted_at = NULL WHERE endpoint_id = $1 AND job_id = $2`,
		claim.Endpoint, claim.Job)
}

// Release is a job's wish to end.
type Release struct {
	FlowChange
	// HandOver gives the lane to a new job at once. Otherwise it sleeps, but
	// only if nobody has woken it since it read Version.
	HandOver    bool
	Version     int64
	WakeAt      time.Time // zero when only a wake-up can bring work
	ClosedUntil time.Time
}

// Release ends jobs' claims, and reports for each whether it ended.
func (s *Store) Release(ctx context.Context, releases []Release) ([]bool, error) {
	endpoints := db.Column(releases, func(r Release) ids.Endpoint { return r.Endpoint })
	released := make(map[int64]bool, len(releases))
	handedOver := false
	var statements pgx.Batch
	queueLock(&statements, endpoints)
	queueLockedFlows(&statements, db.Column(releases, func(r Release) FlowChange { return r.FlowChange }))
	statements.Queue(`
		UPDATE postrider.lanes SET
			state = 'asleep', job_id = NULL, node_id = NULL,
			wake_at = CASE WHEN hand_over THEN now() ELSE wish.wake_at END,
			closed_until = CASE WHEN NOT hand_over THEN wish.closed_until END,
			empty_at = CASE WHEN NOT hand_over AND wish.wake_at IS NULL THEN wish.version END
		FROM unnest($1::uuid[], $2::bigint[], $3::boolean[], $4::bigint[], $5::timestamptz[], $6::timestamptz[])
			AS wish (endpoint_id, job_id, hand_over, version, wake_at, closed_until)
		WHERE lanes.endpoint_id = ANY (ARRAY[wish.endpoint_id]) AND lanes.job_id = wish.job_id
			AND (hand_over OR lanes.version = wish.version)
		RETURNING wish.job_id, hand_over`,
		endpoints,
		db.Column(releases, func(r Release) int64 { return r.Job }),
		db.Column(releases, func(r Release) bool { return r.HandOver }),
		db.Column(releases, func(r Release) int64 { return r.Version }),
		db.Column(releases, func(r Release) pgtype.Timestamptz { return db.NullTime(r.WakeAt) }),
		db.Column(releases, func(r Release) pgtype.Timestamptz { return db.NullTime(r.ClosedUntil) }),
	).Query(func(rows pgx.Rows) error {
		var job int64
		var handOver bool
		return db.Each(rows, []any{&job, &handOver}, func() { released[job], handedOver = true, handedOver || handOver })
	})
	if err := s.pools.Path.SendBatch(ctx, &statements).Close(); err != nil {
		return nil, fmt.Errorf("release lanes: %w", err)
	}
	if handedOver {
		_ = s.Sweep(ctx) // only saves time: any node's next sweep does the same
	}
	return db.Column(releases, func(r Release) bool { return released[r.Job] }), nil
}
