package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/input"
)

// TenantsLike returns the tenants in reach that may have one of the spellings in
// another case, and leaves it to the caller to compare them. A tenant with no
// endpoint is found only as it is spelt, since no index of events ignores case.
func (r *Reader) TenantsLike(ctx context.Context, reach access.Reach, spellings []string) ([]string, error) {
	spellings = slices.DeleteFunc(slices.Clone(spellings), func(name string) bool {
		_, err := input.Name("tenant", name)
		return err != nil || name == ""
	})
	return db.Collect(ctx, r.from, pgx.RowTo[string], `
		WITH spellings AS (SELECT DISTINCT name COLLATE "C" AS name FROM unnest($1::text[]) AS name)
		SELECT tenant FROM (
			SELECT tenant FROM postrider.endpoints
			WHERE lower(tenant) IN (SELECT lower(name) FROM spellings)
				OR (SELECT bool_or(name ~ '[^ -~]') FROM spellings) AND tenant ~ '[^ -~]' -- lower() knows only ASCII here
			UNION
			SELECT name FROM spellings
			WHERE (SELECT true FROM postrider.events WHERE tenant = ANY (ARRAY[name]) ORDER BY tenant, id LIMIT 1)
		) AS known
		WHERE tenant = coalesce($2, tenant) ORDER BY tenant`, spellings, reach)
}

// Twins returns other events of the tenant with the same payload bytes. It
// looks among the 5,000 before the event and the 5,000 after it.
func (r *Reader) Twins(ctx context.Context, reach access.Reach, event Event) ([]Event, error) {
	// ANY and the order pick the index by tenant, as in page.Query.Within.
	var where db.Where
	tenant, id := where.Arg(event.Tenant), where.Arg(event.ID)
	neighbours := `SELECT id, payload_size, payload_sha256, payload FROM postrider.events WHERE tenant = ANY (ARRAY[` + tenant + `::text]) AND `
	where.And(`id = ANY (ARRAY(
		SELECT id FROM (
			(` + neighbours + `id < ` + id + ` ORDER BY tenant DESC, id DESC LIMIT 5000)
			UNION ALL
			(` + neighbours + `id > ` + id + ` ORDER BY tenant, id LIMIT 5000)) AS events, (
			SELECT payload_size AS size, payload AS bytes, nullif(` + queue.PayloadHash + `, '') AS hash FROM postrider.events WHERE id = ` + id + ` OFFSET 0) AS own
		WHERE payload_size = size AND coalesce(payload_sha256 = hash, payload = bytes, sha256(payload) = hash) LIMIT 5))`)
	twins, err := r.eventsWhere(ctx, reach, where)
	if err != nil {
		return nil, fmt.Errorf("find events with the same payload: %w", err)
	}
	return twins, nil
}

// DeliveriesOf returns the deliveries of events that the caller has read.
func (r *Reader) DeliveriesOf(ctx context.Context, reach access.Reach, events []Event) ([]Delivery, error) {
	deliveries, err := db.Collect(ctx, r.from, page.Weighed(ctx, pgx.RowToStructByPos[Delivery]),
		selectDeliveries+` WHERE event_id = ANY ($1) AND `+seenDeliveries(reach)+` ORDER BY id`,
		db.Column(events, func(e Event) [16]byte { return e.ID }))
	if err != nil {
		return nil, fmt.Errorf("read the events' deliveries: %w", err)
	}
	return deliveries, r.fitDeliveries(ctx, reach, deliveries)
}
