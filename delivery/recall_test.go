package delivery_test

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

// startRun starts a run that is about the subscriber's tenant.
func (s *subscriber) startRun(path string, fields kit.Object) kit.Object {
	s.app.T.Helper()
	body, status := kit.Object{"tenant": s.tenant}, http.StatusAccepted
	if maps.Copy(body, fields); body["dry_run"] == true {
		status = http.StatusOK
	}
	return s.app.Expect(status, "POST", path, body)
}

func awaitDone(app *kit.App, run kit.Object) kit.Object {
	app.T.Helper()
	kit.Eventually(app.T, "the run to be done", func() bool {
		run = app.Get("/v1/resends/" + run.Text("id"))
		return run.Text("state") == "done"
	})
	return run
}

// writeToOutbox publishes by the SQL function.
func (s *subscriber) writeToOutbox(tag string) {
	s.app.Exec(`SELECT postrider.publish($1, 'invoice.paid', '{}', $2, ARRAY[$3])`, s.tenant, rand.Text(), tag)
}

func tagged(tag string) kit.Object { return kit.Object{"tags": []string{tag}} }

// counts are a run's numbers of those names.
func counts(run kit.Object, names ...string) (numbers []int) {
	for _, name := range names {
		numbers = append(numbers, run.Int(name))
	}
	return numbers
}

func TestWhatIsTakenBackWithNoWorkerNeverGoes(t *testing.T) {
	t.Parallel()
	api := kit.Start(t, apiOnly)
	s, timed, discarded := subscribe(api, kit.Statuses(200), nil), subscribe(api, kit.Statuses(200), nil), subscribe(api, kit.Statuses(200), nil)
	bad, good := s.publishWith(tagged("bad")), s.publish()
	s.publishWith(kit.Object{"tags": []string{"bad"}, "deliver_at": time.Now().Add(time.Hour).Format(time.RFC3339)})
	s.writeToOutbox("bad")
	preview := s.startRun("/v1/recalls", kit.Object{"tag": "bad", "dry_run": true})
	kit.Equal(t, "the preview", counts(preview, "events", "total"), []int{3, 3})

	first := s.startRun("/v1/recalls", kit.Object{"tag": "bad", "idempotency_key": "first"})
	kit.Equal(t, "a repeat's run", s.startRun("/v1/recalls", kit.Object{"tag": "bad"}).Text("id"), first.Text("id"))
	kit.Equal(t, "cancelling", api.Expect(409, "POST", "/v1/resends/"+first.Text("id")+"/cancel", nil).Text("code"), "not_cancellable")
	s.writeToOutbox("bad")
	kit.Equal(t, "events of a repeat after more came", s.startRun("/v1/recalls", kit.Object{"tag": "bad"}).Int("events"), 4)
	reinstated := s.publishWith(tagged("mistaken"))
	s.startRun("/v1/recalls", kit.Object{"tag": "mistaken"})
	s.startRun("/v1/resends", kit.Object{"ids": []string{api.Delivery(reinstated).Text("id")}})

	// The preview moves these rows, and they must still go by the time of writing.
	for tag, age := range map[string]string{"early": "3h", "within": "2h", "late": "0"} {
		timed.writeToOutbox(tag)
		api.Exec(`UPDATE postrider.outbox SET written_at = now() - $2::interval WHERE tags = ARRAY[$1]`, tag, age)
	}
	span := kit.Object{"since": time.Now().Add(-150 * time.Minute).Format(time.RFC3339), "until": time.Now().Add(-time.Hour).Format(time.RFC3339), "dry_run": true}
	timed.startRun("/v1/recalls", span)
	span["dry_run"] = false
	kit.Equal(t, "events written in the span", timed.startRun("/v1/recalls", span).Int("events"), 1)

	discarded.publishWith(tagged("bad"))
	spared := discarded.publishWith(kit.Object{"correlation_id": "spared"})
	discarded.startRun("/v1/discards", kit.Object{"status": "pending", "tag": "bad"})
	cancelled := discarded.startRun("/v1/discards", kit.Object{"status": "pending", "correlation_id": "spared"})
	api.Expect(200, "POST", "/v1/resends/"+cancelled.Text("id")+"/cancel", nil)

	kit.Start(t, workerOnly, kit.OnDatabase(api.DatabaseURL))
	s.awaitCount("delivered", 2)
	s.awaitCount("discarded", 4)
	kit.Equal(t, "arrivals", slices.Sorted(slices.Values(s.arrived())), []string{good, reinstated})
	kit.Equal(t, "reason", api.Delivery(bad).Text("reason"), "recalled")
	kit.Equal(t, "the run", counts(awaitDone(api, first), "total", "processed", "already_delivered"), []int{3, 3, 0})
	kit.Equal(t, "the run of the key", s.startRun("/v1/recalls", kit.Object{"tag": "bad", "idempotency_key": "first"}).Text("id"), first.Text("id"))
	timed.awaitCount("delivered", 2)
	kit.Equal(t, "recalled of the span", len(api.Get("/v1/deliveries?reason=recalled&tag=within").List("data")), 1)
	discarded.awaitCount("pending", 0)
	kit.Equal(t, "arrivals beside a discard", discarded.arrived(), []string{spared})
	kit.Eventually(t, "the withdrawals to go", func() bool { return api.Count(`SELECT count(*) FROM postrider.withdrawals`) == 0 })
}

