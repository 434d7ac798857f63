// Package backfill rewrites stored rows where a migration cannot: because the
// table may be vast, or the rule is Go's. A migration lists the rewrite in
// postrider.backfills, and nodes work through it a chunk at a time.
package backfill

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
)

// Interval is how often Step should run.
const Interval = 250 * time.Millisecond

const chunkRows = 2000

// rewrite changes the rows that follow an id, and returns the last id that it
// came to, or zero if there was none.
type rewrite func(ctx context.Context, tx pgx.Tx, after uuid.UUID) (last uuid.UUID, err error)

// Runner works through the backfills. Those of several nodes take turns.
type Runner struct {
	pool      *pgxpool.Pool
	endpoints *endpoints.Store
	done      bool
}

// NewRunner returns a runner, to be used by one goroutine at a time.
func NewRunner(pool *pgxpool.Pool, endpoints *endpoints.Store) *Runner {
	return &Runner{pool: pool, endpoints: endpoints}
}

// Prepare finishes the rewrites that readers rely on. A node calls it before it serves.
func (r *Runner) Prepare(ctx context.Context) error {
	for name, change := range map[string]rewrite{"mask_endpoints": maskEndpoints, "mask_alerts": maskAlerts, "mask_audit": maskAudit} {
		for done := false; !done; {
			var err error
			if done, err = r.advance(ctx, name, change); err != nil {
				return err
			}
		}
	}
	return nil
}

// Step moves on the rewrite that goes on while nodes serve.
func (r *Runner) Step(ctx context.Context) (err error) {
	if !r.done {
		r.done, err = r.advance(ctx, "mask_attempts", r.maskAttempts)
	}
	return err
}

// advance commits one chunk together with the position after it.
func (r *Runner) advance(ctx context.Context, name string, change rewrite) (done bool, err error) {
	err = db.Tx(ctx, r.pool, func(tx pgx.Tx) error {
		var position uuid.UUID
		err := tx.QueryRow(ctx, `SELECT position FROM postrider.backfills WHERE name = $1 FOR UPDATE`, name).Scan(&position)
		if done = errors.Is(err, pgx.ErrNoRows); done {
			return nil
		}
		if err == nil {
			position, err = change(ctx, tx, position)
		}
		switch {
		case err != nil:
		case position == uuid.Nil:
			_, err = tx.Exec(ctx, `DELETE FROM postrider.backfills WHERE name = $1`, name)
		default:
			_, err = tx.Exec(ctx, `UPDATE postrider.backfills SET position = $2 WHERE name = $1`, name, position)
		}
		return err
	})
	if err != nil {
		return false, fmt.Errorf("backfill %s: %w", name, err)
	}
	return done, nil
}
