package api_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func TestRecoverySendsAllThatIsOwedOnce(t *testing.T) {
	t.Parallel()
	app, receiver := start(t), kit.NewReceiver(t, kit.Statuses(200))
	missing := app.Publish("acme", "invoice.sent", `{}`)
	app.Publish("acme", "user.created", `{}`)
	app.Publish("globex", "invoice.paid", `{}`)
	id := app.Endpoint("acme", receiver.URL, kit.Object{"event_types": []string{"invoice.*"}}).Text("id")
	path := "/v1/endpoints/" + id + "/recover"
	pending, dead := app.Publish("acme", "invoice.paid", `{}`), seed(app, id, "dead", 1)[0]
	seed(app, id, "delivered", 1)
	seed(app, id, "discarded", 1)
	app.Edit(id, kit.Object{"state": "disabled"})
	skipped := app.Publish("acme", "invoice.paid", `{}`)

	refused(t, app.Do("POST", path, kit.Object{"missing": true}), 400, "missing_field", "since")
	refused(t, app.Do("POST", path, kit.Object{"tenant": "globex"}), 422, "invalid_value", "tenant")
	owed := func(changes kit.Object) kit.Object {
		return with(kit.Object{"since": "2020-01-01", "missing": true}, changes)
	}
	for _, c := range []struct {
		changes kit.Object
		total   int
	}{
		{kit.Object{}, 4}, {kit.Object{"missing": nil}, 3}, {kit.Object{"since": "2200-01-01"}, 0}, {kit.Object{"until": "2021-01-01"}, 0},
		{kit.Object{"status": "dead"}, 2}, {kit.Object{"type": "invoice.paid"}, 3}, {kit.Object{"event": missing}, 1},
	} {
		if total := app.Expect(200, "POST", path, with(owed(c.changes), kit.Object{"dry_run": true})).Int("total"); total != c.total {
			t.Errorf("with %v the total is %d, want %d", c.changes, total, c.total)
		}
	}
	kit.Equal(t, "after dry runs", app.Get("/v1/endpoints/"+id).Text("state"), "disabled")

	run := app.Expect(202, "POST", path, owed(kit.Object{"idempotency_key": "first"}))
	has(t, "matched", run.Object("matched"), kit.Object{"pending": 1.0, "dead": 1.0, "skipped": 1.0, "missing": 1.0})
	kit.Equal(t, "enabled", app.Get("/v1/endpoints/"+id).Text("state"), "active")
	kit.Equal(t, "a second click", app.Expect(202, "POST", path, owed(nil)).Text("id"), run.Text("id"))
	overlapping := app.Expect(202, "POST", path, owed(kit.Object{"since": "2021-01-01"}))

	// Paused, so that both runs are through before anything is sent.
	app.Edit(id, kit.Object{"state": "paused"})
	startSending(t, kit.OnDatabase(app.DatabaseURL))
	awaitRun(app.Client, run, "done")
	awaitRun(app.Client, overlapping, "done")
	kit.Equal(t, "resent by both", countWhere(app, "generation > 1"), 0)
	app.Edit(id, kit.Object{"state": "active"})
	want := []string{missing, pending, dead, skipped}
	for _, event := range want {
		app.Await(event, "delivered")
	}
	kit.Equal(t, "arrivals", slices.Sorted(slices.Values(eventsAt(receiver))), want)
	kit.Equal(t, "the missing event's count", app.Get("/v1/events/"+missing).Int("delivery_count"), 1)
	has(t, "once more", app.Expect(202, "POST", path, owed(nil)), kit.Object{"total": 0.0, "state": "done"})

	app.Edit(id, kit.Object{"state": "disabled"})
	kit.Equal(t, "a late repeat", app.Expect(202, "POST", path, owed(kit.Object{"idempotency_key": "first"})).Text("id"), run.Text("id"))
	kit.Equal(t, "after a late repeat", app.Get("/v1/endpoints/"+id).Text("state"), "disabled")
}

func TestRecoveryClearsAHoldAndPacesWhatWaitedBehindIt(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	receiver := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	id := app.Endpoint("acme", receiver.URL, nil).Text("id")
	health := func() kit.Object { return app.Get("/v1/endpoints/" + id).Object("health") }
	app.AwaitAttempts(app.Publish("acme", "invoice.paid", `{}`), 1)
	kit.Eventually(t, "the hold", func() bool { return health()["held_until"] != nil })
	seed(app, id, "pending", 30)

	receiver.Handle(kit.Statuses(200))
	began := time.Now()
	run := app.Expect(202, "POST", "/v1/endpoints/"+id+"/recover", kit.Object{"rate": 20})
	has(t, "health", health(), kit.Object{"held_until": nil, "failing_since": nil, "breaker": "closed"})
	kit.Equal(t, "total", run.Int("total"), 31)
	kit.Eventually(t, "all to arrive", func() bool { return countWhere(app, "status = 'delivered'") == 31 })
	tookAtLeast(t, began, receiver, 1200*time.Millisecond)
}

func TestRecoveryDoesNotRepeatARequestThatIsOpen(t *testing.T) {
	t.Parallel()
	app, answer := startSending(t), make(chan struct{})
	receiver := kit.NewReceiver(t, func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-answer:
		case <-request.Context().Done():
		}
	})
	id := app.Endpoint("acme", receiver.URL, kit.Object{"timeout": "60s"}).Text("id")
	event := app.Publish("acme", "invoice.paid", `{}`)
	receiver.Await(1)
	awaitRun(app.Client, app.Expect(202, "POST", "/v1/endpoints/"+id+"/recover", nil), "done")
	close(answer)
	kit.Equal(t, "attempts", app.Await(event, "delivered").Int("attempt_count"), 1)
}
