package node_test

import (
	"testing"
	"time"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/retention"
	kit "example.com/postrider/internal/test/testkit"
)

// clean runs the cleaner until the events of this moment are of age, under a policy of nanoseconds.
func clean(app *kit.App, cleaner *retention.Cleaner) {
	app.T.Helper()
	kit.Eventually(app.T, "the youngest event to come of age", func() bool {
		return rows(app, "events WHERE created_at > now() - interval '2 milliseconds'") == 0
	})
	for range 2 { // the front, then the lap
		kit.Must(app.T, cleaner.Run(app.T.Context()))
	}
}

func TestANodeRemovesHistoryAndFreesTheKey(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Retention.History = time.Second })
	subscribe(app, "acme", nil, 200)
	publish := func(payload int) kit.Object {
		return app.Expect(202, "POST", "/v1/events", kit.Object{"tenant": "acme", "type": "a", "payload": payload}, "Idempotency-Key", "once")
	}
	event := publish(1).Text("id")
	kit.Eventually(t, "the event to go", func() bool { return app.Do("GET", "/v1/events/"+event, nil).Status == 404 })
	kit.Equal(t, "deliveries and attempts", rows(app, "deliveries")+rows(app, "attempts"), 0)
	kit.Equal(t, "duplicate", publish(2)["duplicate"], any(false))
}

func TestRetentionSparesWhatIsNotDealtWith(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	subscribe(app, "delivered", nil, 200)
	subscribe(app, "discarded", nil, 400)
	subscribe(app, "dead", nil, 400)
	subscribe(app, "suspect", nil, 409)
	disabled := subscribe(app, "skipped", kit.Object{"state": "disabled"}, 200)
	paused := subscribe(app, "pending", kit.Object{"state": "paused"}, 200)
	events := map[string]string{}
	for _, tenant := range []string{"delivered", "discarded", "dead", "suspect", "skipped", "pending", "nobody"} {
		events[tenant] = app.Publish(tenant, "a", "1")
	}
	app.Edit(disabled, kit.Object{"state": "active"}) // or it would count as abandoned
	awaitRows(app, 4, "attempts JOIN postrider.deliveries ON id = delivery_id AND tenant <> '_system'")
	kit.Equal(t, "discard", app.Do("POST", "/v1/deliveries/"+app.Delivery(events["discarded"]).Text("id")+"/discard", nil).Status, 200)
	left := func(table string) (tenants string) {
		kit.Must(t, app.DB.QueryRow(t.Context(),
			`SELECT coalesce(string_agg(tenant, ' ' ORDER BY tenant), '') FROM postrider.`+table+` WHERE tenant <> '_system'`).Scan(&tenants))
		return tenants
	}

	clean(app, retention.NewCleaner(app.DB, retention.Policy{}))
	kit.Equal(t, "kept for ever", left("events"), "dead delivered discarded nobody pending skipped suspect")

	cleaner := retention.NewCleaner(app.DB, retention.Policy{History: 1})
	clean(app, cleaner)
	kit.Equal(t, "events", left("events"), "dead pending skipped suspect")
	kit.Equal(t, "deliveries", left("deliveries"), "dead pending skipped suspect")
	kit.Equal(t, "attempts", rows(app, "attempts"), 2)

	clean(app, retention.NewCleaner(app.DB, retention.Policy{Dead: 1}))
	kit.Equal(t, "deliveries past DEAD_RETENTION", left("deliveries"), "pending")
	kit.Equal(t, "their events, which are history", left("events"), "dead pending skipped suspect")
	kit.Equal(t, "their attempts", rows(app, "attempts"), 0)

	app.Edit(paused, kit.Object{"state": "active"})
	app.Await(events["pending"], "delivered")
	clean(app, cleaner)
	kit.Equal(t, "events that the front had to leave", left("events"), "")
}

func TestAnExpiredDeliveryIsNotMissing(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	served := subscribe(app, "acme", nil, 200)
	subscribe(app, "acme", nil, 400)
	event := app.Publish("acme", "a", "1")
	awaitRows(app, 2, "attempts")
	clean(app, retention.NewCleaner(app.DB, retention.Policy{History: 1}))

	kit.Equal(t, "the delivery left", app.Delivery(event).Text("status"), "dead")
	kit.Equal(t, "why the other is gone", app.Get("/v1/events/" + event).List("passed_over")[0].Text("reason"), "expired")
	owed := func(endpoint string) int {
		return app.Expect(200, "POST", "/v1/endpoints/"+endpoint+"/recover", kit.Object{"since": "2020-01-01T00:00:00Z", "missing": true, "dry_run": true}).Int("total")
	}
	kit.Equal(t, "owed to the endpoint that was served", owed(served), 0)
	kit.Equal(t, "owed to a new endpoint", owed(subscribe(app, "acme", nil, 200)), 1)
}

func TestRetentionLeavesADeliveryThatIsBeingResent(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	endpoint := subscribe(app, "acme", nil, 200)
	event := app.Publish("acme", "a", "1")
	app.Await(event, "delivered")
	app.Edit(endpoint, kit.Object{"state": "paused"})
	cleaner := retention.NewCleaner(app.DB, retention.Policy{History: 1})

	resend, err := app.DB.Begin(t.Context())
	kit.Must(t, err)
	defer func() { _ = resend.Rollback(t.Context()) }()
	_, err = resend.Exec(t.Context(), `UPDATE postrider.deliveries SET status = 'pending', next_attempt_at = now()`)
	kit.Must(t, err)
	clean(app, cleaner) // would hang if it waited for the lock
	kit.Must(t, resend.Commit(t.Context()))
	clean(app, cleaner)

	app.Edit(endpoint, kit.Object{"state": "active"})
	kit.Equal(t, "attempts", len(app.AwaitAttempts(event, 2).List("attempts")), 2)
}
