package history

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
)

// Tenant is a customer. It has no row: it exists while it has an event or an endpoint.
type Tenant struct {
	ID        string    `json:"id"`
	Endpoints int       `json:"endpoint_count"`
	CreatedAt time.Time `json:"created_at"` // of the oldest of those that is kept
	first     ids.Event
}

// Tenants lists the tenants in reach, newest first. It takes one step through
// the events' index for each tenant, however many events there are.
func (r *Reader) Tenants(ctx context.Context, reach access.Reach, span page.Span, request page.Request) (page.Of[Tenant], error) {
	query := page.Query[Tenant]{
		Select: `
			WITH RECURSIVE first_events AS (
				(SELECT tenant, id FROM postrider.events ORDER BY tenant, id LIMIT 1)
				UNION ALL
				SELECT next.* FROM first_events, LATERAL (
					SELECT tenant, id FROM postrider.events WHERE tenant > first_events.tenant ORDER BY tenant, id LIMIT 1) AS next
			), tenants AS (
				SELECT DISTINCT ON (tenant) tenant, id
				FROM (SELECT * FROM first_events UNION ALL SELECT tenant, id FROM postrider.endpoints WHERE tenant <> '') AS uses
				ORDER BY tenant, id
			)
			SELECT tenant, id, (SELECT count(*) FROM postrider.endpoints WHERE tenant = tenants.tenant AND state <> 'deleted') FROM tenants`,
		Key: "id",
		ID:  func(t Tenant) [16]byte { return t.first },
		Scan: func(row pgx.CollectableRow) (Tenant, error) {
			var t Tenant
			err := row.Scan(&t.ID, &t.first, &t.Endpoints)
			t.CreatedAt = t.first.Time()
			return t, err
		},
	}
	span.Narrow(&query.Where, "id")
	if err := reach.Narrow(&query.Where, "tenant", ""); err != nil {
		return page.Of[Tenant]{}, err
	}
	return query.Read(ctx, r.from, request)
}
