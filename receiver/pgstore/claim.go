package pgstore

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/receiver"
)

// claim is a committed row with a lease, not a lock: a broken connection would
// free a lock at once, while the handler still ran.
type claim struct {
	store       *Store
	key, holder string

	mu    sync.Mutex
	tx    pgx.Tx // nil unless the handler asked for one
	ended bool
}

func (c *claim) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, claimKey{}, c)
}

func (c *claim) Renew(ctx context.Context, lease time.Duration) error {
	return c.set(ctx, c.store.own, &c.holder, lease)
}

func (c *claim) Done(ctx context.Context, retention time.Duration) error {
	tx := c.end()
	if tx == nil {
		return c.set(ctx, c.store.own, nil, retention)
	}
	if err := c.set(ctx, tx, nil, retention); err != nil {
		_ = tx.Rollback(ctx) // if this fails, pgx closes the connection
		return err
	}
	if err := tx.Commit(ctx); err != nil {
		return fmt.Errorf("pgstore: commit: %w", err)
	}
	return nil
}

// set is the fence: it needs the row to be this claim's still, and locks it.
func (c *claim) set(ctx context.Context, on Querier, holder *string, length time.Duration) error {
	tag, err := on.Exec(ctx, `
		UPDATE webhook_keys SET holder = $3, expires_at = clock_timestamp() + make_interval(secs => $4)
		WHERE key = $1 AND holder = $2`, c.key, c.holder, holder, length.Seconds())
	if err != nil {
		return fmt.Errorf("pgstore: %w", err)
	}
	if tag.RowsAffected() == 0 {
		return receiver.ErrLeaseLost
	}
	return nil
}

func (c *claim) Release(ctx context.Context) error {
	if tx := c.end(); tx != nil {
		_ = tx.Rollback(ctx)
	}
	if _, err := c.store.own.Exec(ctx, `DELETE FROM webhook_keys WHERE key = $1 AND holder = $2`, c.key, c.holder); err != nil {
		return fmt.Errorf("pgstore: %w", err)
	}
	return nil
}

// end takes the transaction away from the handler.
func (c *claim) end() (tx pgx.Tx) {
	c.mu.Lock()
	defer c.mu.Unlock()
	tx, c.tx, c.ended = c.tx, nil, true
	return tx
}
