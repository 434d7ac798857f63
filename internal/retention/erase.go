package retention

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/audit"
	"example.com/postrider/internal/db"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/lanes"
	"example.com/postrider/internal/problem"
)

// Eraser removes data before its time, because someone has the right to ask.
type Eraser struct {
	pool      *pgxpool.Pool
	lanes     *lanes.Store
	endpoints *endpoints.Store
}

// NewEraser returns an eraser.
func NewEraser(pool *pgxpool.Pool, lanes *lanes.Store, endpoints *endpoints.Store) *Eraser {
	return &Eraser{pool: pool, lanes: lanes, endpoints: endpoints}
}

// Payload erases an event's payload and the receivers' answers, which may quote
// it. Waiting deliveries turn dead. The event, its key and its history stay.
func (e *Eraser) Payload(ctx context.Context, by access.Actor, id ids.Event) error {
	return e.lanes.Tx(ctx, e.pool, func(tx *lanes.Tx) error {
		entry := audit.Entry{Actor: by.Name, Action: "event.erase", Subject: id.String()}
		err := tx.QueryRow(ctx, `
			UPDATE postrider.events SET payload = NULL,
				passed_over = (SELECT jsonb_agg(entry - 'detail') FROM jsonb_array_elements(passed_over) AS entry)
			WHERE id = $1 AND tenant = coalesce($2, tenant) RETURNING tenant`, id, by.Reach).Scan(&entry.Tenant)
		if errors.Is(err, pgx.ErrNoRows) {
			return problem.NotFound(id)
		}
		if err != nil {
			return fmt.Errorf("erase payload: %w", err)
		}

		var endpoints []ids.Endpoint
		var statements pgx.Batch
		statements.Queue(`SELECT endpoint_id FROM postrider.deliveries WHERE event_id = $1 ORDER BY id FOR UPDATE`, id).
			Query(func(rows pgx.Rows) (err error) {
				endpoints, err = pgx.CollectRows(rows, pgx.RowTo[ids.Endpoint])
				return err
			})
		statements.Queue(`
			UPDATE postrider.deliveries SET status = 'dead', reason = 'erased', cause = 'erased', next_attempt_at = NULL, status_since = now()
			WHERE event_id = $1 AND status = 'pending'`, id)
		statements.Queue(`UPDATE postrider.deliveries SET erased = true WHERE event_id = $1`, id)
		statements.Queue(`
			UPDATE postrider.attempts SET response_headers = NULL, response_body = NULL, error = CASE WHEN status_code IS NULL THEN error END
			WHERE delivery_id IN (SELECT id FROM postrider.deliveries WHERE event_id = $1)`, id)
		if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
			return fmt.Errorf("erase stored answers: %w", err)
		}
		if err := audit.Write(ctx, tx, entry); err != nil {
			return err
		}
		return tx.Wake(ctx, endpoints...)
	})
}

