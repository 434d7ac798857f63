// Package retention keeps the database from growing without end, and erases on
// request. It works in small transactions that skip whatever is locked, so
// delivery never waits for it.
package retention

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/ids"
)

const (
	// Interval is how often a Cleaner should run.
	Interval = 5 * time.Second
	// turn is how long one run may go on. It is under the interval, so runs do not pile up.
	turn = 4500 * time.Millisecond

	chunkEvents     = 1000
	chunkDeliveries = 5000
)

// Policy says how long things are kept after they finished. Zero is for ever.
type Policy struct {
	History time.Duration // delivered and discarded deliveries, and events
	// Dead is for what someone has yet to deal with: dead letters, skipped
	// and suspect deliveries, and refusals.
	Dead time.Duration
}

// Cleaner removes what is past its time.
//
// It walks the events in id order, which is the order of their age, so it needs
// no index of its own. The front follows the events as they come of age. Those
// that it must leave, for a pending or dead delivery, are visited again by the
// lap, a little at each run.
type Cleaner struct {
	pool       *pgxpool.Pool
	policy     Policy
	running    sync.Mutex
	front, lap ids.Event
}

// NewCleaner returns a cleaner. Those of several nodes can run side by side.
func NewCleaner(pool *pgxpool.Pool, policy Policy) *Cleaner {
	return &Cleaner{pool: pool, policy: policy}
}

// Run removes for up to one turn.
func (c *Cleaner) Run(ctx context.Context) error {
	if !c.running.TryLock() {
		return nil
	}
	defer c.running.Unlock()
	var now time.Time
	if err := c.pool.QueryRow(ctx, `SELECT now()`).Scan(&now); err != nil {
		return err
	}
	limits := cutoffs{history: cutoff(now, c.policy.History), dead: cutoff(now, c.policy.Dead)}
	if err := c.removeSmallThings(ctx, limits); err != nil {
		return fmt.Errorf("remove lapsed records: %w", err)
	}

	deadline, behindFront := time.Now().Add(turn), c.front
	youngest := ids.Event(ids.FirstAt(slices.MaxFunc([]time.Time{limits.history, limits.dead}, time.Time.Compare)))
	for more := true; more && time.Now().Before(deadline); {
		step, err := c.removeChunk(ctx, c.front, youngest, limits)
		if err != nil {
			return err
		}
		c.front, more = step.last, step.seen > 0
	}
	// The lap goes on while it pays, and else stops after a few chunks.
	for idle := 0; idle < 3; {
		step, err := c.removeChunk(ctx, c.lap, behindFront, limits)
		if err != nil {
			return err
		}
		if c.lap = step.last; step.seen == 0 {
			c.lap = ids.Event{}
			break
		}
		if step.removed < step.seen/10 || time.Now().After(deadline) {
			idle++
		}
	}
	return nil
}

// cutoffs are the times before which things are removed. The zero time removes nothing.
type cutoffs struct{ history, dead time.Time }

func cutoff(now time.Time, keep time.Duration) time.Time {
	if keep == 0 {
		return time.Time{}
	}
	return now.Add(-keep)
}

type step struct {
	last          ids.Event
	seen, removed int
}

// removeChunk takes the next events after one id and up to another. It removes
// their finished deliveries, and then those of them that nothing refers to.
func (c *Cleaner) removeChunk(ctx context.Context, after, upTo ids.Event, limits cutoffs) (step, error) {
	events, err := db.Collect(ctx, c.pool, pgx.RowTo[ids.Event], `
		SELECT id FROM (
			SELECT id, sum(delivery_count) OVER (ORDER BY id) - delivery_count AS deliveries_before
			FROM (SELECT id, delivery_count FROM postrider.events WHERE id > $1 AND id <= $2 ORDER BY id LIMIT $3) AS next) AS sized
		WHERE deliveries_before < $4 ORDER BY id`, [16]byte(after), [16]byte(upTo), chunkEvents, chunkDeliveries)
	if err != nil || len(events) == 0 {
		return step{last: after}, err
	}
	done := step{last: events[len(events)-1], seen: len(events)}
	err = db.Tx(ctx, c.pool, func(tx pgx.Tx) error {
		done.removed, err = remove(ctx, tx, events, limits)
		return err
	})
	if err != nil {
		return done, fmt.Errorf("remove old history: %w", err)
	}
	return done, nil
}

func remove(ctx context.Context, tx pgx.Tx, events []ids.Event, limits cutoffs) (int, error) {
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
			SELECT id FROM postrider.deliveries WHERE event_id = ANY ($1) AND status <> 'pending'
				AND status_since < CASE WHEN status IN ('dead', 'skipped') OR suspect THEN $3::timestamptz ELSE $2 END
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

// removeSmallThings takes care of the tables that never hold much. River clears its own.
func (c *Cleaner) removeSmallThings(ctx context.Context, limits cutoffs) error {
	return db.Pipeline(ctx, c.pool, func(statements *pgx.Batch) {
		statements.Queue(`DELETE FROM postrider.refusals WHERE id = ANY (ARRAY(SELECT id FROM postrider.refusals WHERE id < $1 LIMIT 5000))`, ids.FirstAt(limits.dead))
		statements.Queue(`DELETE FROM postrider.runs WHERE id < $1 AND finished_at < least($2, now() - interval '1 hour')`, ids.FirstAt(limits.history), limits.history)
		statements.Queue(`DELETE FROM postrider.activity WHERE minute < now() - interval '8 days'`)
		statements.Queue(`DELETE FROM postrider.portal_links WHERE expires_at < now()`)
		statements.Queue(`DELETE FROM postrider.sign_ins WHERE expires_at < now()`)
		statements.Queue(`DELETE FROM postrider.sign_in_tries WHERE ends_at < now()`)
	})
}
