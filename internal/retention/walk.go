package retention

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// idleChunks is how many chunks that yield little a lap looks at in one run.
const idleChunks = 10

// walk moves the front up to the events that are too young, and the lap some way towards the front.
func (c *Cleaner) walk(ctx context.Context, limits queue.Cutoffs, deadline time.Time) error {
	behindFront, youngest := c.front, ids.Event(ids.FirstAt(limits.History))
	for time.Now().Before(deadline) {
		events, err := c.nextChunk(ctx, c.front, youngest)
		if err != nil {
			return err
		}
		if len(events) == 0 {
			break
		}
		if _, err := c.remove(ctx, events, limits); err != nil {
			return err
		}
		c.front = events[len(events)-1]
	}

	for idle := 0; idle < idleChunks; {
		events, err := c.nextChunk(ctx, c.lap, behindFront)
		if err != nil {
			return err
		}
		if len(events) == 0 {
			c.lap = ids.Event{}
			break
		}
		// Locking a row writes it, so events that are kept for years are only read.
		due, err := queue.WithLapsed(ctx, c.pool, events, limits)
		if err != nil {
			return err
		}
		if _, err := c.remove(ctx, due, limits); err != nil {
			return err
		}
		if c.lap = events[len(events)-1]; time.Now().After(deadline) {
			break
		}
		if 10*len(due) < len(events) {
			idle++
		}
	}
	return nil
}

// nextChunk returns the next events after one id and up to another: fewer if they have many deliveries.
func (c *Cleaner) nextChunk(ctx context.Context, after, upTo ids.Event) (events []ids.Event, err error) {
	err = db.Tx(ctx, c.pool, func(tx pgx.Tx) error {
		// Without fresh statistics the planner would read and sort every old event for each chunk.
		if _, err := tx.Exec(ctx, `SET LOCAL enable_sort = off; SET LOCAL jit = off`); err != nil {
			return err
		}
		events, err = db.Collect(ctx, tx, pgx.RowTo[ids.Event], `
			SELECT id FROM (
				SELECT id, sum(delivery_count) OVER (ORDER BY id) - delivery_count AS deliveries_before
				FROM (SELECT id, delivery_count FROM postrider.events WHERE id > $1 AND id <= $2 ORDER BY id LIMIT $3) AS next) AS sized
			WHERE deliveries_before < $4 ORDER BY id`, [16]byte(after), [16]byte(upTo), chunkEvents, chunkDeliveries)
		return err
	})
	return events, err
}

// removeDead does not wait for the walk, as dead letters may be kept for less long than history.
func (c *Cleaner) removeDead(ctx context.Context, limits queue.Cutoffs, deadline time.Time) error {
	for more := !limits.Dead.IsZero(); more; {
		events, err := db.Collect(ctx, c.pool, pgx.RowTo[ids.Event], `
			(SELECT event_id FROM postrider.deliveries
				WHERE (status = 'dead' OR suspect) AND status IN ('dead', 'delivered') AND status_since < $1 ORDER BY status_since LIMIT $3)
			UNION
			(SELECT event_id FROM postrider.deliveries WHERE status = 'skipped' AND id < $2 AND status_since < $1 ORDER BY id LIMIT $3)`,
			limits.Dead, ids.FirstAt(limits.Dead), chunkEvents/2)
		if err != nil {
			return err
		}
		removed, err := c.remove(ctx, events, limits)
		if err != nil {
			return err
		}
		more = removed > 0 && time.Now().Before(deadline)
	}
	return nil
}
