package retention

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// lapsed picks the deliveries past their time, given the cutoffs as $2 and $3.
// Nobody is coming for the skipped deliveries of an endpoint that has been
// disabled for longer than history is kept, so they also lapse as history does.
const lapsed = `status <> 'pending' AND (status_since <
	CASE WHEN status IN ('dead', 'skipped') OR status = 'delivered' AND suspect THEN $3::timestamptz ELSE $2::timestamptz END
	OR status = 'skipped' AND status_since < $2 AND EXISTS (
		SELECT FROM postrider.endpoints WHERE endpoints.id = endpoint_id AND greatest(disabled_at, skipped_kept_from) < $2))`

// remove takes the events' lapsed deliveries, and then those of the events that
// nothing refers to. It returns how many of both went.
func (c *Cleaner) remove(ctx context.Context, events []ids.Event, limits cutoffs) (removed int, err error) {
	if len(events) == 0 {
		return 0, nil
	}
	err = db.Tx(ctx, c.pool, func(tx pgx.Tx) error {
		removed, err = removeIn(ctx, tx, events, limits)
		return err
	})
	return removed, err
}

func removeIn(ctx context.Context, tx pgx.Tx, events []ids.Event, limits cutoffs) (int, error) {
	// A table that grew faster than its statistics would be scanned whole for each chunk.
	if _, err := tx.Exec(ctx, `SET LOCAL enable_seqscan = off; SET LOCAL jit = off`); err != nil {
		return 0, err
	}
	// An event's lock keeps a recovery from giving it a delivery meanwhile.
	events, err := db.Collect(ctx, tx, pgx.RowTo[ids.Event], `SELECT id FROM postrider.events WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED`, events)
	if err != nil {
		return 0, err
	}
	type gone struct {
		ID       ids.Delivery
		Event    ids.Event
		Endpoint ids.Endpoint
	}
	// Locking checks the status again, so a delivery that was just resent stays.
	deliveries, err := db.Collect(ctx, tx, pgx.RowToStructByPos[gone], `
		DELETE FROM postrider.deliveries WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries WHERE event_id = ANY ($1) AND `+lapsed+`
			FOR UPDATE SKIP LOCKED))
		RETURNING id, event_id, endpoint_id`, events, limits.history, limits.dead)
	if err != nil {
		return 0, err
	}

	var statements pgx.Batch
	removed := len(deliveries)
	statements.Queue(`DELETE FROM postrider.attempts WHERE delivery_id = ANY ($1)`, db.Column(deliveries, func(d gone) ids.Delivery { return d.ID }))
	statements.Queue(`
		DELETE FROM postrider.events WHERE id = ANY ($1) AND created_at < $2
			AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = events.id OFFSET 0)`, events, limits.history).
		Exec(func(deleted pgconn.CommandTag) error {
			removed += int(deleted.RowsAffected())
			return nil
		})
	// An event that stays remembers whom it was sent to, or a recovery would send it as missing.
	statements.Queue(`
		UPDATE postrider.events SET passed_over = coalesce(passed_over, '[]') || expired.entries
		FROM (SELECT event_id, jsonb_agg(jsonb_build_object('endpoint_id', endpoint, 'reason', $3::text)) AS entries
			FROM unnest($1::uuid[], $2::text[]) AS gone (event_id, endpoint) GROUP BY event_id) AS expired
		WHERE id = ANY (ARRAY[event_id])`,
		db.Column(deliveries, func(d gone) ids.Event { return d.Event }),
		db.Column(deliveries, func(d gone) string { return d.Endpoint.String() }), history.Expired)
	err = tx.SendBatch(ctx, &statements).Close()
	return removed, err
}