// Tenant erases all of a tenant. It goes in chunks, and one that was cut short
// is finished by asking again. The audit log keeps who did what and when,
// without the details and notes.
func (e *Eraser) Tenant(ctx context.Context, by access.Actor, tenant string) error {
	tenant, err := by.Reach.Tenant(tenant)
	if err != nil {
		return err
	}
	var known bool
	if err := e.pool.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM postrider.audit WHERE tenant = $1) OR EXISTS (SELECT FROM postrider.events WHERE tenant = $1)
			OR EXISTS (SELECT FROM postrider.refusals WHERE tenant = $1) OR EXISTS (SELECT FROM postrider.outbox WHERE tenant = $1)
			OR EXISTS (SELECT FROM postrider.endpoints WHERE tenant = $1)`, tenant).Scan(&known); err != nil {
		return err
	}
	if !known {
		return problem.New(http.StatusNotFound, "not_found", "there is no tenant %q", tenant)
	}
	// The entry comes first, so that even an erasure that fails midway is on record.
	if err := audit.Write(ctx, e.pool, audit.Entry{Actor: by.Name, Action: "tenant.erase", Tenant: tenant, Subject: tenant}); err != nil {
		return err
	}
	// Its ways in go first, so that it cannot add to what is being erased.
	if err := e.execAll(ctx, tenant,
		`DELETE FROM postrider.portal_links WHERE tenant = $1`,
		`DELETE FROM postrider.api_keys WHERE tenant = $1`,
		`DELETE FROM postrider.outbox WHERE tenant = $1`,
	); err != nil {
		return err
	}
	if err := e.endpoints.DeleteAll(ctx, by, tenant); err != nil {
		return err
	}
	// Events published from now on find no endpoint, and are a new tenant's.
	if err := e.eraseEvents(ctx, `tenant = $1 AND id < $2`, tenant, ids.New[ids.Event]()); err != nil {
		return fmt.Errorf("erase the tenant's events: %w", err)
	}
	if err := e.eraseAlerts(ctx, tenant); err != nil {
		return fmt.Errorf("erase the alerts about the tenant: %w", err)
	}
	return e.execAll(ctx, tenant,
		`WITH erased AS (
			DELETE FROM postrider.runs WHERE tenant = $1 OR endpoint_id IN (SELECT id FROM postrider.endpoints WHERE tenant = $1) RETURNING id)
		 DELETE FROM postrider.run_chunks WHERE run_id IN (SELECT id FROM erased)`,
		// A tombstone stays, with nothing of the tenant in it, so that its lane can retire a delivery that raced this.
		`UPDATE postrider.endpoints SET tenant = '', name = NULL, url = '', description = '', event_types = '{}', filter = NULL
		 WHERE tenant = $1 AND state = 'deleted'`,
		`DELETE FROM postrider.refusals WHERE tenant = $1`,
		`DELETE FROM postrider.alerts WHERE subject = $1`,
		`UPDATE postrider.audit SET detail = NULL, note = NULL WHERE tenant = $1`,
	)
}

func (e *Eraser) execAll(ctx context.Context, tenant string, sqls ...string) error {
	return db.Pipeline(ctx, e.pool, func(statements *pgx.Batch) {
		for _, sql := range sqls {
			statements.Queue(sql, tenant)
		}
	})
}

// eraseAlerts takes the alerts that name the tenant, as they quote its URLs.
func (e *Eraser) eraseAlerts(ctx context.Context, tenant string) error {
	name, err := json.Marshal(tenant)
	if err != nil {
		return err
	}
	const naming = `tenant = $1 AND position($2::bytea IN payload) > 0`
	field := append([]byte(`"tenant":`), name...)
	if _, err := e.pool.Exec(ctx, `DELETE FROM postrider.outbox WHERE `+naming, access.SystemTenant, field); err != nil {
		return err
	}
	return e.eraseEvents(ctx, naming, access.SystemTenant, field)
}

func (e *Eraser) eraseEvents(ctx context.Context, where string, args ...any) (err error) {
	for more := true; more && err == nil; {
		more, err = e.eraseChunk(ctx, where, args)
	}
	return err
}

func (e *Eraser) eraseChunk(ctx context.Context, where string, args []any) (more bool, err error) {
	err = db.Tx(ctx, e.pool, func(tx pgx.Tx) error {
		events, err := db.Collect(ctx, tx, pgx.RowTo[ids.Event], `
			DELETE FROM postrider.events WHERE id = ANY (ARRAY(
				SELECT id FROM postrider.events WHERE `+where+` ORDER BY id LIMIT 500)) RETURNING id`, args...)
		if more = len(events) > 0; err != nil || !more {
			return err
		}
		deliveries, err := db.Collect(ctx, tx, pgx.RowTo[ids.Delivery], `
			DELETE FROM postrider.deliveries WHERE id = ANY (ARRAY(
				SELECT id FROM postrider.deliveries WHERE event_id = ANY ($1) ORDER BY id FOR UPDATE)) RETURNING id`, events)
		if err == nil {
			_, err = tx.Exec(ctx, `DELETE FROM postrider.attempts WHERE delivery_id = ANY ($1)`, deliveries)
		}
		return err
	})
	return more, err
}
