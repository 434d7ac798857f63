package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// These steps serve retention and erasure, which have locked the events.

// Cutoffs are the times before which finished deliveries are no longer kept.
type Cutoffs struct {
	History time.Time
	Dead    time.Time // for those that someone may still have to deal with
}

// lapsed picks the deliveries past their time. Nobody is coming for the skipped
// deliveries of an endpoint that has been disabled for longer than history is
// kept, so they also lapse as history does. A dead letter that holds what follows it never lapses.
const lapsed = `status <> 'pending' AND (status_since <
	CASE WHEN status IN ('dead', 'skipped') OR status = 'delivered' AND suspect THEN @dead::timestamptz ELSE @history::timestamptz END
	OR status = 'skipped' AND status_since < @history AND EXISTS (
		SELECT FROM postrider.endpoints WHERE endpoints.id = endpoint_id AND greatest(disabled_at, skipped_kept_from) < @history))
	AND (NOT (` + MayHold + `) OR (SELECT hold_on_dead AND state IN ('active', 'paused')
		AND (ordered OR order_by_key AND ordering_key IS NOT NULL) FROM postrider.endpoints WHERE endpoints.id = endpoint_id) IS NOT TRUE)`

// WithLapsed returns those of the events that have a lapsed delivery, or none at all. It locks nothing.
func WithLapsed(ctx context.Context, from db.Querier, events []ids.Event, before Cutoffs) ([]ids.Event, error) {
	return db.Collect(ctx, from, pgx.RowTo[ids.Event], `
		SELECT kept FROM unnest(@events::uuid[]) AS kept
		WHERE (SELECT bool_or(`+lapsed+`) FROM postrider.deliveries WHERE event_id = kept) IS NOT FALSE`,
		args{"events": events, "history": before.History, "dead": before.Dead})
}

// Removed is a delivery that is gone.
type Removed struct {
	ID       ids.Delivery
	Event    ids.Event
	Endpoint ids.Endpoint
}

// RemoveLapsed deletes the events' lapsed deliveries with their attempts.
// Locking checks the status again, so a delivery that was just resent stays.
func RemoveLapsed(ctx context.Context, tx pgx.Tx, events []ids.Event, before Cutoffs) ([]Removed, error) {
	removed, err := db.Collect(ctx, tx, pgx.RowToStructByPos[Removed], `
		DELETE FROM postrider.deliveries WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries WHERE event_id = ANY (@events) AND `+lapsed+`
			FOR UPDATE SKIP LOCKED))
		RETURNING id, event_id, endpoint_id`, args{"events": events, "history": before.History, "dead": before.Dead})
	if err != nil {
		return nil, err
	}
	return removed, removeAttempts(ctx, tx, db.Column(removed, func(r Removed) ids.Delivery { return r.ID }))
}

// Remains is what is left to do once events have lost all their deliveries.
type Remains struct {
	Deliveries []ids.Delivery
	Runs       []ids.Run      // that last changed one of them, or recalled its event
	Lanes      []ids.Endpoint // to wake, as a delivery may have held others back
}

// RemoveAll deletes every delivery of the events, with its attempts, and their recalls. The run
// that last changed each is noted, as a run of 0.1.0 has no other record of its tenants.
func (tx *Tx) RemoveAll(ctx context.Context, events []ids.Event) (left Remains, err error) {
	if err := tx.QueryRow(ctx, `
		WITH deleted AS (
			DELETE FROM postrider.deliveries WHERE id = ANY (ARRAY(
				SELECT id FROM postrider.deliveries WHERE event_id = ANY (@events) ORDER BY id FOR UPDATE))
			RETURNING id, endpoint_id, tenant, run_id, status
		), noted AS (
			INSERT INTO postrider.run_tenants (tenant, run_id)
			SELECT DISTINCT tenant, run_id FROM deleted WHERE run_id IS NOT NULL ON CONFLICT DO NOTHING
		), recalls AS (
			DELETE FROM postrider.recalled_events WHERE event_id = ANY (@events) RETURNING run_id
		)
		SELECT ARRAY(SELECT id FROM deleted), ARRAY(SELECT run_id FROM deleted WHERE run_id IS NOT NULL UNION SELECT run_id FROM recalls),
			ARRAY(SELECT DISTINCT endpoint_id FROM deleted WHERE status IN ('pending', 'dead', 'skipped'))`,
		args{"events": events}).Scan(&left.Deliveries, &left.Runs, &left.Lanes); err != nil {
		return left, fmt.Errorf("remove deliveries: %w", err)
	}
	return left, removeAttempts(ctx, tx, left.Deliveries)
}

