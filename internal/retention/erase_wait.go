package retention

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
)

const writerPoll = 20 * time.Millisecond

// awaitWriters returns when the transactions that may be storing a tenant's
// data just now have ended, on every node. It holds up none that begin later,
// and costs publishing nothing.
func (e *Eraser) awaitWriters(ctx context.Context, tenant string) error {
	// Alerts and the outbox read first, and write later.
	if _, err := e.pool.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('postrider.alerts'))`); err != nil {
		return err
	}
	if err := outbox.AwaitMoves(ctx, e.pool, tenant, access.SystemTenant); err != nil {
		return err
	}
	// The outbox is left out: a producer's own transaction may stay open for any time.
	writers, err := db.Collect(ctx, e.pool, pgx.RowTo[string], `
		SELECT DISTINCT virtualtransaction FROM pg_locks
		WHERE mode = 'RowExclusiveLock' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
			AND relation = ANY ('{postrider.events, postrider.endpoints, postrider.runs, postrider.refusals, postrider.audit,
				postrider.mail_messages}'::regclass[])`)
	if err != nil || len(writers) == 0 {
		return err
	}
	// A run may take an hour to list what it matches.
	others, err := resend.StartsOfOthers(ctx, e.pool, tenant)
	writers = slices.DeleteFunc(writers, func(writer string) bool { return slices.Contains(others, writer) })
	for len(writers) > 0 && err == nil {
		time.Sleep(writerPoll)
		writers, err = db.Collect(ctx, e.pool, pgx.RowTo[string], `
			SELECT DISTINCT virtualtransaction FROM pg_locks WHERE virtualtransaction = ANY ($1)`, writers)
	}
	return err
}
