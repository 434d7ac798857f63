package delivery_test

import (
	"net/http"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func (s *subscriber) awaitBreaker() {
	s.app.T.Helper()
	kit.Eventually(s.app.T, "the breaker to open", func() bool { return s.health().Text("breaker") == "open" })
}

// withBacklog returns a subscriber that has just been resumed with 60 events waiting.
func withBacklog(app *kit.App, handler http.HandlerFunc, settings kit.Object) (*subscriber, []string) {
	settings["state"] = "paused"
	s := subscribe(app, handler, settings)
	events := s.publishMany(60)
	s.setState("active")
	return s, events
}

func TestABrokenEndpointKeepsItsBacklog(t *testing.T) {
	t.Parallel()
	type row struct {
		status   int
		settings kit.Object
		mostDead int // twenty, the requests that were open with them, and a few probes
	}
	each(t, kit.Start(t), map[string]row{
		"401":          {401, kit.Object{}, 30},
		"404":          {404, kit.Object{}, 30},
		"403, ordered": {403, kit.Object{"ordered": true}, 30},
		"405, retried": {405, kit.Object{"retry_statuses": []int{405}}, 0},
	}, func(t *testing.T, app *kit.App, row row) {
		s, events := withBacklog(app, kit.Statuses(row.status), row.settings)
		s.awaitBreaker()
		s.Handle(kit.Statuses(200))
		s.awaitCount("pending", 0)
		if dead := s.count("dead"); dead > row.mostDead {
			t.Errorf("%d dead letters, want at most %d", dead, row.mostDead)
		}
		kit.Equal(t, "rejected deliveries that were retried",
			app.Count(`SELECT count(*) FROM postrider.deliveries WHERE endpoint_id = $1 AND status = 'dead' AND attempt_count > 1`, s.uuid()), 0)
		if row.settings["ordered"] == true {
			kit.Equal(t, "arrivals", s.arrived(), events)
		}
	})
}

func TestRefusalsHoldUpNothingThatWouldArrive(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"a type that the receiver takes is found among those that it refuses": func(t *testing.T, app *kit.App) {
			s := subscribe(app, func(w http.ResponseWriter, request *http.Request) {
				if request.ContentLength == int64(len(`{}`)) {
					w.WriteHeader(http.StatusNotFound)
				}
			}, kit.Object{"state": "paused"})
			s.publishMany(50)
			wanted := app.Publish(s.tenant, "order.shipped", `{"wanted":true}`)
			s.publishMany(50)
			s.setState("active")
			app.Await(wanted, "delivered")
			s.awaitCount("dead", 100)
			kit.Equal(t, "breaker", s.health().Text("breaker"), "closed")
		},
		"probes that are answered 422 follow each other at once": func(_ *testing.T, app *kit.App) {
			s, _ := withBacklog(app, kit.Statuses(404), kit.Object{"ordered": true})
			s.awaitBreaker()
			s.Handle(kit.Statuses(422))
			app.AwaitAttempts(s.publish(), 1)
		},
		"a resend does not wait for a distant probe, though a test leaves it": func(t *testing.T, app *kit.App) {
			s, events := withBacklog(app, kit.Statuses(401), kit.Object{})
			s.awaitBreaker()
			s.awaitSleep()
			app.Exec(`
				UPDATE postrider.lanes SET probe_at = now() + interval '10 minutes', pace = pace || '{"probe_delay": 600000000000}'
				WHERE endpoint_id = $1`, s.uuid())
			s.Handle(kit.Statuses(200))
			app.Await(s.test(), "delivered")
			kit.Equal(t, "breaker", s.health().Text("breaker"), "open")
			resend(app, events[0])
			app.Await(events[0], "delivered")
			s.awaitCount("pending", 0)
		},
	})
}
