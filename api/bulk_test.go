package api_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func TestABulkResendSendsExactlyWhatWasAskedAndEnds(t *testing.T) {
	t.Parallel()
	app, atA, atB := startSending(t), kit.NewReceiver(t, kit.Statuses(400)), kit.NewReceiver(t, kit.Statuses(400))
	a, b := app.Endpoint("acme", atA.URL, nil).Text("id"), app.Endpoint("acme", atB.URL, nil).Text("id")
	events := seed(app, a, "dead", 2500)
	seed(app, a, "delivered", 3)
	seed(app, a, "discarded", 3)
	seed(app, b, "dead", 40)

	dry := app.Expect(200, "POST", "/v1/resends", kit.Object{"endpoint": a, "dry_run": true})
	has(t, "dry run", dry, kit.Object{"id": nil, "total": 2500.0, "dry_run": true})
	kit.Equal(t, "runs after a dry run", app.Count(`SELECT count(*) FROM postrider.runs`), 0)

	run := awaitSent(app.Client, app.Expect(202, "POST", "/v1/resends", kit.Object{"endpoint": a}))
	has(t, "run", run, kit.Object{"total": 2500.0, "processed": 2500.0, "changed": 2500.0, "tenant": "acme", "endpoint_id": a})
	has(t, "outcomes", run.Object("outcomes"), kit.Object{"dead": 2500.0, "delivered": 0.0})
	kit.Equal(t, "each of A's arrived once", slices.Equal(slices.Sorted(slices.Values(eventsAt(atA))), events), true)
	kit.Equal(t, "arrivals at B", len(atB.Arrivals()), 0)
	kit.Equal(t, "deliveries touched", countWhere(app, "generation > 0"), 2500)
}

func TestARunKeepsToWhatMatchedAtItsStart(t *testing.T) {
	t.Parallel()
	app, receiver := start(t), kit.NewReceiver(t, kit.Statuses(200))
	id := app.Endpoint("acme", receiver.URL, nil).Text("id")
	events := seed(app, id, "dead", 4)
	run := app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": "acme", "note": "mended"})

	later := seed(app, id, "dead", 1)[0]
	app.Expect(200, "POST", "/v1/deliveries/"+app.Delivery(events[0]).Text("id")+"/discard", nil)
	app.Expect(202, "POST", "/v1/deliveries/"+app.Delivery(events[1]).Text("id")+"/resend", nil)
	startSending(t, kit.OnDatabase(app.DatabaseURL))

	has(t, "run", awaitSent(app.Client, run), kit.Object{"total": 4.0, "processed": 4.0, "changed": 2.0})
	app.Await(events[1], "delivered")
	kit.Equal(t, "arrivals", slices.Sorted(slices.Values(eventsAt(receiver))), events[1:])
	kit.Equal(t, "what died after the start", app.Delivery(later).Text("status"), "dead")
	kit.Equal(t, "the run's deliveries", column(app.Get("/v1/deliveries?run="+run.Text("id")).List("data"), "note"), []string{"mended", "mended"})
}

func TestAnOrderedEndpointGetsARunInOrderAndAtItsRate(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(200))
	id := app.Endpoint("acme", receiver.URL, kit.Object{"ordered": true}).Text("id")
	events := slices.Concat(seed(app, id, "dead", 10), seed(app, id, "skipped", 11), seed(app, id, "dead", 10))
	began := time.Now()
	awaitSent(app.Client, app.Expect(202, "POST", "/v1/resends", kit.Object{"rate": 20}))
	kit.Equal(t, "arrivals", eventsAt(receiver), events)
	tookAtLeast(t, began, receiver, 1200*time.Millisecond)
}

func TestFreshEventsDoNotWaitBehindARun(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(200))
	id := app.Endpoint("acme", receiver.URL, kit.Object{"state": "paused", "max_concurrency": 1}).Text("id")
	seed(app, id, "dead", 50)
	awaitRun(app.Client, app.Expect(202, "POST", "/v1/resends", kit.Object{}), "done")
	fresh := app.Publish("acme", "invoice.paid", `{}`)
	app.Edit(id, kit.Object{"state": "active"})
	receiver.Await(1)
	kit.Equal(t, "the first arrival", eventsAt(receiver)[0], fresh)
}

