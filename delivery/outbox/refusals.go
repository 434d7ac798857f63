package outbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/pg/textsearch"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Refusals is the events that a producer committed and Postrider could not
// publish. They stay until someone dismisses them. None was sent, so a customer sees none.
type Refusals struct{ pool *pgxpool.Pool }

// NewRefusals returns the list.
func NewRefusals(pool *pgxpool.Pool) *Refusals { return &Refusals{pool: pool} }

// Refusal is one such event, without its payload. Code and Detail are those of
// the problem that the API would have answered with.
type Refusal struct {
	ID             ids.Refusal `json:"id"`
	CreatedAt      time.Time   `json:"created_at"`
	Tenant         string      `json:"tenant"`
	Type           string      `json:"type"`
	IdempotencyKey string      `json:"idempotency_key"`
	CorrelationID  string      `json:"correlation_id"`
	Tags           []string    `json:"tags"`
	Channels       []string    `json:"channels"`
	OrderingKey    *string     `json:"ordering_key"`
	DeliverAt      *time.Time  `json:"deliver_at"`
	ExpiresAt      *time.Time  `json:"expires_at"`
	Code           string      `json:"code"`
	Detail         string      `json:"detail"`
	Event          *ids.Event  `json:"event_id"`
}

// Filter narrows the list. Empty fields match all.
type Filter struct {
	Tenant string
	Text   string   // in the key, the correlation id or a tag
	Words  []string // one of which must stand whole in those
	page.Span
}

// List returns the refusals in reach, newest first.
func (r *Refusals) List(ctx context.Context, reach access.Reach, filter Filter, request page.Request) (list page.Of[Refusal], err error) {
	query := page.Query[Refusal]{
		Select: `SELECT id, created_at, tenant, type, idempotency_key, correlation_id, tags, coalesce(channels, '{}'), ordering_key, deliver_at, expires_at,
			code, detail, event_id FROM postrider.refusals`,
		Key: "id", Scan: pgx.RowToStructByPos[Refusal], ID: func(r Refusal) [16]byte { return r.ID },
	}
	filter.Narrow(&query.Where, "id")
	if err := reach.Narrow(&query.Where, "tenant", filter.Tenant); err != nil {
		return list, err
	}
	text, err := input.Line("q", strings.TrimSpace(filter.Text), 4096)
	if err != nil {
		return list, err
	}
	if reach.IsCustomer() || len(text) > input.MaxName { // no key or tag is that long
		return page.Of[Refusal]{Data: []Refusal{}}, nil
	}
	const matches = `concat_ws(E'\n', idempotency_key, correlation_id, array_to_string(tags, E'\n')) ~ ?`
	query.Where.AndIf(text != "", matches, textsearch.InText(text))
	query.Where.AndIf(len(filter.Words) > 0, matches, textsearch.AnyWhole(filter.Words))
	return query.Read(ctx, r.pool, request)
}

// Count returns how many refusals are in reach.
func (r *Refusals) Count(ctx context.Context, reach access.Reach) (count int64, err error) {
	err = r.pool.QueryRow(ctx, `SELECT count(*) FROM postrider.refusals WHERE tenant = coalesce($1, tenant) AND NOT $2`, reach, reach.IsCustomer()).Scan(&count)
	return count, err
}

// Payload returns the exact bytes that the producer wrote.
func (r *Refusals) Payload(ctx context.Context, reach access.Reach, id ids.Refusal) (payload []byte, err error) {
	err = r.pool.QueryRow(ctx, `SELECT payload FROM postrider.refusals WHERE id = $1 AND tenant = coalesce($2, tenant) AND NOT $3`,
		id, reach, reach.IsCustomer()).Scan(&payload)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, problem.NotFound(id)
	}
	return payload, err
}

// Dismiss deletes a refusal with its payload.
func (r *Refusals) Dismiss(ctx context.Context, by access.Actor, id ids.Refusal) error {
	return db.Tx(ctx, r.pool, func(tx pgx.Tx) error {
		entry := audit.Entry{Actor: by.Name, Action: "refusal.dismiss", Subject: id.String()}
		err := tx.QueryRow(ctx, `
			DELETE FROM postrider.refusals WHERE id = $1 AND tenant = coalesce($2, tenant)
			RETURNING tenant, type || ', ' || code || ', key ' || idempotency_key`,
			id, by.Reach).Scan(&entry.Tenant, &entry.Detail)
		if errors.Is(err, pgx.ErrNoRows) {
			return problem.NotFound(id)
		}
		if err != nil {
			return fmt.Errorf("dismiss refusal: %w", err)
		}
		return audit.Write(ctx, tx, entry)
	})
}
