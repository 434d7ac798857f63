package retention

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Payload erases an event's payload wherever copying has put it, and the
// receivers' answers, which may quote it. Waiting deliveries turn dead. The
// events, their keys and their history stay.
func (e *Eraser) Payload(ctx context.Context, by access.Actor, id ids.Event) error {
	if err := e.eraseFromEvents(ctx, by, id); err != nil {
		return err
	}
	return submissions.EraseResults(ctx, e.pool) // A sandbox's page shows the payload.
}

func (e *Eraser) eraseFromEvents(ctx context.Context, by access.Actor, id ids.Event) error {
	return e.lanes.Tx(ctx, e.pool, func(tx *queue.Tx) error {
		var tenant string
		err := tx.QueryRow(ctx, `SELECT tenant FROM postrider.events WHERE id = $1 AND tenant = coalesce($2, tenant)`, id, by.Reach).Scan(&tenant)
		if errors.Is(err, pgx.ErrNoRows) {
			return problem.NotFound(id)
		}
		if err != nil {
			return fmt.Errorf("find event: %w", err)
		}
		events, err := lockHolders(ctx, tx, id)
		if err != nil {
			return fmt.Errorf("find the payload's copies: %w", err)
		}
		endpoints, err := erasePayloads(ctx, tx, tenant, events)
		if err != nil {
			return fmt.Errorf("erase payload: %w", err)
		}
		for _, event := range events {
			entry := audit.Entry{Actor: by.Name, Action: "event.erase", Tenant: tenant, Subject: event.String()}
			if event != id {
				entry.Detail = "with " + id.String()
			}
			if err := audit.Write(ctx, tx, entry); err != nil {
				return err
			}
		}
		return tx.Wake(ctx, endpoints...)
	})
}

// holdersSQL locks the events that hold the payload of $1.
var holdersSQL = `
	SELECT id FROM postrider.events WHERE id = ANY (ARRAY(` + resend.HoldersSQL("$1") + `)) ORDER BY tenant, idempotency_key FOR UPDATE`

// lockHolders looks until it finds no more. Whoever makes a copy keeps the
// original locked until the copy is stored, so the look after the wait finds it.
func lockHolders(ctx context.Context, tx pgx.Tx, id ids.Event) (locked []ids.Event, _ error) {
	if _, err := tx.Exec(ctx, `SET LOCAL jit = off`); err != nil { // Compiling the search would take longer than running it.
		return nil, err
	}
	for {
		found, err := db.Collect(ctx, tx, pgx.RowTo[ids.Event], holdersSQL, id)
		if err != nil || slices.Equal(found, locked) {
			return locked, err
		}
		locked = found
	}
}

// erasePayloads returns the endpoints whose lanes may have read one of the payloads.
func erasePayloads(ctx context.Context, tx *queue.Tx, tenant string, events []ids.Event) ([]ids.Endpoint, error) {
	var statements pgx.Batch
	// A refused repeat of an event keeps its own payload, which may be the same.
	statements.Queue(`
		DELETE FROM postrider.refusals USING postrider.events
		WHERE refusals.tenant = $1 AND events.id = event_id AND event_id = ANY ($2) AND sha256(refusals.payload) = `+queue.PayloadHash, tenant, events)
	// A filter's error may quote the payload, and its hash would confirm a guess at it.
	statements.Queue(`
		UPDATE postrider.events SET payload = NULL, payload_sha256 = '', payload_removed_at = NULL,
			passed_over = (SELECT jsonb_agg(entry - 'detail') FROM jsonb_array_elements(passed_over) AS entry)
		WHERE id = ANY ($1)`, events)
	if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
		return nil, err
	}
	return tx.MarkErased(ctx, events)
}
