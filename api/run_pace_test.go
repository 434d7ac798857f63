package api_test

import (
	"net/http"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

// recoverSlowly starts a recovery of 30 pending deliveries, and returns once the first has arrived. The next is 100 s away.
func recoverSlowly(t *testing.T, app *kit.App) (receiver *kit.Receiver, endpoint string, run kit.Object) {
	t.Helper()
	receiver = kit.NewReceiver(t, kit.Statuses(200))
	endpoint = app.Endpoint("acme", receiver.URL, kit.Object{"state": "paused"}).Text("id")
	seed(app, endpoint, "pending", 30)
	run = app.Expect(202, "POST", "/v1/endpoints/"+endpoint+"/recover", kit.Object{"rate": 0.01})
	awaitProgress(app.Client, run, "deliver one", func(now kit.Object) bool { return now.Object("outcomes").Int("delivered") == 1 })
	return receiver, endpoint, run
}

func TestCancellingARecoveryStopsItsPendingDeliveries(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	receiver, endpoint, run := recoverSlowly(t, app)
	has(t, "one that waits", app.Get("/v1/deliveries?status=pending").List("data")[0], kit.Object{"awaits_run": true, "next_attempt_at": nil})
	app.Await(app.Publish("acme", "invoice.paid", `{}`), "delivered")

	cancelled := app.Expect(200, "POST", "/v1/resends/"+run.Text("id")+"/cancel", nil)
	has(t, "the run", cancelled, kit.Object{"state": "cancelled", "paused_endpoint": true, "processed": 1.0})
	kit.Equal(t, "the endpoint", app.Get("/v1/endpoints/"+endpoint).Text("state"), "paused")
	kit.Equal(t, "due again", countWhere(app, "status = 'pending' AND next_attempt_at <= now()"), 29)
	kit.Eventually(t, "the lane to sleep", func() bool { return app.Count(`SELECT count(*) FROM postrider.lanes WHERE state = 'asleep'`) == 1 })
	kit.Equal(t, "arrivals", len(receiver.Arrivals()), 2)

	app.Edit(endpoint, kit.Object{"state": "active"})
	kit.Eventually(t, "the rest", func() bool { return countWhere(app, "status = 'delivered'") == 31 })
	kit.Equal(t, "its results", app.Get("/v1/resends/"+run.Text("id")).Object("outcomes"), cancelled.Object("outcomes"))
}

func TestCancellingARecoveryOfDeadLettersPausesNothing(t *testing.T) {
	t.Parallel()
	app := start(t)
	endpoint := app.Endpoint("acme", kit.NewReceiver(t, kit.Statuses(200)).URL, nil).Text("id")
	seed(app, endpoint, "dead", 5)
	run := app.Expect(202, "POST", "/v1/endpoints/"+endpoint+"/recover", kit.Object{"rate": 1})
	has(t, "the run", app.Expect(200, "POST", "/v1/resends/"+run.Text("id")+"/cancel", nil), kit.Object{"paused_endpoint": false})
	kit.Equal(t, "the endpoint", app.Get("/v1/endpoints/"+endpoint).Text("state"), "active")
}

func TestALargeRecoveryLeavesNothingParked(t *testing.T) {
	t.Parallel()
	app := start(t)
	endpoint := app.Endpoint("acme", kit.NewReceiver(t, kit.Statuses(200)).URL, nil).Text("id")
	seed(app, endpoint, "pending", 4500)
	path := "/v1/endpoints/" + endpoint + "/recover"
	first, second := app.Expect(202, "POST", path, kit.Object{"rate": 1}), app.Expect(202, "POST", path, kit.Object{"rate": 1, "since": "2020-01-01"})
	const parked = "next_attempt_at > now() + interval '1 year'"
	app.Expect(200, "POST", "/v1/resends/"+first.Text("id")+"/cancel", nil)
	kit.Equal(t, "left to the other recovery", countWhere(app, parked), 4500)
	app.Expect(200, "POST", "/v1/resends/"+second.Text("id")+"/cancel", nil)
	startSending(t, kit.OnDatabase(app.DatabaseURL))
	kit.Eventually(t, "all to be due", func() bool { return countWhere(app, parked) == 0 })
	kit.Equal(t, "still pending", countWhere(app, "status = 'pending'"), 4500)
}

func TestAPaceHoldsWhenWorkersComeBack(t *testing.T) {
	t.Parallel()
	app, receiver := start(t), kit.NewReceiver(t, kit.Statuses(200))
	endpoint := app.Endpoint("acme", receiver.URL, nil).Text("id")
	seed(app, endpoint, "pending", 30)
	run := app.Expect(202, "POST", "/v1/endpoints/"+endpoint+"/recover", kit.Object{"rate": 20})
	// No worker runs for an hour.
	app.Exec(`UPDATE postrider.deliveries SET next_attempt_at = next_attempt_at - interval '1 hour' WHERE next_attempt_at < now() + interval '1 year'`)
	app.Exec(`UPDATE postrider.runs SET next_step_at = next_step_at - interval '1 hour'`)
	startSending(t, kit.OnDatabase(app.DatabaseURL))
	has(t, "the run", awaitSent(app.Client, run), kit.Object{"changed": 30.0})
	tookAtLeast(t, receiver.Arrivals()[0].At, receiver, 500*time.Millisecond)
}

func TestARunsResultsNeverChange(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(http.StatusBadRequest))
	endpoint := app.Endpoint("acme", receiver.URL, nil).Text("id")
	seed(app, endpoint, "dead", 4)
	resend := func() kit.Object { return app.Expect(202, "POST", "/v1/resends", kit.Object{"endpoint": endpoint}) }
	results := func(delivered, dead, withdrawn float64) kit.Object {
		return kit.Object{"pending": 0.0, "delivered": delivered, "dead": dead, "withdrawn": withdrawn}
	}
	failed := awaitSent(app.Client, resend())

	app.Edit(endpoint, kit.Object{"state": "paused"})
	mended := awaitRun(app.Client, resend(), "done")
	app.Expect(200, "POST", "/v1/deliveries/"+app.Get("/v1/deliveries").List("data")[0].Text("id")+"/discard", nil)
	receiver.Handle(kit.Statuses(200))
	app.Edit(endpoint, kit.Object{"state": "active"})
	has(t, "the second run", awaitSent(app.Client, mended).Object("outcomes"), results(3, 0, 1))

	kit.Eventually(t, "the results to be folded", func() bool { return app.Count(`SELECT count(*) FROM postrider.run_results`) == 0 })
	app.Exec(`DELETE FROM postrider.deliveries`)
	listed := app.Get("/v1/resends?endpoint=" + endpoint).List("data")
	kit.Equal(t, "the runs", []string{listed[0].Text("id"), listed[1].Text("id")}, []string{mended.Text("id"), failed.Text("id")})
	has(t, "the second run, later", listed[0].Object("outcomes"), results(3, 0, 1))
	has(t, "the first run, later", listed[1].Object("outcomes"), results(0, 4, 0))
	kit.Equal(t, "running", app.Get("/v1/resends?state=running").List("data"), nil)
	kit.Equal(t, "another tenant's", app.Get("/v1/resends?tenant=globex").List("data"), nil)
}

func TestASecondStartSaysThatItDidNothing(t *testing.T) {
	t.Parallel()
	app := start(t)
	seed(app, app.Endpoint("acme", kit.NewReceiver(t, kit.Statuses(200)).URL, nil).Text("id"), "dead", 2)
	resend := func(key string, rate float64) kit.Object {
		return app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": "acme", "idempotency_key": key, "rate": rate})
	}
	id := resend("first", 1).Text("id")
	has(t, "a repeat", resend("first", 1), kit.Object{"id": id, "already_running": false})
	has(t, "another request", resend("second", 50), kit.Object{"id": id, "already_running": true, "rate": 1.0})
}
