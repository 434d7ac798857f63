package week

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/values/ids"
)

// Landmarks replaces names such as {event} with what they stand for in one database.
func Landmarks(ctx context.Context, pool *pgxpool.Pool) (*strings.Replacer, error) {
	var (
		start                  time.Time
		run                    ids.Run
		large, paused, small   ids.Endpoint
		event                  ids.Event
		delivery               ids.Delivery
		url, key, trace, order string
		audited                string
	)
	// The event is a dead one from the middle of acme's outage.
	err := pool.QueryRow(ctx, `
		SELECT start, span.run_id, acme.main, acme.billing, other.main, acme.main_url, e.id, d.id, idempotency_key, correlation_id,
			substr(idempotency_key, 5), (SELECT subject FROM postrider.audit WHERE tenant IS NOT NULL ORDER BY id LIMIT 1)
		FROM week.span, week.size, week.tenants AS acme, week.tenants AS other, postrider.events AS e, postrider.deliveries AS d
		WHERE acme.tenant = 'acme' AND other.tenant = 'tenant-20' AND idempotency_key = 'key-' || size.events / 2
			AND d.event_id = e.id AND d.endpoint_id = acme.main`).
		Scan(&start, &run, &large, &paused, &small, &url, &event, &delivery, &key, &trace, &order, &audited)
	if err != nil {
		return nil, fmt.Errorf("find the landmarks: %w", err)
	}
	hour := func(n int) string { return start.Add(time.Duration(n) * time.Hour).UTC().Format(time.RFC3339) }
	deep := ids.FirstAt(start.Add(24 * time.Hour))
	return strings.NewReplacer(
		"{large}", large.String(), "{paused}", paused.String(), "{small}", small.String(), "{url}", url,
		"{event}", event.String(), "{delivery}", delivery.String(), "{run}", run.String(), "{audited}", audited,
		"{key}", key, "{trace}", trace, "{order}", order,
		"{week}", "since="+hour(0), "{4 hours}", "since="+hour(82)+"&until="+hour(86),
		"{deep}", "cursor="+base64.RawURLEncoding.EncodeToString(deep[:]),
	), nil
}
