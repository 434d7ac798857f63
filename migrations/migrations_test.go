package migrations_test

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/migrations"
)

func TestMain(m *testing.M) { kit.Main(m) }

var quiet = slog.New(slog.DiscardHandler)

func execute(t *testing.T, pool *pgxpool.Pool, sql string) {
	t.Helper()
	_, err := pool.Exec(t.Context(), sql)
	kit.Must(t, err)
}

// firstRelease returns a database with our tables as 0.1.0 made them.
func firstRelease(t *testing.T) *pgxpool.Pool {
	pool := kit.Connect(t, kit.EmptyDatabase(t))
	execute(t, pool, `CREATE SCHEMA postrider`)
	conn := stdlib.OpenDBFromPool(pool)
	defer conn.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, conn, os.DirFS("."), goose.WithTableName("postrider.migrations"))
	kit.Must(t, err)
	_, err = provider.UpTo(t.Context(), 5)
	kit.Must(t, err)
	return pool
}

func TestMigratingIsRefusedWhileAnOldWorkerRuns(t *testing.T) {
	t.Parallel()
	pool := firstRelease(t)
	execute(t, pool, `INSERT INTO postrider.nodes VALUES (gen_random_uuid(), now() + interval '10 seconds')`)
	ctx, kill := context.WithCancel(t.Context())
	var worker sync.WaitGroup
	worker.Go(func() {
		for ctx.Err() == nil {
			_, _ = pool.Exec(t.Context(), `UPDATE postrider.nodes SET expires_at = now() + interval '10 seconds'`)
			time.Sleep(20 * time.Millisecond)
		}
	})
	err := migrations.Apply(t.Context(), pool, quiet)
	kill()
	worker.Wait()
	if err == nil || !strings.Contains(err.Error(), "stop every 0.1.0 node") {
		t.Fatalf("migrating gave %v, want a refusal", err)
	}
	var version int
	kit.Must(t, pool.QueryRow(t.Context(), `SELECT max(version_id) FROM postrider.migrations`).Scan(&version))
	kit.Equal(t, "the version", version, 5)

	execute(t, pool, `UPDATE postrider.nodes SET expires_at = now() + interval '500 milliseconds'`)
	kit.Must(t, migrations.Apply(t.Context(), pool, quiet))
}

func TestALeaseThatNobodyRenewsDoesNotStopMigratingAndGrantsSurviveIt(t *testing.T) {
	t.Parallel()
	pool := firstRelease(t)
	execute(t, pool, `INSERT INTO postrider.nodes VALUES (gen_random_uuid(), now() + interval '1 year')`)
	execute(t, pool, `GRANT USAGE ON SCHEMA postrider TO pg_monitor; GRANT EXECUTE ON FUNCTION postrider.publish TO pg_monitor`)
	kit.Must(t, migrations.Apply(t.Context(), pool, quiet))
	execute(t, pool, `SET LOCAL ROLE pg_monitor; SELECT postrider.publish('acme', 'a.b', '{}', 'key')`)
}

// CREATE INDEX CONCURRENTLY waits for every older snapshot.
func TestANodeThatWaitsItsTurnDoesNotBlockAConcurrentIndex(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), kit.Database(t)
	pool := kit.Connect(t, url)
	turn, err := pool.Begin(ctx)
	kit.Must(t, err)
	_, err = turn.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('postrider.migrations'))`)
	kit.Must(t, err)
	waiter, done := kit.Connect(t, url+"&application_name=waiter"), make(chan error, 1)
	go func() { done <- migrations.Apply(ctx, waiter, quiet) }()
	kit.Eventually(t, "the node to wait", func() (waits bool) {
		kit.Must(t, pool.QueryRow(ctx, `SELECT count(*) > 0 FROM pg_stat_activity WHERE application_name = 'waiter' AND query <> ''`).Scan(&waits))
		return waits
	})
	bounded, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	_, err = pool.Exec(bounded, `CREATE INDEX CONCURRENTLY ON postrider.nodes (expires_at)`)
	kit.Must(t, turn.Rollback(ctx))
	kit.Must(t, err)
	kit.Must(t, <-done)
}
