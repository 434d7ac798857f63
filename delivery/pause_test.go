package delivery_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

// startPause returns the function that ends it.
func startPause(app *kit.App, what kit.Object) (end func()) {
	app.T.Helper()
	id := app.Expect(201, "POST", "/v1/pauses", what).Text("id")
	return func() { app.Expect(204, "DELETE", "/v1/pauses/"+id, nil) }
}

func TestAPauseHoldsBackWhatItNames(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"a tenant, and no other": func(t *testing.T, app *kit.App) {
			s, other := subscribe(app, kit.Statuses(200), nil), subscribe(app, kit.Statuses(200), nil)
			first := s.publish()
			app.Await(first, "delivered") // so that its lane is awake, and would take an offer
			end := startPause(app, kit.Object{"tenant": s.tenant})
			held := s.publish()
			resend(app, held)
			app.Await(other.publish(), "delivered")
			test := s.test()
			app.Await(test, "delivered")
			s.awaitSleep()
			kit.Equal(t, "arrivals", s.arrived(), []string{first, test})

			end()
			kit.Equal(t, "attempts", app.Await(held, "delivered").Int("attempt_count"), 1)
		},
		"a type, while others pass": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), nil)
			endWide, endNarrow := startPause(app, kit.Object{"tenant": s.tenant, "type": "invoice.*"}), startPause(app, kit.Object{"tenant": s.tenant, "type": "invoice.paid"})
			s.publishMany(30)
			voided, order := s.publishWith(kit.Object{"type": "invoice.voided"}), s.publishWith(kit.Object{"type": "order.placed"})
			s.awaitAside("pause", 31)
			app.Await(order, "delivered")

			endWide()
			app.Await(voided, "delivered")
			s.awaitAside("pause", 30)
			kit.Equal(t, "arrivals", s.arrived(), []string{order, voided})
			endNarrow()
			s.awaitCount("delivered", 32)
		},
		"an ordered endpoint keeps its order": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), nil)
			end := startPause(app, kit.Object{"tenant": s.tenant, "type": "invoice.paid"})
			paid := s.publish()
			s.awaitAside("pause", 1)
			app.Edit(s.id, kit.Object{"ordered": true})
			order := s.publishWith(kit.Object{"type": "order.placed"})
			s.awaitSleep()
			end()
			app.Await(order, "delivered")
			kit.Equal(t, "arrivals", s.arrived(), []string{paid, order})
		},
		"a retry that it holds still catches up after a fix": func(_ *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500, 200), kit.Object{"retry": distantRetries})
			event := s.publish()
			app.AwaitAttempts(event, 1)
			end := startPause(app, kit.Object{"tenant": s.tenant, "type": "invoice.paid"})
			s.publish() // which wakes the lane
			s.awaitAside("pause", 2)
			app.Edit(s.id, kit.Object{"url": s.URL + "/fixed"})
			app.Await(s.publishWith(kit.Object{"type": "order.placed"}), "delivered")
			end()
			app.Await(event, "delivered")
		},
		"it spends no max_age": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500, 500, 200), kit.Object{"retry": kit.Object{"initial_delay": "1h", "factor": 1, "max_age": "5h"}})
			event := s.publish()
			app.AwaitAttempts(event, 1)
			startPause(app, kit.Object{"tenant": s.tenant})()
			startPause(app, kit.Object{"tenant": s.tenant, "type": "invoice.*"})()
			app.Exec(`UPDATE postrider.pauses SET created_at = now() - interval '10 hours' WHERE tenant = $1`, s.tenant)
			app.Exec(`UPDATE postrider.deliveries SET budget_started_at = now() - interval '11 hours', next_attempt_at = now() WHERE tenant = $1`, s.tenant)
			kit.Equal(t, "hours paused", app.Count(`SELECT round(extract(epoch FROM postrider.time_paused($1, 'invoice.paid', now() - interval '11 hours')) / 3600)`, s.tenant), 10)
			app.Edit(s.id, kit.Object{"description": "wakes the lane"})
			kit.Equal(t, "status", app.AwaitAttempts(event, 2).Text("status"), "pending")
		},
		"a disabled endpoint retires what was paused": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), nil)
			startPause(app, kit.Object{"tenant": s.tenant, "type": "invoice.paid"})
			event := s.publish()
			s.awaitAside("pause", 1)
			s.setState("disabled")
			kit.Equal(t, "reason", app.Await(event, "dead").Text("reason"), "endpoint_disabled")
		},
	})
}

func TestAPauseOfEverythingHoldsForWorkersThatStartLater(t *testing.T) {
	t.Parallel()
	api := kit.Start(t, apiOnly)
	s := subscribe(api, kit.Statuses(200), nil)
	before := s.publish()
	end := startPause(api, kit.Object{"note": "bad deploy"})
	after := s.publish()

	kit.Start(t, workerOnly, kit.OnDatabase(api.DatabaseURL))
	alerts := kit.NewReceiver(t, kit.Statuses(200))
	api.Endpoint("_system", alerts.URL, nil)
	api.Exec(`INSERT INTO postrider.outbox (tenant, type, idempotency_key, payload) VALUES ('_system', 'endpoint.failing', 'alert', '{}')`)
	alerts.Await(1)
	s.awaitSleep()
	kit.Equal(t, "requests", len(s.Arrivals()), 0)

	end()
	api.Await(before, "delivered")
	api.Await(after, "delivered")
}