func TestACancelledRunStopsWhereItIs(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(200))
	seed(app, app.Endpoint("acme", receiver.URL, nil).Text("id"), "dead", 50)
	run := app.Expect(202, "POST", "/v1/resends", kit.Object{"rate": 0.01})
	receiver.Await(1)
	for range 2 {
		has(t, "cancelled", app.Expect(200, "POST", "/v1/resends/"+run.Text("id")+"/cancel", nil), kit.Object{"state": "cancelled", "processed": 1.0})
	}
	kit.Eventually(t, "the run's job to end", func() bool {
		app.Exec(`UPDATE postrider.river_job SET state = 'available', scheduled_at = now() WHERE kind = 'run' AND state = 'scheduled'`)
		return app.Count(`SELECT count(*) FROM postrider.river_job WHERE kind = 'run' AND finalized_at IS NULL`) == 0
	})
	kit.Equal(t, "still dead", countWhere(app, "status = 'dead'"), 49)
	kit.Equal(t, "a new run of the rest", app.Expect(202, "POST", "/v1/resends", kit.Object{"rate": 0.01}).Int("total"), 49)
}

func TestADoubleClickStartsOneRun(t *testing.T) {
	t.Parallel()
	app, receiver := start(t), kit.NewReceiver(t, kit.Statuses(400))
	id := app.Endpoint("acme", receiver.URL, nil).Text("id")
	seed(app, id, "dead", 5)
	click := func(key string) kit.Object {
		return app.Do("POST", "/v1/resends", kit.Object{"endpoint": id}, "Idempotency-Key", key).JSON
	}
	runs := make([]kit.Object, 10)
	var clicks sync.WaitGroup
	for i := range runs {
		clicks.Go(func() { runs[i] = click("first") })
	}
	clicks.Wait()
	runs = append(runs, app.Expect(202, "POST", "/v1/resends", kit.Object{"endpoint": id}))
	first := runs[len(runs)-1].Text("id")
	kit.Equal(t, "runs", slices.Compact(column(runs, "id")), []string{first})

	startSending(t, kit.OnDatabase(app.DatabaseURL))
	awaitSent(app.Client, runs[0])
	kit.Equal(t, "the same key after the end", click("first").Text("id"), first)
	kit.Equal(t, "arrivals", len(receiver.Arrivals()), 5)
	awaitSent(app.Client, click("second"))
	kit.Equal(t, "arrivals after a new key", len(receiver.Arrivals()), 10)
}

