package migrations

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const pollInterval = 100 * time.Millisecond

// At this level an idle transaction holds no snapshot, which CREATE INDEX CONCURRENTLY would wait for.
var turnOptions = pgx.TxOptions{BeginQuery: `
	BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = 0`}

// takeTurn returns a transaction that holds the migration lock. The lock belongs
// to a transaction, not a session, so that it also works through a transaction
// pooler and ends with the process that holds it.
//
// It polls. A node that waited inside Postgres would hold a snapshot and one of
// a pooler's connections, and the node whose turn it is may need both.
func takeTurn(ctx context.Context, pool *pgxpool.Pool) (pgx.Tx, error) {
	for {
		turn, err := pool.BeginTx(ctx, turnOptions)
		if err != nil {
			return nil, err
		}
		// With no arguments Exec uses the simple protocol, which leaves no portal open to keep a snapshot.
		locked, err := turn.Exec(ctx, `SELECT WHERE pg_try_advisory_xact_lock(hashtext('postrider.migrations'))`)
		if err == nil && locked.RowsAffected() == 1 {
			return turn, nil
		}
		if err := errors.Join(err, turn.Rollback(ctx), pause(ctx)); err != nil {
			return nil, err
		}
	}
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(pollInterval):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
