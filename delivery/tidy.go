package delivery

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
)

// A lane changes its whole backlog itself, a chunk at each fetch, so that no
// edit has to and no lock is held for long.

const tidyChunk = 2000

// tidy does what must come before a read.
func (e *Engine) tidy(ctx context.Context, o order) (caughtUp bool, err error) {
	if !o.row.InterruptedAt.IsZero() {
		if err := e.noteInterruption(ctx, o); err != nil {
			return false, fmt.Errorf("note a dead node's open requests: %w", err)
		}
	}
	if !o.catchingUp {
		return false, nil
	}
	hurried, err := e.config.Pools.Work.Exec(ctx, `
		UPDATE postrider.deliveries SET next_attempt_at = greatest(now(), not_before)
		WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries
			WHERE endpoint_id = $1 AND status = 'pending' AND priority IN (2, 3) AND next_attempt_at > now()
				AND next_attempt_at > coalesce(not_before, now())
			LIMIT $2 FOR UPDATE SKIP LOCKED))`, o.claim.Endpoint, tidyChunk)
	if err != nil {
		return false, fmt.Errorf("make waiting retries due: %w", err)
	}
	return hurried.RowsAffected() < tidyChunk, nil
}

// noteInterruption marks the deliveries that a dead node may have sent, so that
// a 409 for one of them is not suspect. Nothing is written before a request,
// but those it can have had open are at the front of what was due.
func (e *Engine) noteInterruption(ctx context.Context, o order) error {
	const due = `SELECT id FROM postrider.deliveries WHERE endpoint_id = $1 AND status = 'pending' AND next_attempt_at <= $2`
	const mark = `
		UPDATE postrider.deliveries SET maybe_received = true, interrupted = true
		WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries WHERE id = ANY (ARRAY(
				(` + due + ` AND NOT $3 AND priority < 3 ORDER BY priority, next_attempt_at, seq LIMIT $4)
				UNION ALL
				(` + due + ` AND NOT $3 AND priority = 3 ORDER BY next_attempt_at, seq LIMIT $4)
				UNION ALL
				(` + due + ` AND $3 ORDER BY seq LIMIT 1)))
			ORDER BY id FOR UPDATE))`
	return db.Pipeline(db.Impatient(ctx, db.LockPatience), e.config.Pools.Work, func(statements *pgx.Batch) {
		statements.Queue(mark, o.claim.Endpoint, o.row.InterruptedAt, o.target.Ordered, maxBusy)
		queue.QueueInterruptionNoted(statements, o.claim)
	})
}

// retire turns a chunk of a disabled or deleted endpoint's backlog dead. Open
// requests are left to finish, and a disabled endpoint can still be tested.
func (e *Engine) retire(ctx context.Context, o order, front []waiting) (lookAgain bool, err error) {
	retired, err := e.config.Pools.Work.Exec(ctx, `
		UPDATE postrider.deliveries SET
			status = CASE WHEN test THEN 'discarded' ELSE 'dead' END,
			reason = 'endpoint_' || $2, cause = 'endpoint_' || $2, next_attempt_at = NULL, status_since = now()
		WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries
			WHERE endpoint_id = $1 AND status = 'pending' AND ($2 = 'deleted' OR NOT test)
				AND id NOT IN (SELECT unnest($3::uuid[]))
				AND (SELECT state FROM postrider.endpoints WHERE id = $1) = $2
			ORDER BY seq LIMIT $4 FOR UPDATE SKIP LOCKED))`,
		o.claim.Endpoint, string(o.target.State), o.busy, tidyChunk)
	if err != nil {
		return false, fmt.Errorf("retire waiting deliveries: %w", err)
	}
	if retired.RowsAffected() > 0 {
		return true, nil
	}
	// An ordered lane's front shows its open request, whose outcome brings the next look.
	if !slices.ContainsFunc(front, func(d waiting) bool { return o.mustRetire(d) && !slices.Contains(o.busy, d.ID) }) {
		return false, nil
	}
	time.Sleep(errorPause) // someone holds them locked, and may for seconds
	return true, nil
}
