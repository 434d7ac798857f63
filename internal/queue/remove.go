package queue

import (
	"context"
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
	AND (status NOT IN ('dead', 'skipped') OR (SELECT hold_on_dead AND state IN ('active', 'paused')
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
	return remove(ctx, tx, `
		DELETE FROM postrider.deliveries WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries WHERE event_id = ANY (@events) AND `+lapsed+`
			FOR UPDATE SKIP LOCKED))
		RETURNING id, event_id, endpoint_id`, args{"events": events, "history": before.History, "dead": before.Dead})
}

// RemoveAll deletes every delivery of the events, with its attempts. The run that
// last changed each is noted, as a run of 0.1.0 has no other record of its tenants.
func RemoveAll(ctx context.Context, tx pgx.Tx, events []ids.Event) error {
	_, err := remove(ctx, tx, `
		WITH deleted AS (
			DELETE FROM postrider.deliveries WHERE id = ANY (ARRAY(
				SELECT id FROM postrider.deliveries WHERE event_id = ANY (@events) ORDER BY id FOR UPDATE))
			RETURNING id, event_id, endpoint_id, tenant, run_id
		), noted AS (
			INSERT INTO postrider.run_tenants (tenant, run_id)
			SELECT DISTINCT tenant, run_id FROM deleted WHERE run_id IS NOT NULL ON CONFLICT DO NOTHING
		)
		SELECT id, event_id, endpoint_id FROM deleted`, args{"events": events})
	return err
}

// remove deletes the attempts in a statement of their own, which also sees
// those that were stored while the first waited for a lock.
func remove(ctx context.Context, tx pgx.Tx, deletion string, named args) ([]Removed, error) {
	removed, err := db.Collect(ctx, tx, pgx.RowToStructByPos[Removed], deletion, named)
	if err != nil {
		return nil, err
	}
	_, err = tx.Exec(ctx, `DELETE FROM postrider.attempts WHERE delivery_id = ANY (@deliveries)`,
		args{"deliveries": column(removed, func(r Removed) ids.Delivery { return r.ID })})
	return removed, err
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
		UPDATE postrider.deliveries SET status = CASE WHEN test THEN 'discarded' ELSE 'dead' END,
			reason = 'erased', cause = 'erased', next_attempt_at = NULL, status_since = now()
		WHERE event_id = ANY (@events) AND status = 'pending'`, named)
	statements.Queue(`UPDATE postrider.deliveries SET erased = true WHERE event_id = ANY (@events)`, named)
	statements.Queue(`
		UPDATE postrider.attempts SET response_headers = NULL, response_body = NULL, error = CASE WHEN status_code IS NULL THEN error END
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
