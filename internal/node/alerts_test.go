package node_test

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/observe/alerts"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue/backlog"
	kit "example.com/postrider/internal/test/testkit"
)

const publicURL = "https://webhooks.example.com"

var smallBacklog = backlog.Limits{Tenant: 10, Total: 15}

// watched starts a node with a listener for its alerts.
func watched(t *testing.T, status int) (*kit.App, *kit.Receiver) {
	app := kit.Start(t, func(c *node.Config) { c.PublicURL, c.Backlog = publicURL, smallBacklog })
	listener := kit.NewReceiver(t, kit.Statuses(status))
	app.Endpoint("_system", listener.URL, nil)
	return app, listener
}

// check looks as two further nodes would, at once.
func check(app *kit.App) {
	var nodes sync.WaitGroup
	for range 2 {
		nodes.Go(func() {
			if err := (alerts.Watcher{Pool: app.DB, PublicURL: publicURL, Limits: smallBacklog}).Check(app.T.Context()); err != nil {
				app.T.Error(err)
			}
		})
	}
	nodes.Wait()
}

// raised returns the alerts of a type, oldest first, wherever they are on their way.
func raised(app *kit.App, eventType string) []kit.Object {
	app.T.Helper()
	check(app)
	payloads, err := db.Collect(app.T.Context(), app.DB, pgx.RowTo[[]byte], `
		(SELECT payload FROM postrider.events WHERE type = $1 ORDER BY id)
		UNION ALL
		(SELECT payload FROM postrider.outbox WHERE type = $1 AND idempotency_key NOT IN (SELECT idempotency_key FROM postrider.events) ORDER BY id)`, eventType)
	kit.Must(app.T, err)
	return db.Column(payloads, func(payload []byte) (alert kit.Object) {
		kit.Must(app.T, json.Unmarshal(payload, &alert))
		return alert
	})
}

// awaitAlert waits for the nth alert of a type, and makes sure that looking again adds none.
func awaitAlert(app *kit.App, eventType string, n int) kit.Object {
	app.T.Helper()
	kit.Eventually(app.T, eventType, func() bool { return len(raised(app, eventType)) >= n })
	all := raised(app, eventType)
	kit.Equal(app.T, "alerts of type "+eventType, len(all), n)
	alert := all[n-1]
	if link := alert.Text("link"); alert.Text("type") != eventType || !strings.HasPrefix(link, publicURL+"/") || !strings.HasSuffix(alert.Text("text"), link) {
		app.T.Errorf("%v lacks its type, its link or its text", alert)
	}
	return alert
}

func TestAnAlertArrivesWithUsersTextKeptAsText(t *testing.T) {
	t.Parallel()
	app, listener := watched(t, 200)
	kit.Start(t, kit.OnDatabase(app.DatabaseURL), func(c *node.Config) { c.PublicURL = publicURL })
	const tenant = "<!channel> & `*co*`"
	endpoint := subscribe(app, tenant, nil, 410)
	app.Publish(tenant, "a", "1")

	var alert kit.Object
	kit.Eventually(t, "the nodes to alert by themselves", func() bool {
		for _, arrival := range listener.Arrivals() {
			if arrival.Header.Get("X-Event-Type") == "endpoint.disabled" {
				kit.Must(t, json.Unmarshal(arrival.Body, &alert))
			}
		}
		return alert != nil
	})
	kit.Equal(t, "fields", []string{alert.Text("endpoint_id"), alert.Text("tenant"), alert.Text("disabled_reason"), alert.Text("link")},
		[]string{endpoint, tenant, "gone", publicURL + "/endpoints/" + endpoint})
	if text := alert.Text("text"); !strings.Contains(text, "`&lt;!channel&gt; &amp; '*co*'` was disabled because it answered 410") {
		t.Errorf("text = %s", text)
	}
	awaitAlert(app, "endpoint.disabled", 1)

	app.Edit(endpoint, kit.Object{"state": "active"})
	kit.Eventually(t, "the change to be seen", func() bool {
		check(app)
		return rows(app, "alerts WHERE kind = 'endpoint.disabled'") == 0
	})
	app.Edit(endpoint, kit.Object{"state": "disabled"})
	kit.Equal(t, "reason", awaitAlert(app, "endpoint.disabled", 2).Text("disabled_reason"), "manual")

	pulled := app.Expect(201, "POST", "/v1/endpoints", kit.Object{"tenant": "laptop", "pull": true, "state": "disabled"}).Text("id")
	if text := awaitAlert(app, "endpoint.disabled", 3).Text("text"); !strings.Contains(text, "The endpoint `"+pulled+"` of `laptop`") {
		t.Errorf("the text for an endpoint with no URL = %s", text)
	}
}

