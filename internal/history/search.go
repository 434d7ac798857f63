package history

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
)

// Named returns the newest events whose idempotency key, correlation id or tag
// is exactly one of the texts.
func (r *Reader) Named(ctx context.Context, reach access.Reach, texts []string, limit int) ([]Event, error) {
	query := siftEvents(reach, func(where *db.Where) error {
		where.And(`(idempotency_key = ANY (?) OR correlation_id = ANY (?) OR tags IS NOT NULL AND tags && ?::text[])`, texts, texts, texts)
		return nil
	})
	if err := withinTenant(&query.Query, reach, ""); err != nil {
		return nil, err
	}
	events, err := query.Read(ctx, r.from, page.First(limit))
	if err != nil {
		return nil, fmt.Errorf("search events by name: %w", err)
	}
	return events.Data, r.fitEvents(ctx, reach, events.Data)
}

// KnowsTenant reports whether a tenant in reach has ever been used.
func (r *Reader) KnowsTenant(ctx context.Context, reach access.Reach, tenant string) (known bool, err error) {
	err = r.from.QueryRow(ctx, `
		SELECT $1::text = coalesce($2, $1) AND (
			EXISTS (SELECT FROM postrider.endpoints WHERE tenant = $1)
			OR (SELECT true FROM postrider.events WHERE tenant = ANY (ARRAY[$1]) ORDER BY tenant, id LIMIT 1) IS NOT NULL)`,
		tenant, reach).Scan(&known)
	return known, err
}

// Twins returns other events of the tenant with the same payload bytes. It
// looks among the 5,000 before the event and the 5,000 after it.
func (r *Reader) Twins(ctx context.Context, reach access.Reach, event Event) ([]Event, error) {
	// ANY and the order pick the index by tenant, as in page.Query.Within.
	var where db.Where
	tenant, id := where.Arg(event.Tenant), where.Arg(event.ID)
	neighbours := `SELECT id, payload_sha256 FROM postrider.events WHERE tenant = ANY (ARRAY[` + tenant + `::text]) AND `
	where.And(`id = ANY (ARRAY(
		SELECT id FROM (
			(` + neighbours + `id < ` + id + ` ORDER BY tenant DESC, id DESC LIMIT 5000)
			UNION ALL
			(` + neighbours + `id > ` + id + ` ORDER BY tenant, id LIMIT 5000)) AS near
		WHERE payload_sha256 = (SELECT payload_sha256 FROM postrider.events WHERE id = ` + id + `) LIMIT 5))`)
	twins, err := r.eventsWhere(ctx, reach, where)
	if err != nil {
		return nil, fmt.Errorf("find events with the same payload: %w", err)
	}
	return twins, nil
}

// DeliveriesOf returns the deliveries of events that the caller has read.
func (r *Reader) DeliveriesOf(ctx context.Context, reach access.Reach, events []Event) ([]Delivery, error) {
	deliveries, err := db.Collect(ctx, r.from, pgx.RowToStructByPos[Delivery], selectDeliveries+` WHERE event_id = ANY ($1) ORDER BY id`,
		db.Column(events, func(e Event) [16]byte { return e.ID }))
	if err != nil {
		return nil, fmt.Errorf("read the events' deliveries: %w", err)
	}
	return deliveries, r.fitDeliveries(ctx, reach, deliveries)
}
