// Package pgstore keeps a receiver's keys in Postgres, in the table
// webhook_keys. A handler that writes through [Tx] has its effect exactly once.
package pgstore

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/receiver"
)

// Schema makes the table. [New] runs it if the table is not on the search path;
// put it in a migration of your own if the receiver's role may not create tables.
const Schema = `
CREATE TABLE IF NOT EXISTS webhook_keys (
	key        text COLLATE "C" PRIMARY KEY,
	holder     text,                -- null once done
	expires_at timestamptz NOT NULL -- the end of the lease, or of the retention
);
CREATE INDEX IF NOT EXISTS webhook_keys_expires_at ON webhook_keys (expires_at);`

// Store is a [receiver.Store].
type Store struct {
	pool *pgxpool.Pool
	// own serves claims that are held, so that handlers which fill the
	// application's pool cannot starve their own leases.
	own         *pgxpool.Pool
	stopPurging func()
}

// New returns a store on the pool's database. Until it is closed, it keeps up to
// four further connections with the pool's settings, and purges old keys hourly.
func New(ctx context.Context, pool *pgxpool.Pool) (*Store, error) {
	if err := ensureTable(ctx, pool); err != nil {
		return nil, fmt.Errorf("pgstore: make the table webhook_keys: %w", err)
	}
	config := pool.Config()
	config.MaxConns, config.MinConns, config.MinIdleConns = 4, 0, 0
	ctx = context.WithoutCancel(ctx)
	own, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("pgstore: %w", err)
	}
	s := &Store{pool: pool, own: own}
	s.stopPurging = s.startPurging(ctx)
	return s, nil
}

// Close stops the store, once its handlers have finished. The pool stays open.
func (s *Store) Close() {
	s.stopPurging()
	s.own.Close()
}

func ensureTable(ctx context.Context, pool *pgxpool.Pool) error {
	var exists bool
	if err := pool.QueryRow(ctx, `SELECT to_regclass('webhook_keys') IS NOT NULL`).Scan(&exists); err != nil || exists {
		return err
	}
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		// IF NOT EXISTS alone fails when two processes start together.
		_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('webhook_keys'));`+Schema)
		return err
	})
}

// Claim implements [receiver.Store].
func (s *Store) Claim(ctx context.Context, key string, lease time.Duration) (receiver.Claim, error) {
	c := &claim{store: s, key: key, holder: rand.Text()}
	var claimed, done bool
	// A duplicate only reads. One that loses a race reads as busy, and asks again.
	err := s.pool.QueryRow(ctx, `
		WITH live AS (
			SELECT holder FROM webhook_keys WHERE key = $1 AND expires_at > clock_timestamp()
		), taken AS (
			INSERT INTO webhook_keys AS k (key, holder, expires_at)
			SELECT $1, $2, clock_timestamp() + make_interval(secs => $3) WHERE NOT EXISTS (SELECT FROM live)
			ON CONFLICT (key) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
			WHERE k.expires_at <= clock_timestamp()
			RETURNING 1
		)
		SELECT EXISTS (SELECT FROM taken), EXISTS (SELECT FROM live WHERE holder IS NULL)`,
		key, c.holder, lease.Seconds()).Scan(&claimed, &done)
	switch {
	case err != nil:
		return nil, fmt.Errorf("pgstore: %w", err)
	case claimed:
		return c, nil
	case done:
		return nil, receiver.ErrDone
	}
	return nil, receiver.ErrBusy
}
