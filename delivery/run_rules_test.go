package delivery_test

import (
	"sync"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func awaitHeldUp(app *kit.App, run kit.Object) kit.Object {
	app.T.Helper()
	kit.Eventually(app.T, "the run to wait", func() bool {
		run = app.Get("/v1/resends/" + run.Text("id"))
		return run.Text("waiting_since") != ""
	})
	return run
}

func (s *subscriber) startRecovery(fields kit.Object) kit.Object {
	s.app.T.Helper()
	return s.startRun("/v1/endpoints/"+s.id+"/recover", fields)
}

func TestRunsKeepToTimesPausesAndOrder(t *testing.T) {
	t.Parallel()
	inAnHour := time.Now().Add(time.Hour).Format(time.RFC3339)
	together(t, kit.Start(t, func(c *node.Config) { c.Backlog.Tenant = 20 }), map[string]story{
		"expired and scheduled": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(400), nil)
			expired, scheduled := s.publishWith(kit.Object{"expires_at": inAnHour}), s.publishWith(kit.Object{"deliver_at": inAnHour})
			app.Await(expired, "dead")
			app.Exec(`UPDATE postrider.deliveries SET expires_at = now() WHERE tenant = $1 AND expires_at IS NOT NULL`, s.tenant)
			app.Exec(`UPDATE postrider.events SET expires_at = now() WHERE tenant = $1 AND expires_at IS NOT NULL`, s.tenant)
			for event, code := range map[string]string{expired: "expired", scheduled: "scheduled"} {
				kit.Equal(t, "code", app.Expect(409, "POST", "/v1/deliveries/"+app.Delivery(event).Text("id")+"/resend", nil).Text("code"), code)
			}
			for _, run := range []kit.Object{s.startRecovery(nil), s.startRun("/v1/resends", kit.Object{"status": "pending,dead"})} {
				kit.Equal(t, "total and unsendable", []int{run.Int("total"), run.Object("matched").Int("unsendable")}, []int{0, 1})
			}
			s.startRun("/v1/recalls", kit.Object{"ids": []string{s.publish()}})
			late := app.Endpoint(s.tenant, s.URL, nil).Text("id")
			missing := app.Expect(200, "POST", "/v1/endpoints/"+late+"/recover", kit.Object{"missing": true, "since": "2020-01-01T00:00:00Z", "dry_run": true})
			kit.Equal(t, "missing", missing.Int("total"), 1)
		},
		"a paced run waits for a pause": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(400, 400, 200), nil)
			s.publishWith(kit.Object{"type": "order.placed"})
			s.publish()
			s.awaitCount("dead", 2)
			end := startPause(app, kit.Object{"tenant": s.tenant, "type": "invoice.*"})
			kit.Equal(t, "processed", awaitHeldUp(app, s.startRun("/v1/resends", kit.Object{"rate": 100})).Int("processed"), 1)
			end()
			s.awaitCount("delivered", 2)
		},
		"a dead letter goes into the backlog that it has filled": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(400, 200), kit.Object{"ordered": true, "hold_on_dead": true})
			events := s.publishMany(15)
			app.Await(events[0], "dead")
			s.startRecovery(nil)
			s.awaitCount("delivered", 15)
			kit.Equal(t, "arrivals", s.arrived()[1:], events)
		},
		"recoveries take turns": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(400), nil)
			s.publishMany(3)
			s.awaitCount("dead", 3)
			s.Handle(kit.Statuses(200))
			var clicks sync.WaitGroup
			var slow [2]kit.Object
			for i := range slow {
				clicks.Go(func() { slow[i] = s.startRecovery(kit.Object{"rate": 0.01}) })
			}
			clicks.Wait()
			kit.Equal(t, "the repeat's run", slow[1].Text("id"), slow[0].Text("id"))
			kit.Equal(t, "processed", awaitHeldUp(app, s.startRecovery(kit.Object{"type": "invoice.paid"})).Int("processed"), 0)
			app.Expect(200, "POST", "/v1/resends/"+slow[0].Text("id")+"/cancel", nil)
			s.awaitCount("delivered", 3)
		},
	})
}
