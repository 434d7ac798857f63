package metrics

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/turns"
)

// Every gauge reads totals or a small partial index, never the history. Even
// so, one is read again only after this many times what its last reading took.
const restFactor = 50

// gauges describe the database, so every node reports the same values.
type gauges struct {
	pool *pgxpool.Pool
	up   *prometheus.Desc
	mu   sync.Mutex
	all  []*gauge
}

type gauge struct {
	desc     *prometheus.Desc
	sql      string
	value    float64
	goodTill time.Time
}

func newGauges(pool *pgxpool.Pool) *gauges {
	g := &gauges{pool: pool, up: prometheus.NewDesc("postrider_database_up", "1 if this scrape reached a database that takes writes.", nil, nil)}
	add := func(name, help, sql string) {
		g.all = append(g.all, &gauge{desc: prometheus.NewDesc("postrider_"+name, help, nil, nil), sql: sql})
	}
	add("backlog", "Pending deliveries.", `SELECT coalesce(sum(pending), 0) FROM postrider.current_backlogs`)
	add("oldest_due_seconds", "How long the oldest due delivery has waited, among endpoints that are active and neither failing nor held back.", `
		SELECT coalesce(extract(epoch FROM now() - min(next_attempt_at)), 0)
		FROM postrider.backlogs JOIN postrider.lanes USING (endpoint_id), LATERAL (
			SELECT next_attempt_at, tenant, type, test FROM postrider.deliveries
			WHERE endpoint_id = backlogs.endpoint_id AND `+queue.InLine+` AND priority = `+fmt.Sprint(queue.Live)+`
			ORDER BY next_attempt_at LIMIT 1) AS deliveries
		WHERE next_attempt_at < now() AND failing_since IS NULL AND NOT `+queue.IsPausedSQL+`
			AND (SELECT state = 'active' AND (NOT ordered OR `+queue.HoldingLetterSQL+` IS NULL) FROM postrider.endpoints WHERE id = backlogs.endpoint_id)`)
	add("pauses", "Pauses that are in force.", `SELECT count(*) FROM postrider.pauses WHERE ended_at IS NULL`)
	add("open_breakers", "Endpoints whose circuit breaker is open.", `SELECT count(*) FROM postrider.lanes WHERE probe_at IS NOT NULL`)
	add("dead_letters", "Dead deliveries.", `SELECT count(*) FROM postrider.deliveries WHERE status = 'dead'`)
	add("suspect_deliveries", "Suspect deliveries that nobody has checked.", `SELECT count(*) FROM postrider.deliveries WHERE suspect`)
	add("outbox_events", "Events written by postrider.publish and not yet moved, up to 100,000.",
		`SELECT count(*) FROM (SELECT FROM postrider.outbox LIMIT 100000) AS waiting`)
	add("refusals", "Events from the outbox that were refused.", `SELECT count(*) FROM postrider.refusals`)
	add("workers", "Nodes that hold a worker's lease.", `SELECT count(*) FROM postrider.nodes WHERE expires_at > now()`)
	add("database_size_bytes", "The size of the database on disk.", `SELECT pg_database_size(current_database())`)
	return g
}

func (g *gauges) Describe(descs chan<- *prometheus.Desc) {
	descs <- g.up
	for _, one := range g.all {
		descs <- one.desc
	}
}

// Collect leaves the gauges out while the database is away: the node's own
// counters are needed most just then.
func (g *gauges) Collect(metrics chan<- prometheus.Metric) {
	g.mu.Lock()
	defer g.mu.Unlock()
	ctx, cancel := context.WithTimeout(turns.For(context.Background(), "metrics"), 5*time.Second)
	defer cancel()
	up := 0.0
	var readOnly bool
	if err := g.pool.QueryRow(ctx, `SELECT current_setting('transaction_read_only')::boolean`).Scan(&readOnly); err == nil && !readOnly {
		up = 1
		for _, one := range g.all {
			if one.refresh(ctx, g.pool) == nil {
				metrics <- prometheus.MustNewConstMetric(one.desc, prometheus.GaugeValue, one.value)
			}
		}
	}
	metrics <- prometheus.MustNewConstMetric(g.up, prometheus.GaugeValue, up)
}

func (g *gauge) refresh(ctx context.Context, pool *pgxpool.Pool) error {
	started := time.Now()
	if started.Before(g.goodTill) {
		return nil
	}
	err := pool.QueryRow(ctx, g.sql).Scan(&g.value)
	if took := time.Since(started); err == nil && took > 20*time.Millisecond {
		g.goodTill = time.Now().Add(restFactor * took)
	}
	return err
}
