package pgstore

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Querier is a pgx.Tx without Commit and Rollback, which are the middleware's
// to call. Begin makes a savepoint. It is not safe for concurrent use.
type Querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
	CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error)
	Begin(ctx context.Context) (pgx.Tx, error)
}

type claimKey struct{}

// Tx returns the transaction in which the webhook's key will be marked done,
// given the handler's context. It commits if the handler answers 2xx and still
// holds the key, and rolls back otherwise.
//
// The first call begins it, at READ COMMITTED, and takes a connection from the
// pool until the handler returns.
func Tx(ctx context.Context) (Querier, error) {
	c, found := ctx.Value(claimKey{}).(*claim)
	if !found {
		return nil, errors.New("pgstore: Tx needs the context of a handler whose receiver uses this store")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return nil, errors.New("pgstore: Tx was called after the handler returned")
	}
	if c.tx == nil {
		// At a stricter level, a renewal of the lease would fail the commit.
		tx, err := c.store.pool.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted})
		if err != nil {
			return nil, fmt.Errorf("pgstore: begin: %w", err)
		}
		c.tx = tx
	}
	return c.tx, nil
}
