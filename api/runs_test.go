package api_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/pg/db"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/ids"
)

// seed gives an endpoint new events, each with a delivery in the status, far
// quicker than publishing would. It returns the events, oldest first.
func seed(app *kit.App, endpoint, status string, count int) []string {
	app.T.Helper()
	var id ids.Endpoint
	kit.Must(app.T, id.UnmarshalText([]byte(endpoint)))
	events, deliveries := make([]ids.Event, count), make([]ids.Delivery, count)
	for i := range events {
		events[i], deliveries[i] = ids.New[ids.Event](), ids.New[ids.Delivery]()
	}
	app.Exec(`
		WITH item AS (
			SELECT item.*, tenant FROM unnest($1::uuid[], $2::uuid[]) AS item (event, delivery), postrider.endpoints WHERE id = $3
		), stored AS (
			INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, payload_sha256, payload)
			SELECT event, now(), 1, 2, tenant, 'invoice.paid', event::text, 'seeded', sha256('{}'), '{}' FROM item
		)
		INSERT INTO postrider.deliveries (id, event_id, endpoint_id, created_at, status_since, payload_size, priority, tenant, type, status, reason, next_attempt_at)
		SELECT delivery, event, $3, now(), now(), 2, 2, tenant, 'invoice.paid', $4::text,
			CASE $4 WHEN 'dead' THEN 'rejected' WHEN 'skipped' THEN 'endpoint_disabled' END, CASE $4 WHEN 'pending' THEN now() END
		FROM item`, events, deliveries, id, status)
	return db.Column(events, ids.Event.String)
}

// awaitRun returns the run once it has the state.
func awaitRun(c *kit.Client, run kit.Object, state string) kit.Object {
	c.T.Helper()
	return awaitProgress(c, run, "be "+state, func(now kit.Object) bool { return now.Text("state") == state })
}

// awaitSent returns the run once it is done and none of its deliveries waits.
func awaitSent(c *kit.Client, run kit.Object) kit.Object {
	c.T.Helper()
	return awaitProgress(c, run, "be sent", func(now kit.Object) bool {
		return now.Text("state") == "done" && now.Object("outcomes").Int("pending") == 0
	})
}

func awaitProgress(c *kit.Client, run kit.Object, what string, holds func(kit.Object) bool) (now kit.Object) {
	c.T.Helper()
	kit.Eventually(c.T, "the run to "+what, func() bool {
		now = c.Get("/v1/resends/" + run.Text("id"))
		return holds(now)
	})
	return now
}

func eventsAt(receiver *kit.Receiver) []string {
	return db.Column(receiver.Arrivals(), func(a kit.Arrival) string { return a.Header.Get("Webhook-Id") })
}

// tookAtLeast checks a pace from below, which a slow machine cannot fail.
func tookAtLeast(t *testing.T, since time.Time, receiver *kit.Receiver, least time.Duration) {
	t.Helper()
	arrivals := receiver.Arrivals()
	if took := arrivals[len(arrivals)-1].At.Sub(since); took < least {
		t.Errorf("%d deliveries took %v, want at least %v", len(arrivals), took, least)
	}
}

func countWhere(app *kit.App, condition string) int {
	app.T.Helper()
	return app.Count(fmt.Sprintf(`SELECT count(*) FROM postrider.deliveries WHERE %s`, condition))
}

func TestARunLeavesHalfOfTheBacklogToFreshEvents(t *testing.T) {
	t.Parallel()
	app := startSending(t, func(c *node.Config) { c.Backlog.Tenant = 100 })
	receiver := kit.NewReceiver(t, kit.Statuses(204))
	id := app.Endpoint("acme", receiver.URL, kit.Object{"state": "paused"}).Text("id")
	seed(app, id, "dead", 300)

	run := app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": "acme", "status": "dead"})
	waiting := awaitProgress(app.Client, run, "wait for room", func(now kit.Object) bool { return now["waiting_since"] != nil })
	kit.Equal(t, "released", waiting.Int("processed"), 50)
	app.Publish("acme", "invoice.paid", `{}`)

	app.Edit(id, kit.Object{"state": "active"})
	kit.Equal(t, "still waiting", awaitSent(app.Client, run)["waiting_since"], nil)
	receiver.Await(301)
}

func TestATenantsOwnRunsAreLimited(t *testing.T) {
	t.Parallel()
	app := start(t)
	seed(app, app.Endpoint("acme", nowhere, nil).Text("id"), "dead", 1)
	acme := newKey(app.Client, kit.Object{"name": "acme", "scopes": []string{"admin"}, "tenant": "acme"})
	first := acme.Expect(202, "POST", "/v1/resends", kit.Object{"status": "dead"})
	app.Exec(`UPDATE postrider.runs SET total = 5000000`)

	kit.Equal(t, "the run of a repeat", acme.Expect(202, "POST", "/v1/resends", kit.Object{"status": "dead"}).Text("id"), first.Text("id"))
	another := kit.Object{"tenant": "acme", "status": "dead", "type": "invoice.paid"}
	refused(t, acme.Do("POST", "/v1/resends", another), 429, "too_many_runs", "5000000 deliveries")
	app.Expect(202, "POST", "/v1/resends", another)
}