func TestAnEndpointFailsAndOnlyASuccessRecoversIt(t *testing.T) {
	t.Parallel()
	app, _ := watched(t, 200)
	receiver := kit.NewReceiver(t, kit.Statuses(500))
	endpoint := app.Endpoint("acme", receiver.URL, kit.Object{"retry": kit.Object{"initial_delay": "10ms", "max_delay": "20ms", "max_attempts": 100}}).Text("id")
	for range 5 {
		app.Publish("acme", "a", "1")
	}
	failing := awaitAlert(app, "endpoint.failing", 1)
	kit.Equal(t, "endpoint and cause", []string{failing.Text("endpoint_id"), failing.Text("cause")}, []string{endpoint, "http_500"})

	app.Edit(endpoint, kit.Object{"state": "paused", "url": receiver.URL + "/elsewhere"})
	awaitRows(app, 0, "lanes WHERE state <> 'asleep'")
	kit.Equal(t, "recoveries after a mere edit", len(raised(app, "endpoint.recovered")), 0)

	receiver.Handle(kit.Statuses(200))
	app.Edit(endpoint, kit.Object{"state": "active"})
	kit.Equal(t, "failing since", awaitAlert(app, "endpoint.recovered", 1).Text("failing_since"), failing.Text("failing_since"))
	awaitAlert(app, "endpoint.failing", 1)
}

func TestAPauseIsNoTimeOfFailure(t *testing.T) {
	t.Parallel()
	app, _ := watched(t, 200)
	subscribe(app, "acme", kit.Object{"retry": kit.Object{"initial_delay": "1h"}}, 500)
	app.AwaitAttempts(app.Publish("acme", "a", "1"), 1)
	pause := app.Expect(201, "POST", "/v1/pauses", kit.Object{}).Text("id")
	awaitRows(app, 0, "lanes WHERE state <> 'asleep'")
	app.Exec(`UPDATE postrider.pauses SET created_at = now() - interval '59 minutes'`)
	app.Exec(`UPDATE postrider.lanes SET failing_since = now() - interval '1 hour' WHERE failing_since IS NOT NULL`)
	kit.Equal(t, "alerts during the pause", len(raised(app, "endpoint.failing")), 0)

	app.Expect(204, "DELETE", "/v1/pauses/"+pause, nil)
	kit.Equal(t, "alerts after it", len(raised(app, "endpoint.failing")), 0)
	app.Exec(`UPDATE postrider.pauses SET created_at = now() - interval '50 minutes'`)
	awaitAlert(app, "endpoint.failing", 1)
}

func TestDeadLettersComeAsADigestAndNeverAboutAlerts(t *testing.T) {
	t.Parallel()
	app, _ := watched(t, 400)
	app.Exec(`INSERT INTO postrider.alerts VALUES ('dead_letters.added', '', now() + interval '1 hour')`) // no digest until all are in
	rejecting := subscribe(app, "acme", nil, 400)
	subscribe(app, "beta", nil, 409)
	var events []any
	for range 3 {
		events = append(events, app.Publish("acme", "a", "1"))
	}
	app.Publish("beta", "a", "1")
	awaitRows(app, 4, "attempts")

	app.Exec(`UPDATE postrider.endpoints SET created_at = created_at - interval '1 day'`)
	report := awaitAlert(app, "dead_letters.report", 1)
	kit.Equal(t, "the report's counts", []int{report.Int("dead"), report.Int("suspects")}, []int{3, 1})
	awaitRows(app, 1, "deliveries WHERE tenant = '_system' AND status = 'dead'")

	app.Exec(`UPDATE postrider.deliveries SET status_since = status_since - interval '1 minute'`)
	app.Exec(`DELETE FROM postrider.alerts WHERE kind = 'dead_letters.added'`)
	digest := awaitAlert(app, "dead_letters.added", 1)
	kit.Equal(t, "the digest's counts", []int{digest.Int("dead"), digest.Int("suspects"), len(digest.List("endpoints"))}, []int{3, 1, 2})
	worst := digest.List("endpoints")[0]
	kit.Equal(t, "the worst endpoint", worst.Text("endpoint_id"), rejecting)
	kit.Equal(t, "its events", worst["event_ids"], any(events))

	// Since that digest, only the digest itself has died.
	awaitRows(app, 2, "deliveries WHERE tenant = '_system' AND status = 'dead'")
	app.Exec(`UPDATE postrider.deliveries SET status_since = status_since - interval '2 minutes'`)
	app.Exec(`UPDATE postrider.alerts SET since = since - interval '2 minutes' WHERE kind = 'dead_letters.added'`)
	system := app.Get("/v1/endpoints?tenant=_system").List("data")[0].Text("id")
	app.Edit(system, kit.Object{"state": "disabled"})
	awaitAlert(app, "dead_letters.added", 1)
	kit.Equal(t, "alerts about the listener", len(raised(app, "endpoint.disabled")), 0)
}

