package retention

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// sift removes the events' payloads that are past their time, and notes how
// the others stand. It returns how many rows of kept_payloads that changed.
func (s *payloadStep) sift(ctx context.Context, events []ids.Event) (changed int, _ error) {
	due, err := s.lockDue(ctx, events)
	if err != nil {
		return 0, err
	}
	var statements pgx.Batch
	if len(due) > 0 {
		// The hash stays, to tell a repeat from another use of the key. A filter's error may quote the payload.
		statements.Queue(`
			UPDATE postrider.events SET payload = NULL, payload_sha256 = `+queue.PayloadHash+`, payload_removed_at = now(),
				passed_over = (SELECT jsonb_agg(entry - 'detail') FROM jsonb_array_elements(passed_over) AS entry)
			WHERE id = ANY ($1)`, due)
		queue.RemoveAnswers(&statements, due)
	}
	// A payload that is past its time and still there is in use, so it is left to the lap.
	statements.Queue(`
		WITH held AS MATERIALIZED (
			SELECT id, `+queue.FinishedAt+` AS finished_at FROM postrider.events WHERE id = ANY ($1) AND payload IS NOT NULL
		), dropped AS (
			DELETE FROM postrider.kept_payloads WHERE event_id = ANY (ARRAY(SELECT unnest($1::uuid[]) EXCEPT SELECT id FROM held)) RETURNING true
		), noted AS (
			INSERT INTO postrider.kept_payloads (event_id, finished_at)
			SELECT id, CASE WHEN finished_at < $2 THEN 'infinity' ELSE finished_at END FROM held
			EXCEPT SELECT event_id, finished_at FROM postrider.kept_payloads WHERE event_id = ANY ($1)
			ON CONFLICT (event_id) DO UPDATE SET finished_at = excluded.finished_at RETURNING true
		)
		SELECT (SELECT count(*) FROM dropped) + (SELECT count(*) FROM noted)`, events, s.cutoff).
		QueryRow(func(row pgx.Row) error { return row.Scan(&changed) })
	err = s.tx.SendBatch(ctx, &statements).Close()
	return changed, err
}

// lockDue returns the events whose payloads can go. An event's lock keeps off a
// copy and a recovery's new delivery, and its deliveries' locks keep off a resend.
func (s *payloadStep) lockDue(ctx context.Context, events []ids.Event) ([]ids.Event, error) {
	// Locking a row writes it, so the events that must stay are only read.
	due, err := db.Collect(ctx, s.tx, pgx.RowTo[ids.Event], `
		SELECT id FROM postrider.events WHERE id = ANY ($1) AND payload IS NOT NULL AND `+queue.FinishedAt+` < $2`, events, s.cutoff)
	if err != nil || len(due) == 0 {
		return nil, err
	}
	if due, err = resend.Unlisted(ctx, s.tx, due); err != nil {
		return nil, err
	}
	if due, err = db.Collect(ctx, s.tx, pgx.RowTo[ids.Event], `
		SELECT id FROM postrider.events WHERE id = ANY ($1) AND payload IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED`, due); err != nil {
		return nil, err
	}
	return queue.LockFinished(ctx, s.tx, due, s.cutoff)
}
