package retention

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/stats"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// erasedAtOnce is how many events one transaction of an erasure deletes.
const erasedAtOnce = 500

// Eraser removes data before its time, because someone has the right to ask.
type Eraser struct {
	pool      *pgxpool.Pool
	lanes     *queue.Store
	endpoints *endpoints.Store
}

// NewEraser returns an eraser.
func NewEraser(pool *pgxpool.Pool, lanes *queue.Store, endpoints *endpoints.Store) *Eraser {
	return &Eraser{pool: pool, lanes: lanes, endpoints: endpoints}
}

// Tenant erases all of a tenant. It goes in chunks, and one that was cut short
// is finished by asking again. The audit log keeps who did what and when,
// without the details and notes.
func (e *Eraser) Tenant(ctx context.Context, by access.Actor, tenant string) error {
	tenant, err := by.Reach.StoredTenant(tenant)
	if err != nil {
		return err
	}
	var known bool
	if err := e.pool.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM postrider.audit WHERE tenant = $1) OR EXISTS (SELECT FROM postrider.events WHERE tenant = $1)
			OR EXISTS (SELECT FROM postrider.refusals WHERE tenant = $1) OR EXISTS (SELECT FROM postrider.outbox WHERE tenant = $1)
			OR EXISTS (SELECT FROM postrider.endpoints WHERE tenant = $1) OR EXISTS (SELECT FROM postrider.tenants WHERE id = $1)`,
		tenant).Scan(&known); err != nil {
		return err
	}
	if !known {
		return problem.New(http.StatusNotFound, "not_found", "there is no tenant %q", tenant)
	}
	// The entry comes first, so that even an erasure that fails midway is on record.
	if err := audit.Write(ctx, e.pool, audit.Entry{Actor: by.Name, Action: "tenant.erase", Tenant: tenant, Subject: tenant}); err != nil {
		return err
	}
	deleteEndpoints := func(ctx context.Context, tenant string) error { return e.endpoints.DeleteAll(ctx, by, tenant) }

	// Each step takes away something from which more of the tenant's data could
	// be made. Whoever had read it already commits before the next step looks.
	for _, step := range []func(context.Context, string) error{
		e.closeWaysIn,
		e.eraseRecord(tenants.Empty),
		deleteEndpoints,
		e.traceOldRuns,
		e.eraseEvents,
		e.eraseEvents, // again, for the copies that were being made of them
		e.blankEndpoints,
		e.withdrawAlerts,
		e.eraseAlerts,
		e.eraseRuns,
		e.eraseRemains,
		e.eraseRecord(tenants.Erase), // again, as any use meanwhile has made a new one
		func(ctx context.Context, tenant string) error { return stats.Erase(ctx, e.pool, tenant) },
		func(ctx context.Context, tenant string) error { return tenants.NoteIfUsed(ctx, e.pool, tenant) },
		func(ctx context.Context, tenant string) error { return submissions.EraseTenant(ctx, e.pool, tenant) },
	} {
		if err := e.awaitWriters(ctx, tenant); err != nil {
			return fmt.Errorf("wait for changes that are under way: %w", err)
		}
		if err := step(ctx, tenant); err != nil {
			return fmt.Errorf("erase the tenant: %w", err)
		}
	}
	return nil
}

func (e *Eraser) closeWaysIn(ctx context.Context, tenant string) error {
	return e.execAll(ctx, tenant,
		`DELETE FROM postrider.portal_links WHERE tenant = $1`,
		`DELETE FROM postrider.api_keys WHERE tenant = $1`,
		`DELETE FROM postrider.outbox WHERE tenant = $1`,
	)
}

// eraseRecord takes the contacts first, from which more mail could be made.
func (e *Eraser) eraseRecord(erase func(context.Context, db.Querier, string) error) func(context.Context, string) error {
	return func(ctx context.Context, tenant string) error {
		if err := erase(ctx, e.pool, tenant); err != nil {
			return err
		}
		return mail.Erase(ctx, e.pool, tenant)
	}
}

// blankEndpoints leaves tombstones with nothing of the tenant in them, so that
// their lanes can retire a delivery that raced the erasure.
func (e *Eraser) blankEndpoints(ctx context.Context, tenant string) error {
	return e.execAll(ctx, tenant, `
		DELETE FROM postrider.shapes WHERE endpoint_id IN (SELECT id FROM postrider.endpoints WHERE tenant = $1 AND state = 'deleted')`, `
		DELETE FROM postrider.common_parts WHERE endpoint_id IN (SELECT id FROM postrider.endpoints WHERE tenant = $1 AND state = 'deleted')`, `
		UPDATE postrider.endpoints SET tenant = '', name = NULL, url = '', description = '', event_types = '{}', filter = NULL,
			customer_types = '{}', channels = '{}', metadata = '{}', transform = NULL, content_type = NULL, imported_id = NULL
		WHERE tenant = $1 AND state = 'deleted'`)
}

func (e *Eraser) eraseRemains(ctx context.Context, tenant string) error {
	return e.execAll(ctx, tenant,
		`DELETE FROM postrider.refusals WHERE tenant = $1`,
		`DELETE FROM postrider.outbox_claims WHERE tenant = $1 AND expires_at <= now()`,
		`DELETE FROM postrider.pauses WHERE tenant = $1`,
		`DELETE FROM postrider.alerts WHERE subject = $1`,
		// A portal link's actor goes on to name its user.
		`UPDATE postrider.audit SET detail = NULL, note = NULL, actor = regexp_replace(actor, '^(portal:\S+) .*', '\1') WHERE tenant = $1`,
	)
}

func (e *Eraser) execAll(ctx context.Context, tenant string, sqls ...string) error {
	return db.Pipeline(ctx, e.pool, func(statements *pgx.Batch) {
		for _, sql := range sqls {
			statements.Queue(sql, tenant)
		}
	})
}

// alertsNaming picks the alerts that name the tenant, as they quote its URLs.
func alertsNaming(tenant string) (where db.Where) {
	name, _ := json.Marshal(tenant) // a string cannot fail
	where.And("tenant = ? AND position(?::bytea IN payload) > 0", access.SystemTenant, append([]byte(`"tenant":`), name...))
	return where
}

// withdrawAlerts takes the alerts that have not been published yet.
func (e *Eraser) withdrawAlerts(ctx context.Context, tenant string) error {
	where := alertsNaming(tenant)
	_, err := e.pool.Exec(ctx, `DELETE FROM postrider.outbox WHERE `+where.SQL(), where.Args()...)
	return err
}

func (e *Eraser) eraseAlerts(ctx context.Context, tenant string) error {
	where := alertsNaming(tenant)
	if _, err := e.pool.Exec(ctx, `DELETE FROM postrider.refusals WHERE `+where.SQL(), where.Args()...); err != nil {
		return err
	}
	return e.deleteEvents(ctx, where)
}

func (e *Eraser) eraseEvents(ctx context.Context, tenant string) error {
	var where db.Where
	where.And("tenant = ?", tenant)
	return e.deleteEvents(ctx, where)
}

// deleteEvents takes every event that matches now. It stops at the highest id
// that is stored, whichever clock made it, so a producer cannot keep it going.
func (e *Eraser) deleteEvents(ctx context.Context, where db.Where) error {
	var last ids.Event
	err := e.pool.QueryRow(ctx, `SELECT (SELECT id FROM postrider.events WHERE `+where.SQL()+` ORDER BY id DESC LIMIT 1)`, where.Args()...).Scan(&last)
	where.And("id <= ?", last)
	for more := !last.IsZero(); more && err == nil; {
		more, err = e.deleteChunk(ctx, where)
	}
	return err
}

func (e *Eraser) deleteChunk(ctx context.Context, where db.Where) (more bool, err error) {
	err = e.lanes.Tx(ctx, e.pool, func(tx *queue.Tx) error {
		// Locking passes over what another erasure has just deleted, so none found means none left.
		events, err := db.Collect(ctx, tx, pgx.RowTo[ids.Event], fmt.Sprintf(`
			DELETE FROM postrider.events WHERE id = ANY (ARRAY(
				SELECT id FROM postrider.events WHERE %s ORDER BY id LIMIT %d FOR UPDATE)) RETURNING id`, where.SQL(), erasedAtOnce), where.Args()...)
		if more = len(events) > 0; err != nil || !more {
			return err
		}
		left, err := tx.RemoveAll(ctx, events)
		if err != nil {
			return err
		}
		return tx.Wake(ctx, left.Lanes...)
	})
	return more, err
}
