package node_test

import (
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestAFailureOfTheDatabaseIsNamedAndLoggedOnce(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, kit.OnDatabase(kit.Database(t)+"&statement_timeout=1000"), func(c *node.Config) { c.Roles.Worker = false })
	app.Exec(`CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
		IF NEW.type = 'slow' THEN PERFORM pg_sleep(60); END IF;
		RAISE USING ERRCODE = NEW.type;
	END $$`)
	app.Exec(`CREATE TRIGGER fail BEFORE INSERT ON postrider.events FOR EACH ROW EXECUTE FUNCTION fail()`)
	causes := map[string]string{
		"disk_full": "disk is full", "out_of_memory": "out of memory", "too_many_connections": "too many connections",
		"read_only_sql_transaction": "read-only", "slow": "statement_timeout",
	}
	for failure, want := range causes {
		for range 2 {
			event := kit.Object{"tenant": "acme", "type": failure, "idempotency_key": "k", "payload": 1}
			if detail := app.Expect(http.StatusServiceUnavailable, "POST", "/v1/events", event).Text("detail"); !strings.Contains(detail, want) {
				t.Errorf("%s is reported as %q, want %q", failure, detail, want)
			}
		}
	}
	kit.Equal(t, "lines logged", len(app.LogLines("requests are failing")), len(causes))

	// A publish would try again until its time limit, so an endpoint meets the lock.
	app.Exec(`CREATE FUNCTION locked() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE lock_not_available; END'`)
	app.Exec(`CREATE TRIGGER locked BEFORE INSERT ON postrider.endpoints FOR EACH ROW EXECUTE FUNCTION locked()`)
	endpoint := kit.Object{"tenant": "acme", "url": "http://127.0.0.1:1/"}
	if detail := app.Expect(http.StatusServiceUnavailable, "POST", "/v1/endpoints", endpoint).Text("detail"); !strings.Contains(detail, "held a lock") {
		t.Errorf("a lock is reported as %q", detail)
	}
}

func TestANodeStopsWorkingWhenTheSchemaMovesPastIt(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	app.Exec(`INSERT INTO postrider.compatible_migrations VALUES (999)`)
	app.Exec(`INSERT INTO postrider.migrations (version_id, is_applied) VALUES (998, true), (999, true)`)
	kit.Eventually(t, "the node to fail", func() bool { return len(app.Node.Failed()) > 0 })
	const want = "schema version 998, which is newer"
	for _, said := range []string{
		(<-app.Node.Failed()).Error(),
		app.Expect(http.StatusServiceUnavailable, "GET", "/readyz", nil).Text("detail"),
		app.Expect(http.StatusServiceUnavailable, "POST", "/v1/events", kit.Object{}).Text("detail"),
	} {
		if !strings.Contains(said, want) {
			t.Errorf("the node said %q, want %q", said, want)
		}
	}
	kit.Eventually(t, "the worker to give up its lease", func() bool { return app.Count(`SELECT count(*) FROM postrider.nodes`) == 0 })
}
