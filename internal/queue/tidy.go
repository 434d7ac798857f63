package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// A lane changes its whole backlog itself, a chunk at each fetch, so that no
// edit has to and no lock is held for long.

const tidyChunk = 2000

// CatchUp makes a chunk of a lane's waiting retries due, as far as their receiver allowed. That
// includes those that are set aside, or they would sit out their backoff once they were free.
func (s *Store) CatchUp(ctx context.Context, endpoint ids.Endpoint) (done bool, err error) {
	const waiting = `SELECT id FROM postrider.deliveries
		WHERE endpoint_id = @endpoint AND priority IN ({live}, {bulk}) AND next_attempt_at > now()
			AND next_attempt_at > coalesce(not_before, now()) AND next_attempt_at < ` + Parked
	hurried, err := s.pools.Work.Exec(ctx, withPriorities(`
		UPDATE postrider.deliveries SET next_attempt_at = greatest(now(), not_before)
		WHERE id = ANY (ARRAY(`+waiting+` AND `+InLine+` LIMIT @chunk FOR UPDATE SKIP LOCKED)
			|| ARRAY(`+waiting+` AND status = 'pending' AND waits_for IN ('pause', 'key', 'run') LIMIT @chunk FOR UPDATE SKIP LOCKED))`),
		args{"endpoint": endpoint, "chunk": tidyChunk})
	if err != nil {
		return false, fmt.Errorf("make waiting retries due: %w", err)
	}
	return hurried.RowsAffected() < tidyChunk, nil
}

// MaxBusy bounds the deliveries that a lane has read and not yet recorded, and so how many a crash can repeat.
const MaxBusy = 512

// MarkInterrupted marks the deliveries that a dead node may have sent, so that
// a 409 for one of them is not suspect. Nothing is written before a request,
// but those it can have had open are at the front of what was due at the time.
func (s *Store) MarkInterrupted(ctx context.Context, claim Claim, ordered bool, at time.Time) error {
	const due = `SELECT id FROM postrider.deliveries WHERE endpoint_id = @endpoint AND ` + InLine + ` AND next_attempt_at <= @at`
	err := db.Pipeline(db.Impatient(ctx, db.LockPatience), s.pools.Work, func(statements *pgx.Batch) {
		statements.Queue(withPriorities(`
			UPDATE postrider.deliveries SET maybe_received = true, interrupted = true
			WHERE id = ANY (ARRAY(
				SELECT id FROM postrider.deliveries WHERE id = ANY (ARRAY(
					(`+due+` AND NOT @ordered AND priority < {bulk} ORDER BY priority, next_attempt_at, seq LIMIT @most)
					UNION ALL
					(`+due+` AND NOT @ordered AND priority = {bulk} ORDER BY next_attempt_at, seq LIMIT @most)
					UNION ALL
					(`+due+` AND @ordered ORDER BY seq LIMIT 1)))
				ORDER BY id FOR UPDATE))`), args{"endpoint": claim.Endpoint, "at": at, "ordered": ordered, "most": MaxBusy})
		statements.Queue(`UPDATE postrider.lanes SET interrupted_at = NULL WHERE endpoint_id = @endpoint AND job_id = @job`,
			args{"endpoint": claim.Endpoint, "job": claim.Job})
	})
	if err != nil {
		return fmt.Errorf("note a dead node's open requests: %w", err)
	}
	return nil
}

// Retire turns a chunk of an endpoint's backlog dead, if the endpoint is still in
// the state given, which is disabled or deleted. Busy deliveries are left to finish,
// and a disabled endpoint can still be tested. It reports whether it retired any.
func (s *Store) Retire(ctx context.Context, endpoint ids.Endpoint, state string, busy []ids.Delivery) (bool, error) {
	var retired bool
	err := s.pools.Work.QueryRow(ctx, `
		WITH ended AS (UPDATE postrider.deliveries SET
			status = CASE WHEN test THEN 'discarded' ELSE 'dead' END,
			reason = 'endpoint_' || @state, cause = 'endpoint_' || @state, next_attempt_at = NULL, status_since = now()
		WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries
			WHERE endpoint_id = @endpoint AND `+InLine+` AND (@state = 'deleted' OR NOT test) AND `+notBusy+`
				AND (SELECT state FROM postrider.endpoints WHERE id = @endpoint) = @state
			ORDER BY seq LIMIT @chunk FOR UPDATE SKIP LOCKED))
		RETURNING tenant, endpoint_id, status
		), counted AS (`+tallyDeaths+`)
		SELECT EXISTS (SELECT FROM ended)`,
		args{"endpoint": endpoint, "state": state, "busy": busy, "chunk": tidyChunk}).Scan(&retired)
	if err != nil {
		return false, fmt.Errorf("retire waiting deliveries: %w", err)
	}
	return retired, nil
}