func TestASpikeIsOneAlertUntilItHasPassed(t *testing.T) {
	t.Parallel()
	app, _ := watched(t, 200)
	retried := func(n int) {
		app.Exec(`INSERT INTO postrider.activity VALUES ((SELECT created_at FROM postrider.endpoints), 0, 100, $1, 0)
			ON CONFLICT (minute, writer) DO UPDATE SET retried = $1`, n)
	}
	retried(99)
	kit.Equal(t, "alerts below the line", len(raised(app, "retries.spiking")), 0)
	retried(150)
	alert := awaitAlert(app, "retries.spiking", 1)
	kit.Equal(t, "retries and attempts", []int{alert.Int("retries"), alert.Int("attempts")}, []int{150, 250})
	for _, hovering := range []int{90, 150} {
		retried(hovering)
		awaitAlert(app, "retries.spiking", 1)
	}
	retried(10)
	kit.Eventually(t, "the calm to be seen", func() bool {
		check(app)
		return rows(app, "alerts WHERE kind = 'retries.spiking'") == 0
	})
	retried(150)
	awaitAlert(app, "retries.spiking", 2)
}

func TestABacklogAlertGetsOutWhilePublishingIsRefused(t *testing.T) {
	t.Parallel()
	app, listener := watched(t, 200)
	fill := func(tenant string, n int) (endpoint string) {
		endpoint = subscribe(app, tenant, kit.Object{"retry": kit.Object{"initial_delay": "1h"}}, 500)
		for range n {
			app.Publish(tenant, "a", "1")
		}
		return endpoint
	}
	endpoint := fill("a&b", 8)
	alert := awaitAlert(app, "backlog.near_limit", 1)
	kit.Equal(t, "whose", []string{alert.Text("tenant"), alert.Text("endpoint_id")}, []string{"a&b", endpoint})
	kit.Equal(t, "level", []int{alert.Int("pending"), alert.Int("limit")}, []int{8, 10})

	// The total is far over its limit, and the node knows, before any check may see it.
	lock, err := app.DB.Begin(t.Context())
	kit.Must(t, err)
	defer func() { _ = lock.Rollback(t.Context()) }()
	_, err = lock.Exec(t.Context(), `SELECT pg_advisory_xact_lock(hashtext('postrider.alerts'))`)
	kit.Must(t, err)
	app.Exec(`UPDATE postrider.backlogs SET pending = 100 WHERE endpoint_id = (SELECT id FROM postrider.endpoints WHERE tenant = 'a&b')`)
	fill("second", 6) // as the first counts only up to its own limit
	kit.Eventually(t, "publishing to be refused", func() bool {
		app.Exec(`DELETE FROM postrider.events WHERE tenant = 'other'`)
		return app.Do("POST", "/v1/events", `{"tenant":"other","type":"a","payload":1}`, "Idempotency-Key", "k").Status == 429
	})
	kit.Must(t, lock.Rollback(t.Context()))
	kit.Equal(t, "the total's limit", awaitAlert(app, "backlog.near_limit", 2).Int("limit"), 15)
	listener.Await(2)
}
