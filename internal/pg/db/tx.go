package db

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Querier is a pool or a transaction.
type Querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// The timeout makes Postgres drop a frozen node's locks before they stall the others.
var txOptions = pgx.TxOptions{
	BeginQuery: "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '5s'",
}

// Tx runs work in a transaction, and again from the start after a deadlock.
func Tx(ctx context.Context, pool *pgxpool.Pool, work func(pgx.Tx) error) error {
	return untilRaceWon(func() error {
		return pgx.BeginTxFunc(ctx, pool, txOptions, func(tx pgx.Tx) error {
			if timeout, set := lockTimeout(ctx); set {
				if _, err := tx.Exec(ctx, setLockTimeout, timeout); err != nil {
					return err
				}
			}
			return work(tx)
		})
	})
}

// Collect runs a query and scans every row.
func Collect[T any](ctx context.Context, q Querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, err := q.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, scan)
}

// Column picks one value from each item, to be sent as an array and unnested.
func Column[T, V any](items []T, pick func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = pick(item)
	}
	return values
}

// Each scans every row into the same variables, and calls use after each.
func Each(rows pgx.Rows, into []any, use func()) error {
	_, err := pgx.ForEachRow(rows, into, func() error {
		use()
		return nil
	})
	return err
}

// Pipeline sends the statements that build queues in one round trip. They
// commit together, and no lock is held while the node has its turn to speak.
// After a deadlock they are built and sent again.
func Pipeline(ctx context.Context, pool *pgxpool.Pool, build func(*pgx.Batch)) error {
	return untilRaceWon(func() error {
		return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
			statements := newBatch(conn.Conn())
			if timeout, set := lockTimeout(ctx); set {
				statements.Queue(setLockTimeout, timeout)
			}
			build(statements)
			return conn.SendBatch(ctx, statements).Close()
		})
	})
}

func untilRaceWon(commit func() error) error {
	const tries = 5
	for try := 1; ; try++ {
		if err := commit(); try == tries || !lostRace(err) {
			return err
		}
	}
}