// removeAttempts takes open leases too. It is a statement of its own, so that it also sees those
// that were stored while the deletion of their deliveries waited for a lock.
func removeAttempts(ctx context.Context, tx pgx.Tx, deliveries []ids.Delivery) error {
	_, err := tx.Exec(ctx, `
		WITH leases AS (DELETE FROM postrider.pull_leases WHERE delivery_id = ANY (@deliveries))
		DELETE FROM postrider.attempts WHERE delivery_id = ANY (@deliveries)`, args{"deliveries": deliveries})
	return err
}

// MarkErased ends the waiting deliveries of events whose payloads are gone, and
// drops the receivers' answers, which may quote them. It returns the lanes to wake.
func (tx *Tx) MarkErased(ctx context.Context, events []ids.Event) (lanes []ids.Endpoint, err error) {
	named := args{"events": events}
	var statements pgx.Batch
	statements.Queue(`SELECT endpoint_id FROM postrider.deliveries WHERE event_id = ANY (@events) ORDER BY id FOR UPDATE`, named).
		Query(func(rows pgx.Rows) (err error) {
			lanes, err = pgx.CollectRows(rows, pgx.RowTo[ids.Endpoint])
			return err
		})
	statements.Queue(`
		WITH ended AS (
			UPDATE postrider.deliveries SET status = CASE WHEN test THEN 'discarded' ELSE 'dead' END,
				reason = 'erased', cause = 'erased', next_attempt_at = NULL, status_since = now()
			WHERE event_id = ANY (@events) AND status = 'pending' RETURNING tenant, endpoint_id, status
		)`+tallyDeaths, named)
	statements.Queue(`UPDATE postrider.deliveries SET erased = true WHERE event_id = ANY (@events)`, named)
	statements.Queue(`
		UPDATE postrider.attempts SET response_headers = NULL, response_body = NULL,
			error = CASE WHEN status_code IS NULL AND cause <> 'transform_failed' THEN error END -- which may quote the payload
		WHERE delivery_id IN (SELECT id FROM postrider.deliveries WHERE event_id = ANY (@events))`, named)
	err = tx.SendBatch(ctx, &statements).Close()
	return lanes, err
}

// EraseRunNotes adds a statement that takes the notes of the tenant's runs off all
// their deliveries. A note that someone wrote on a delivery later is not the run's, and stays.
func EraseRunNotes(statements *pgx.Batch, tenant string) {
	statements.Queue(`
		UPDATE postrider.deliveries SET note = NULL WHERE id = ANY (ARRAY(
			SELECT deliveries.id FROM postrider.audit JOIN postrider.deliveries ON deliveries.note = audit.note
				AND run_id = CASE WHEN action LIKE 'bulk.%' THEN right(subject, 32)::uuid END
			WHERE subject IN (SELECT 'rsd_' || replace(run_id::text, '-', '') FROM postrider.run_tenants WHERE tenant = @tenant)
			ORDER BY deliveries.id FOR UPDATE OF deliveries))`, args{"tenant": tenant})
}

// MaskNotes replaces what a pattern matches in the notes of the deliveries, and of those that the runs last changed.
func (tx *Tx) MaskNotes(ctx context.Context, runs []ids.Run, deliveries []ids.Delivery, pattern, mask string) error {
	_, err := tx.Exec(ctx, `
		UPDATE postrider.deliveries SET note = regexp_replace(note, @pattern, @mask, 'g') WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries WHERE (run_id = ANY (@runs) OR id = ANY (@deliveries)) AND note ~ @pattern
			ORDER BY id FOR NO KEY UPDATE))`,
		args{"runs": runs, "deliveries": deliveries, "pattern": pattern, "mask": mask})
	return err
}
