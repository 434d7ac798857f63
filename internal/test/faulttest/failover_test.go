package faulttest

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/dev/localpg"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

// startPair returns a primary and its streaming standby.
func startPair(t *testing.T) (primary, standby *localpg.Server) {
	testkit.PostgresProgram(t, "pg_basebackup")
	primary = startPostgres(t)
	standby, err := primary.StartStandby(t.Context(), localpg.Options{Dir: openDir(t), Settings: []string{"max_connections=200", "wal_retrieve_retry_interval=100ms"}})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, standby.Crash()) })
	return primary, standby
}

// startSynchronousPair returns a pair that loses no commit in a failover.
func startSynchronousPair(t *testing.T) (primary, standby *localpg.Server) {
	primary, standby = startPair(t)
	execute(t, primary.URL("postgres"), `ALTER SYSTEM SET synchronous_standby_names = '*'`, `SELECT pg_reload_conf()`)
	awaitTrue(t, primary.URL("postgres"), "synchronous replication", `SELECT sync_state = 'sync' FROM pg_stat_replication`)
	return primary, standby
}

func bothHosts(t *testing.T, primary, standby *localpg.Server) string {
	return withHost(t, primary.URL("postgres"), hostOf(t, primary.URL("postgres"))+","+hostOf(t, standby.URL("postgres")))
}

// execute runs each statement on a connection that it opens and closes.
func execute(t *testing.T, databaseURL string, statements ...string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	testkit.Must(t, err)
	defer conn.Close(t.Context())
	for _, statement := range statements {
		_, err := conn.Exec(t.Context(), statement)
		testkit.Must(t, err)
	}
}

func awaitTrue(t *testing.T, databaseURL, what, query string) {
	t.Helper()
	pool := testkit.Connect(t, databaseURL)
	testkit.Eventually(t, what, func() (holds bool) {
		return pool.QueryRow(t.Context(), query).Scan(&holds) == nil && holds
	})
}

func awaitReadiness(app *testkit.App, status int, says string) {
	testkit.Eventually(app.T, fmt.Sprintf("/readyz to answer %d %q", status, says), func() bool {
		answer := app.Do("GET", "/readyz", nil)
		return answer.Status == status && strings.Contains(string(answer.Body), says)
	})
}

// awaitHealed waits until the node sends again, and listens on the primary for nudges and for jobs.
func awaitHealed(t *testing.T, app *testkit.App, primaryURL string) {
	awaitReadiness(app, http.StatusOK, "ready")
	receiver := testkit.NewReceiver(t, testkit.Statuses(200))
	testkit.Eventually(t, "an endpoint to be made", func() bool {
		return app.Do("POST", "/v1/endpoints", testkit.Object{"tenant": "after", "url": receiver.URL}).Status == http.StatusCreated
	})
	testkit.Eventually(t, "an event to be accepted", func() bool { return tryPublish(app, "after", 0) })
	receiver.Await(1)
	awaitTrue(t, primaryURL, "both listeners", `SELECT count(*) >= 2 FROM pg_stat_activity
		WHERE application_name = 'postrider' AND backend_start < now() - interval '50 milliseconds' AND (query ILIKE 'listen%' OR query = '-- ping' OR query = 'COMMIT')`)
}

func tryPublish(app *testkit.App, tenant string, n int) bool {
	event := testkit.Object{"tenant": tenant, "type": "a.b", "idempotency_key": fmt.Sprint(n), "payload": n}
	return app.Do("POST", "/v1/events", event).Status < 300
}

func TestAStandbyIsPromotedUnderLoadAndNothingIsLost(t *testing.T) {
	t.Parallel()
	primary, standby := startSynchronousPair(t)
	address := newMovingAddress(t, primary.URL("postgres"))
	app, receiver := testkit.Start(t, testkit.OnDatabase(address.URL)), testkit.NewReceiver(t, testkit.Statuses(200))
	app.Endpoint("acme", receiver.URL, nil)

	var accepted []string
	var load sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer load.Wait()
	defer stop()
	load.Go(func() {
		for n := 0; ctx.Err() == nil; n++ {
			if tryPublish(app, "acme", n) {
				accepted = append(accepted, fmt.Sprint(n))
			}
			time.Sleep(2 * time.Millisecond)
		}
	})
	receiver.Await(50)
	address.pointAt(t, standby.URL("postgres"))
	testkit.Must(t, primary.Crash())
	awaitReadiness(app, http.StatusServiceUnavailable, "read-only")
	execute(t, standby.URL("postgres"), `SELECT pg_promote()`)
	awaitHealed(t, app, standby.URL("postgres"))
	stop()
	load.Wait()

	testkit.Eventually(t, "every accepted event to arrive", func() bool {
		arrived := map[string]bool{}
		for _, arrival := range receiver.Arrivals() {
			arrived[string(arrival.Body)] = true
		}
		for _, payload := range accepted {
			if !arrived[payload] {
				return false
			}
		}
		return true
	})
}

func TestAnAddressPointsAtAStandbyForAWhile(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"direct", "behind PgBouncer"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			primary, standby := startPair(t)
			address := newMovingAddress(t, primary.URL("postgres"))
			app := testkit.Start(t, func(config *node.Config) {
				if config.Database.URL = address.URL; way != "direct" {
					config.Database.URL, config.Database.DirectURL = startPgBouncer(t, address.URL, 6), address.URL
				}
			})
			address.pointAt(t, standby.URL("postgres"))
			execute(t, primary.URL("postgres"),
				`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`)
			awaitReadiness(app, http.StatusServiceUnavailable, "read-only")
			testkit.Equal(t, "an event is accepted", tryPublish(app, "acme", 1), false)

			address.pointAt(t, primary.URL("postgres"))
			awaitHealed(t, app, primary.URL("postgres"))
			awaitTrue(t, standby.URL("postgres"), "the standby to be left",
				`SELECT count(*) = 0 FROM pg_stat_activity WHERE application_name = 'postrider'`)
		})
	}
}

func TestThePrimaryOfAListOfHostsRestarts(t *testing.T) {
	t.Parallel()
	primary, standby := startPair(t)
	app := testkit.Start(t, testkit.OnDatabase(bothHosts(t, primary, standby)))
	testkit.Must(t, primary.Stop())
	awaitReadiness(app, http.StatusServiceUnavailable, "read-only")
	testkit.Must(t, primary.Restart(t.Context()))
	awaitHealed(t, app, primary.URL("postgres"))
}

func TestANodeIsNotReadyWhileItsDatabaseIsSetToReadOnly(t *testing.T) {
	t.Parallel()
	database := startPostgres(t).URL("postgres")
	app := testkit.Start(t, testkit.OnDatabase(database), func(config *node.Config) { config.Roles.Worker = false })
	execute(t, database, `ALTER SYSTEM SET default_transaction_read_only = on`, `SELECT pg_reload_conf()`)
	awaitReadiness(app, http.StatusServiceUnavailable, "read-only")
	execute(t, database, `ALTER SYSTEM RESET default_transaction_read_only`, `SELECT pg_reload_conf()`)
	awaitReadiness(app, http.StatusOK, "ready")
}
