package retention

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
)

// traceOldRuns finds the tenants of runs that 0.1.0 stored without any. It
// needs the tenant's events, so it comes before they are erased.
func (e *Eraser) traceOldRuns(ctx context.Context, tenant string) error {
	// A run that is under way still has the list of its matches.
	if _, err := e.pool.Exec(ctx, `
		INSERT INTO postrider.run_tenants (tenant, run_id)
		SELECT DISTINCT events.tenant, runs.id
		FROM postrider.runs JOIN postrider.run_chunks ON run_id = runs.id JOIN postrider.events ON events.id = ANY (event_ids)
		WHERE runs.tenant IS NULL AND NOT EXISTS (SELECT FROM postrider.run_tenants WHERE run_id = runs.id)
		ON CONFLICT DO NOTHING`); err != nil {
		return err
	}
	return e.execAll(ctx, tenant, `
		INSERT INTO postrider.run_tenants (tenant, run_id)
		SELECT events.tenant, right(subject, 32)::uuid
		FROM postrider.audit JOIN postrider.events ON events.id = substring(lower(detail) FROM 'event=\s*evt_([0-9a-f]{32})')::uuid
		WHERE audit.tenant IS NULL AND action LIKE 'bulk.%' AND events.tenant = $1
		ON CONFLICT DO NOTHING`)
}

// eraseRuns deletes the runs that were the tenant's alone. One that it shared
// with other tenants stays and goes on, without its note and its key.
func (e *Eraser) eraseRuns(ctx context.Context, tenant string) error {
	const touched = `SELECT run_id FROM postrider.run_tenants WHERE tenant = $1`
	const subjects = `SELECT 'rsd_' || replace(run_id::text, '-', '') FROM postrider.run_tenants WHERE tenant = $1`
	return db.Pipeline(ctx, e.pool, func(statements *pgx.Batch) {
		// A run that 0.1.0 started from another run is about the same tenants. Its audit entry names that run.
		statements.Queue(`WITH RECURSIVE traced (run_id) AS (
			`+touched+`
			UNION SELECT right(subject, 32)::uuid FROM postrider.audit WHERE tenant = $1 AND action LIKE 'bulk.%'
			UNION SELECT id FROM postrider.runs WHERE tenant = $1
			UNION SELECT right(subject, 32)::uuid
				FROM postrider.audit JOIN traced ON run_id = substring(lower(detail) FROM 'run=\s*rsd_([0-9a-f]{32})')::uuid
				WHERE tenant IS NULL AND action LIKE 'bulk.%')
		 INSERT INTO postrider.run_tenants (tenant, run_id) SELECT $1, run_id FROM traced ON CONFLICT DO NOTHING`, tenant)
		// This waits for a step that is under way, after which no step copies the note to a delivery.
		statements.Queue(`UPDATE postrider.runs SET note = NULL, idempotency_key = NULL WHERE id IN (`+touched+`)`, tenant)
		queue.EraseRunNotes(statements, tenant)
		statements.Queue(`UPDATE postrider.audit SET detail = NULL, note = NULL WHERE subject IN (`+subjects+`) AND action LIKE 'bulk.%'`, tenant)
		statements.Queue(`WITH erased AS (
			DELETE FROM postrider.runs WHERE tenant = $1 OR tenant IS NULL AND id IN (`+touched+`)
				AND NOT EXISTS (SELECT FROM postrider.run_tenants WHERE run_id = runs.id AND tenant <> $1)
				AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE run_id = runs.id)
			RETURNING id)
		 DELETE FROM postrider.run_chunks WHERE run_id IN (SELECT id FROM erased)`, tenant)
		statements.Queue(`DELETE FROM postrider.run_tenants WHERE tenant = $1`, tenant)
	})
}
