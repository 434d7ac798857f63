// Package retention keeps the database from growing without end, and erases on
// request. It works in small transactions that skip whatever is locked, so
// delivery never waits for it.
package retention

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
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
	// Payloads is for the payloads and stored answers of finished events. With zero they stay as long as their events.
	Payloads time.Duration
}

// Cleaner removes what is past its time.
//
// It walks the events in id order, which is the order of their age, so it needs
// no index of its own. The front follows the events as they come of age. Those
// that it must leave, for a pending or dead delivery, are visited again by the
// lap, a little at each run. Dead letters are found by their own indexes.
type Cleaner struct {
	pool       *pgxpool.Pool
	policy     Policy
	running    sync.Mutex
	front, lap ids.Event
	common     queue.CommonPlace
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
	limits := queue.Cutoffs{History: cutoff(now, c.policy.History), Dead: cutoff(now, c.policy.Dead)}
	if err := c.removeSmallThings(ctx, limits); err != nil {
		return fmt.Errorf("remove lapsed records: %w", err)
	}

	deadline := time.Now().Add(turn)
	if err := c.walk(ctx, limits, deadline); err != nil {
		return fmt.Errorf("remove old history: %w", err)
	}
	if err := c.removeDead(ctx, limits, deadline); err != nil {
		return fmt.Errorf("remove old dead letters: %w", err)
	}
	return c.removeCommonParts(ctx, limits.History, deadline)
}

// removeCommonParts goes round what attempts share, a little at each run, and further while it finds any that are unused.
func (c *Cleaner) removeCommonParts(ctx context.Context, cutoff, deadline time.Time) error {
	for !cutoff.IsZero() {
		var removed int
		err := db.Tx(ctx, c.pool, func(tx pgx.Tx) (err error) {
			// Compiling the statement would take longer than running it, and a sort would read all endpoints' deliveries for each.
			if _, err = tx.Exec(ctx, `SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off`); err == nil {
				c.common, removed, err = queue.RemoveUnusedCommon(ctx, tx, c.common, cutoff)
			}
			return err
		})
		if err != nil || removed == 0 || time.Now().After(deadline) {
			return err
		}
	}
	return nil
}

// cutoff is the time before which things are removed. The zero time removes nothing.
func cutoff(now time.Time, keep time.Duration) time.Time {
	if keep == 0 {
		return time.Time{}
	}
	return now.Add(-keep)
}

// removeSmallThings takes care of the tables that never hold much. River clears its own.
func (c *Cleaner) removeSmallThings(ctx context.Context, limits queue.Cutoffs) error {
	return db.Pipeline(ctx, c.pool, func(statements *pgx.Batch) {
		statements.Queue(`DELETE FROM postrider.refusals WHERE id = ANY (ARRAY(SELECT id FROM postrider.refusals WHERE id < $1 LIMIT 5000))`, ids.FirstAt(limits.Dead))
		statements.Queue(`DELETE FROM postrider.runs WHERE id < $1 AND NOT parks AND finished_at < least($2, now() - interval '1 hour')`, ids.FirstAt(limits.History), limits.History)
		statements.Queue(`DELETE FROM postrider.pauses WHERE ended_at < now() - interval '400 days'`) // longer than any max_age
		statements.Queue(`DELETE FROM postrider.activity WHERE minute < now() - interval '8 days'`)
		statements.Queue(`DELETE FROM postrider.portal_links WHERE expires_at < now() AND (return_url = '' OR expires_at < now() - interval '7 days')`)
		statements.Queue(`DELETE FROM postrider.sign_ins WHERE expires_at < now()`)
		statements.Queue(`DELETE FROM postrider.sign_in_tries WHERE ends_at < now()`)
		submissions.RemoveLapsed(statements)
	})
}