// raceASender takes 1,500 events back while they are being sent, and waits for a good one behind them.
func raceASender(t *testing.T, app *kit.App, path string, fields kit.Object) (*subscriber, kit.Object) {
	gate := newTurnstile()
	s := subscribe(app, gate.handle, kit.Object{"max_concurrency": 4, "timeout": "60s"})
	for range 3 {
		var events []kit.Object
		for range 500 {
			events = append(events, kit.Object{"tenant": s.tenant, "type": "bad", "payload": 1, "idempotency_key": rand.Text()})
		}
		app.Do("POST", "/v1/events/batch", kit.Object{"events": events})
	}
	good := s.publish()
	for range 50 {
		gate <- 200
	}
	s.Await(51)
	run := s.startRun(path, fields)
	time.Sleep(2 * time.Second) // as promised
	started := len(s.Arrivals())
	close(gate)
	app.Await(good, "delivered")
	s.awaitRecorded()
	// Up to four that had started may have been slow to reach the receiver.
	if late := len(s.Arrivals()) - started - 1; late > 4 {
		t.Errorf("%d deliveries started after they were taken back", late)
	}
	return s, run
}

func (s *subscriber) awaitRecorded() {
	kit.Eventually(s.app.T, "every arrival to be recorded", func() bool { return s.count("delivered") == len(s.Arrivals()) })
}

func TestRecalls(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"racing a sender": func(t *testing.T, app *kit.App) {
			s, run := raceASender(t, app, "/v1/recalls", kit.Object{"type": "bad"})
			run, arrived := awaitDone(app, run), len(s.Arrivals())-1
			kit.Equal(t, "the run", counts(run, "events", "already_delivered", "changed"), []int{1500, arrived, 1500 - arrived})
			kit.Equal(t, "discarded", s.count("discarded"), 1500-arrived)
		},
		"a slow discard racing a sender": func(t *testing.T, app *kit.App) {
			s, run := raceASender(t, app, "/v1/discards", kit.Object{"type": "bad", "status": "pending", "rate": 0.01})
			app.Expect(200, "POST", "/v1/resends/"+run.Text("id")+"/cancel", nil)
			s.Await(100)
			s.delete()
		},
		"dead letters, copies, and what had arrived": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200, 400), nil)
			arrived := s.publish()
			app.Await(arrived, "delivered")
			dead, putAway := s.publish(), s.publish()
			same := app.Expect(202, "POST", "/v1/events/"+dead+"/copies", nil).Text("id")
			corrected := app.Expect(202, "POST", "/v1/events/"+dead+"/copies", kit.Object{"payload": 2}).Text("id")
			s.awaitCount("dead", 4)
			discard(app, putAway)
			run := awaitDone(app, app.Expect(202, "POST", "/v1/recalls", kit.Object{"ids": []string{arrived, dead, putAway}}))
			kit.Equal(t, "the run", counts(run, "events", "total", "changed", "already_delivered"), []int{4, 2, 2, 1})
			for event, reason := range map[string]string{dead: "recalled", same: "recalled", putAway: "recalled", corrected: "rejected"} {
				kit.Equal(t, "reason", app.Delivery(event).Text("reason"), reason)
			}

			broad := s.startRun("/v1/resends", kit.Object{"status": "discarded,delivered", "dry_run": true})
			kit.Equal(t, "a broad resend", []int{broad.Int("total"), broad.Object("matched").Int("unsendable")}, []int{0, 4})
			s.Handle(kit.Statuses(200))
			awaitDone(app, s.startRun("/v1/resends", kit.Object{"run": run.Text("id")}))
			app.Await(same, "delivered")
			resend(app, putAway)
			app.Await(putAway, "delivered")
			kit.Equal(t, "already delivered", awaitDone(app, run).Int("already_delivered"), 1)
		},
		"a later recall wins over an admin's run": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), kit.Object{"state": "paused"})
			s.publishMany(2)
			awaitDone(app, s.startRun("/v1/recalls", nil))
			again := s.startRun("/v1/resends", kit.Object{"reason": "recalled", "endpoint": s.id, "rate": 100})
			s.startRun("/v1/recalls", nil)
			s.setState("active")
			kit.Equal(t, "the resend", counts(awaitDone(app, again), "total", "changed"), []int{2, 0})
		},
		"a customer sees nothing of it": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(400), nil)
			s.publish()
			run := awaitDone(app, s.startRun("/v1/recalls", nil))
			customer := app.As(app.Expect(201, "POST", "/v1/keys", kit.Object{"name": s.tenant, "tenant": s.tenant, "scopes": []string{"read"}}).Text("key"))
			customer.Expect(404, "GET", "/v1/resends/"+run.Text("id"), nil)
			kit.Equal(t, "runs", len(customer.Get("/v1/resends").List("data")), 0)
		},
		"no slip takes everything": func(t *testing.T, app *kit.App) {
			for body, status := range map[string]int{
				`{}`: 400, `{"type":"*"}`: 400, `{"tag":" "}`: 422, `{"ids":[]}`: 422, `{"tenant":"*"}`: 422, `{"tenant":"a","rate":1}`: 422, `{"since":"soon"}`: 422,
			} {
				app.Expect(status, "POST", "/v1/recalls", body)
				app.Expect(status, "POST", "/v1/erasures", body)
			}
			app.Expect(422, "POST", "/v1/recalls", `{"tenant":"a","q":"b"}`)
			kit.Equal(t, "field", app.Expect(400, "POST", "/v1/erasures", `{"q":"b"}`).Text("field"), "tenant")
			app.Exec(`INSERT INTO postrider.outbox (tenant, type, idempotency_key, payload) VALUES ('_system', 'own.alert', 'alert', '{}')`)
			kit.Equal(t, "alerts, if named", app.Expect(200, "POST", "/v1/recalls", `{"type":"own.*","tenant":"_system","dry_run":true}`).Int("events"), 1)
			kit.Equal(t, "alerts", app.Expect(200, "POST", "/v1/recalls", `{"type":"own.*","dry_run":true}`).Int("events"), 0)
		},
	})
}
