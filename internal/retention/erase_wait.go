package retention

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/db"
)

const writerPoll = 20 * time.Millisecond

// awaitWriters returns when the transactions that may be storing a tenant's
// data just now have ended, on every node. It holds up none that begin later,
// and costs publishing nothing.
func (e *Eraser) awaitWriters(ctx context.Context) error {
	// These two read first and write later, each under a lock of its own.
	for _, chore := range []string{"postrider.alerts", "postrider.outbox"} {
		if _, err := e.pool.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext($1))`, chore); err != nil {
			return err
		}
	}
	// The outbox is left out: a producer's own transaction may stay open for any time.
	writers, err := db.Collect(ctx, e.pool, pgx.RowTo[string], `
		SELECT DISTINCT virtualtransaction FROM pg_locks
		WHERE mode = 'RowExclusiveLock' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
			AND relation = ANY ('{postrider.events,postrider.endpoints,postrider.runs,postrider.refusals,postrider.audit}'::regclass[])`)
	for len(writers) > 0 && err == nil {
		time.Sleep(writerPoll)
		writers, err = db.Collect(ctx, e.pool, pgx.RowTo[string], `
			SELECT DISTINCT virtualtransaction FROM pg_locks WHERE virtualtransaction = ANY ($1)`, writers)
	}
	return err
}