func TestASlowStartOutlivesItsRequest(t *testing.T) {
	t.Parallel()
	app := start(t)
	seed(app, app.Endpoint("acme", nowhere, nil).Text("id"), "dead", 3)
	obstacle, err := app.DB.Begin(t.Context())
	kit.Must(t, err)
	defer func() { _ = obstacle.Rollback(context.Background()) }()
	_, err = obstacle.Exec(t.Context(), `LOCK postrider.run_chunks`)
	kit.Must(t, err)

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	request, err := http.NewRequestWithContext(ctx, "POST", app.BaseURL+"/v1/resends", strings.NewReader(`{}`))
	kit.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+app.Key)
	var caller sync.WaitGroup
	caller.Go(func() {
		if response, err := app.HTTP.Do(request); err == nil {
			t.Errorf("answered %d while the list could not be written", response.StatusCode)
			_ = response.Body.Close()
		}
	})
	kit.Eventually(t, "the start to be held up", func() bool {
		return app.Count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`) > 0
	})
	giveUp()
	caller.Wait()
	app.Get("/v1/deliveries") // a round trip, in which the node sees the caller gone
	kit.Must(t, obstacle.Rollback(t.Context()))
	kit.Eventually(t, "the run to start", func() bool { return app.Count(`SELECT count(*) FROM postrider.runs WHERE total = 3`) == 1 })
}

func TestABulkResendLeavesOutEndpointsThatAreOff(t *testing.T) {
	t.Parallel()
	app, receiver := start(t), kit.NewReceiver(t, kit.Statuses(200))
	var endpoints []string
	for range 4 {
		endpoints = append(endpoints, app.Endpoint("acme", receiver.URL, nil).Text("id"))
	}
	on, disabled, deleted, disabledLater := endpoints[0], endpoints[1], endpoints[2], endpoints[3]
	events := seed(app, on, "dead", 2)
	for _, id := range endpoints[1:] {
		seed(app, id, "dead", 3)
	}
	app.Edit(disabled, kit.Object{"state": "disabled"})
	app.Expect(204, "DELETE", "/v1/endpoints/"+deleted, nil)
	refused(t, app.Do("POST", "/v1/resends", kit.Object{"endpoint": disabled}), 409, "endpoint_disabled", disabled)
	refused(t, app.Do("POST", "/v1/resends", kit.Object{"endpoint": deleted}), 409, "endpoint_deleted", deleted)

	run := app.Expect(202, "POST", "/v1/resends", kit.Object{})
	has(t, "matched", run.Object("matched"), kit.Object{"dead": 5.0, "unsendable": 6.0})
	app.Edit(disabledLater, kit.Object{"state": "disabled"})
	startSending(t, kit.OnDatabase(app.DatabaseURL))
	has(t, "run", awaitSent(app.Client, run), kit.Object{"total": 5.0, "changed": 2.0})
	kit.Equal(t, "arrivals", slices.Sorted(slices.Values(eventsAt(receiver))), events)
}

func TestABulkDiscardPutsAwayWhatMatches(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(200))
	id := app.Endpoint("acme", receiver.URL, kit.Object{"state": "paused"}).Text("id")
	dead := seed(app, id, "dead", 1100)
	seed(app, id, "skipped", 2)
	seed(app, id, "pending", 3)
	arrived := app.Delivery(seed(app, id, "delivered", 1)[0]).Text("id")
	seed(app, app.Endpoint("globex", receiver.URL, nil).Text("id"), "dead", 4)

	refused(t, app.Do("POST", "/v1/discards", kit.Object{"status": "dead,Delivered"}), 422, "invalid_value", "delivered")
	kit.Equal(t, "picked by hand", app.Expect(200, "POST", "/v1/discards", kit.Object{
		"ids": []string{arrived, app.Delivery(dead[0]).Text("id")}, "dry_run": true,
	}).Int("total"), 1)
	run := awaitRun(app.Client, app.Expect(202, "POST", "/v1/discards", kit.Object{"tenant": "acme", "note": "churned"}), "done")
	has(t, "run", run, kit.Object{"kind": "discard", "total": 1102.0, "changed": 1102.0})
	has(t, "a dead letter", app.Delivery(dead[1099]), kit.Object{"status": "discarded", "reason": "rejected", "note": "churned"})

	const revisions = `SELECT sum(revision) FROM postrider.lanes`
	before := app.Count(revisions)
	awaitRun(app.Client, app.Expect(202, "POST", "/v1/discards", kit.Object{"status": []string{"pending"}}), "done")
	kit.Equal(t, "times that the lane dropped what it had read, at the start and at the step", app.Count(revisions)-before, 2)
	kit.Equal(t, "backlog", app.Get("/v1/endpoints/"+id).Object("health").Int("backlog"), 0)
	kit.Equal(t, "not discarded", countWhere(app, "status <> 'discarded'"), 5)
}

func TestASlipCannotWidenARun(t *testing.T) {
	t.Parallel()
	app := start(t)
	id := app.Endpoint("acme", nowhere, kit.Object{"state": "disabled"}).Text("id")
	for _, path := range []string{"/v1/resends", "/v1/discards", "/v1/endpoints/" + id + "/recover"} {
		for body, field := range map[string]string{
			`{"tenant":""}`: "tenant", `{"endpoint":"\n"}`: "endpoint", `{"status":[]}`: "status", `{"status":"lost"}`: "status",
			`{"ids":[]}`: "ids", `{"rate":0}`: "rate", `{"since":" "}`: "since", `{"since":"03/04/2026"}`: "since", `{"event":"7"}`: "event",
		} {
			refused(t, app.Do("POST", path, body), 422, "invalid_value", field)
		}
		refused(t, app.Do("POST", path, `{"dryrun":true}`), 422, "unknown_field", "dryrun")
		refused(t, app.Do("POST", path+"?dry_run=true", `{}`), 422, "unknown_field", "body")
	}
	kit.Equal(t, "runs", app.Count(`SELECT count(*) FROM postrider.runs`), 0)
	kit.Equal(t, "the endpoint", app.Get("/v1/endpoints/"+id).Text("state"), "disabled")
}
