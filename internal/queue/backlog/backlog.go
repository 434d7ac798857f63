// Package backlog knows how many deliveries are pending without counting them,
// and says when a producer must wait. Triggers append every change to a table;
// each node folds the changes into totals and reads those once a second.
package backlog

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

const retryAfter = 5 * time.Second

// Limits are the numbers of pending deliveries above which publishing is refused.
// A tenant's own max_backlog takes the place of Tenant.
type Limits struct{ Tenant, Total int64 }

// LimitSQL is the limit of the tenant that an expression names. byDefault is the placeholder of [Limits.Tenant].
func LimitSQL(tenant, byDefault string) string {
	return `coalesce((SELECT own.max_backlog FROM postrider.tenants AS own WHERE own.id = ` + tenant + `), ` + byDefault + `::bigint)`
}

// little is the backlog below which a tenant is no cause of the total's being full.
func (l Limits) little() int64 { return l.Total / 100 }

// Gauge holds the latest reading.
type Gauge struct {
	pools   *db.Pools
	limits  Limits
	reading atomic.Pointer[reading]
}

type reading struct {
	// total leaves out paused endpoints. It counts each tenant only up to its own
	// limit, as the outbox lets a tenant pass that by any amount.
	total int64
	// large is the tenants over their limit and, while the total is over its own, those with much of it.
	large map[string]largeTenant
}

type largeTenant struct {
	Tenant  string
	Pending int64
	Limit   int64
	Largest ids.Endpoint
	Holds   int64
}

// NewGauge returns a gauge that admits everything until its first Refresh.
func NewGauge(pools *db.Pools, limits Limits) *Gauge {
	g := &Gauge{pools: pools, limits: limits}
	g.reading.Store(&reading{})
	return g
}

// Refusal returns the 429 for a new event of the tenant, or nil if there is room.
func (g *Gauge) Refusal(tenant string) *problem.Error {
	now := g.reading.Load()
	full := now.large[tenant]
	if full.Pending > full.Limit {
		return problem.New(http.StatusTooManyRequests, "tenant_backlog_full",
			"tenant %q has %d pending deliveries and the limit is %d; endpoint %s holds %d of them: publish again later with the same key",
			tenant, full.Pending, full.Limit, full.Largest, full.Holds).After(retryAfter)
	}
	// A few tenants' backlogs must not shut out the rest, so those with little pending may go half as far again.
	if now.total > g.limits.Total && (full.Pending >= g.limits.little() || now.total > g.limits.Total+g.limits.Total/2) {
		return problem.New(http.StatusTooManyRequests, "backlog_full",
			"Postrider's backlog is over its limit of %d pending deliveries: publish again later with the same key",
			g.limits.Total).After(retryAfter)
	}
	return nil
}

// Refresh folds the changes and takes a new reading.
func (g *Gauge) Refresh(ctx context.Context) error {
	next := reading{large: map[string]largeTenant{}}
	var anything bool
	if err := g.pools.Path.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.backlog_changes) OR EXISTS (SELECT FROM postrider.backlogs)`).Scan(&anything); err != nil {
		return fmt.Errorf("look for a backlog: %w", err)
	}
	if !anything {
		g.reading.Store(&next)
		return nil
	}

	var statements pgx.Batch
	// One node folds at a time. The others go straight on to read.
	statements.Queue(`
		WITH folded AS (
			DELETE FROM postrider.backlog_changes
			WHERE (SELECT pg_try_advisory_xact_lock(hashtext('postrider.backlogs')))
			RETURNING endpoint_ids, changes
		), totals AS (
			SELECT endpoint_id, sum(change) AS change
			FROM folded, unnest(endpoint_ids, changes) AS entry (endpoint_id, change)
			GROUP BY endpoint_id HAVING sum(change) <> 0
		)
		INSERT INTO postrider.backlogs SELECT * FROM totals
		ON CONFLICT (endpoint_id) DO UPDATE SET pending = backlogs.pending + excluded.pending`)
	statements.Queue(`
		DELETE FROM postrider.backlogs
		WHERE pending = 0 AND (SELECT pg_try_advisory_xact_lock(hashtext('postrider.backlogs')))`)
	statements.Queue(`
		SELECT coalesce(sum(pending), 0) FROM (
			SELECT least(sum(pending), `+LimitSQL("tenant", "$1")+`) AS pending
			FROM postrider.backlogs, LATERAL (SELECT tenant, state FROM postrider.endpoints WHERE id = endpoint_id OFFSET 0) AS endpoint
			WHERE state <> 'paused' GROUP BY tenant) AS tenants`, g.limits.Tenant).
		QueryRow(func(row pgx.Row) error { return row.Scan(&next.total) })
	if err := g.pools.Work.SendBatch(ctx, &statements).Close(); err != nil {
		return fmt.Errorf("fold backlog changes: %w", err)
	}

	var much *int64 // Above this a tenant is large, even within its own limit.
	if next.total > g.limits.Total {
		much = new(g.limits.little() - 1)
	}
	large, err := db.Collect(ctx, g.pools.Work, pgx.RowToStructByPos[largeTenant], `
		SELECT tenant, sum(pending)::bigint, `+LimitSQL("tenant", "$1")+`, (array_agg(endpoint_id ORDER BY pending DESC))[1], max(pending)
		FROM postrider.backlogs, LATERAL (SELECT tenant FROM postrider.endpoints WHERE id = endpoint_id OFFSET 0) AS endpoint
		WHERE (SELECT sum(pending) FROM postrider.backlogs) > least($1::bigint, $2::bigint, (SELECT min(max_backlog) FROM postrider.tenants))
		GROUP BY tenant HAVING sum(pending) > least(`+LimitSQL("tenant", "$1")+`, $2::bigint)`, g.limits.Tenant, much)
	if err != nil {
		return fmt.Errorf("find tenants with large backlogs: %w", err)
	}
	for _, tenant := range large {
		next.large[tenant.Tenant] = tenant
	}
	g.reading.Store(&next)
	return nil
}
