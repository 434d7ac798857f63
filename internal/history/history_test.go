package history_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/ids"
)

func TestMain(m *testing.M) { kit.Main(m) }

// filled has 1,000 events with a delivery each, far more than a glance at pages
// of two. Every 150th is special, and so are the oldest and the newest five.
func filled(t *testing.T) (*history.Reader, *pgxpool.Pool) {
	t.Helper()
	pool := kit.Connect(t, kit.Database(t))
	_, err := pool.Exec(t.Context(), `
		INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id,
			tags, payload_sha256, payload)
		SELECT lpad(to_hex(n), 32, '0')::uuid, now(), 1, 2, CASE n % 4 WHEN 0 THEN 'globex' ELSE 'acme' END,
			CASE WHEN special THEN 'special' ELSE 'plain' END, 'key-' || n, 'trace-' || n,
			CASE WHEN special THEN '{special}'::text[] END, int4send(n % 150), '{}'
		FROM generate_series(1, 1000) AS n, LATERAL (SELECT n % 150 = 0 OR n <= 5 OR n > 995 AS special) AS marked;

		INSERT INTO postrider.deliveries (id, event_id, endpoint_id, created_at, status_since, payload_size, priority, tenant, type, status)
		SELECT id, id, md5(tenant)::uuid, now(), now(), 2, 2, tenant, type, CASE type WHEN 'special' THEN 'dead' ELSE 'delivered' END
		FROM postrider.events`)
	kit.Must(t, err)
	return history.New(pool), pool
}

func TestPagesHoldEveryMatchHoweverSparse(t *testing.T) {
	t.Parallel()
	reader, pool := filled(t)
	var acme ids.Endpoint
	kit.Must(t, pool.QueryRow(t.Context(), `SELECT md5('acme')::uuid`).Scan(&acme))
	for condition, c := range map[string]struct {
		reach  access.Reach
		filter history.DeliveryFilter
	}{
		"status = 'dead'":                            {access.Everyone(), history.DeliveryFilter{Status: "dead"}},
		"type = 'special' AND tenant = 'acme'":       {access.Everyone(), history.DeliveryFilter{Type: "spec*", Endpoint: acme.String()}},
		"status = 'dead' AND tenant = 'globex'":      {access.Only("globex"), history.DeliveryFilter{Status: "dead,skipped"}},
		"status = 'delivered' AND tenant = 'globex'": {access.Everyone(), history.DeliveryFilter{Status: "delivered", Tenant: "globex"}},
		"false /* another tenant's endpoint */":      {access.Only("globex"), history.DeliveryFilter{Status: "dead", Endpoint: acme.String()}},
		"false /* reaches nothing */":                {access.Reach{}, history.DeliveryFilter{Status: "dead"}},
	} {
		want, err := db.Collect(t.Context(), pool, pgx.RowTo[ids.Delivery], `SELECT id FROM postrider.deliveries WHERE `+condition+` ORDER BY id DESC`)
		kit.Must(t, err)
		got := []ids.Delivery{}
		for request := page.First(2); ; {
			list, err := reader.Deliveries(t.Context(), c.reach, c.filter, request)
			kit.Must(t, err)
			got = append(got, db.Column(list.Data, func(d history.Delivery) ids.Delivery { return d.ID })...)
			if list.NextCursor == nil {
				break
			}
			request, err = page.Parse("2", *list.NextCursor)
			kit.Must(t, err)
		}
		kit.Equal(t, condition, got, want)
	}
}

func TestNamesAndTwinsAreFoundFarBack(t *testing.T) {
	t.Parallel()
	reader, _ := filled(t)
	keys := func(events []history.Event, err error) []string {
		kit.Must(t, err)
		return db.Column(events, func(e history.Event) string { return e.IdempotencyKey })
	}
	byName := func(reach access.Reach, names ...string) ([]history.Event, error) {
		found, err := reader.Find(t.Context(), reach, history.Search{Names: names}, "", 3)
		return db.Column(found.Hits, func(hit history.Hit) history.Event { return hit.Event }), err
	}
	kit.Equal(t, "by tag", keys(byName(access.Only("globex"), "special")), []string{"key-1000", "key-996", "key-900"})
	named, err := byName(access.Everyone(), "key-7", "trace-450")
	kit.Equal(t, "by key and correlation id", keys(named, err), []string{"key-450", "key-7"})
	kit.Equal(t, "twins in the tenant", keys(reader.Twins(t.Context(), access.Everyone(), named[0])), []string{"key-150", "key-750"})
}

func TestActivityFillsEveryStep(t *testing.T) {
	t.Parallel()
	tx, err := kit.Connect(t, kit.Database(t)).Begin(t.Context()) // holds now() still
	kit.Must(t, err)
	defer func() { _ = tx.Rollback(t.Context()) }()
	_, err = tx.Exec(t.Context(), `
		INSERT INTO postrider.activity
		SELECT date_bin('1 hour', now(), '2000-01-01Z') - ago * interval '1 minute', 1, delivered, 0, 0
		FROM (VALUES (121, 1), (120, 2), (61, 4), (0, 8)) AS minutes (ago, delivered)`)
	kit.Must(t, err)
	steps, err := history.New(tx).Activity(t.Context(), time.Hour, 3)
	kit.Must(t, err)
	kit.Equal(t, "delivered", db.Column(steps, func(a history.Activity) int64 { return a.Delivered }), []int64{6, 0, 8})
}
