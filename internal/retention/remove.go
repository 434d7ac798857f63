package retention

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// remove takes the events' lapsed deliveries, and then those of the events that
// nothing refers to. It returns how many of both went.
func (c *Cleaner) remove(ctx context.Context, events []ids.Event, limits queue.Cutoffs) (removed int, err error) {
	if len(events) == 0 {
		return 0, nil
	}
	err = db.Tx(ctx, c.pool, func(tx pgx.Tx) error {
		removed, err = removeIn(ctx, tx, events, limits)
		return err
	})
	return removed, err
}

func removeIn(ctx context.Context, tx pgx.Tx, events []ids.Event, limits queue.Cutoffs) (int, error) {
	// A table that grew faster than its statistics would be scanned whole for each chunk.
	if _, err := tx.Exec(ctx, `SET LOCAL enable_seqscan = off; SET LOCAL jit = off`); err != nil {
		return 0, err
	}
	// An event's lock keeps a recovery from giving it a delivery meanwhile.
	events, err := db.Collect(ctx, tx, pgx.RowTo[ids.Event], `SELECT id FROM postrider.events WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED`, events)
	if err != nil {
		return 0, err
	}
	deliveries, err := queue.RemoveLapsed(ctx, tx, events, limits)
	if err != nil {
		return 0, err
	}

	var statements pgx.Batch
	removed := len(deliveries)
	statements.Queue(`
		DELETE FROM postrider.events WHERE id = ANY ($1) AND created_at < $2
			AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = events.id OFFSET 0)`, events, limits.History).
		Exec(func(deleted pgconn.CommandTag) error {
			removed += int(deleted.RowsAffected())
			return nil
		})
	statements.Queue(`
		DELETE FROM postrider.recalled_events WHERE event_id = ANY ($1) AND NOT EXISTS (SELECT FROM postrider.events WHERE id = event_id OFFSET 0)`, events)
	// An event that stays remembers whom it was sent to, or a recovery would send it as missing.
	statements.Queue(`
		UPDATE postrider.events SET passed_over = coalesce(passed_over, '[]') || expired.entries
		FROM (SELECT event_id, jsonb_agg(jsonb_build_object('endpoint_id', endpoint, 'reason', $3::text)) AS entries
			FROM unnest($1::uuid[], $2::text[]) AS gone (event_id, endpoint) GROUP BY event_id) AS expired
		WHERE id = ANY (ARRAY[event_id])`,
		db.Column(deliveries, func(d queue.Removed) ids.Event { return d.Event }),
		db.Column(deliveries, func(d queue.Removed) string { return d.Endpoint.String() }), history.Expired)
	err = tx.SendBatch(ctx, &statements).Close()
	return removed, err
}
