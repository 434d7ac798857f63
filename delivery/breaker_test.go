package delivery_test

import (
	"slices"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func TestAFailingEndpoint(t *testing.T) {
	t.Parallel()
	// failingFor returns a subscriber with one retry waiting, as if nothing had succeeded for that long.
	failingFor := func(app *kit.App, span string) (*subscriber, string) {
		s := subscribe(app, kit.Statuses(500), kit.Object{"retry": distantRetries})
		event := s.publish()
		app.AwaitAttempts(event, 1)
		s.awaitSleep()
		app.Exec(`UPDATE postrider.lanes SET failing_since = failing_since - $2::interval WHERE endpoint_id = $1`, s.uuid(), span)
		return s, event
	}
	// givenUpFor is failingFor, with failures that went on and a delivery whose retries ran out.
	givenUpFor := func(app *kit.App, span time.Duration) (*subscriber, string) {
		s := subscribe(app, kit.Statuses(500), kit.Object{"retry": kit.Object{"max_attempts": 1}})
		app.Await(s.publish(), "dead")
		app.Edit(s.id, kit.Object{"retry": kit.Object{"max_attempts": 5, "initial_delay": "1h"}})
		event := s.publish()
		app.AwaitAttempts(event, 1)
		s.failedFor(span)
		return s, event
	}
	together(t, kit.Start(t), map[string]story{
		"opens its breaker, and catches up after a probe succeeds": func(t *testing.T, app *kit.App) {
			gate := newTurnstile()
			for range 20 {
				gate <- 500
			}
			s := subscribe(app, gate.handle, kit.Object{"max_concurrency": 1, "retry": distantRetries})
			s.publishMany(25)
			arrivals := s.Await(21)
			atLeast(t, "the wait for the probe", arrivals[20].At.Sub(arrivals[19].At), 2*time.Second)
			kit.Equal(t, "breaker", s.health().Text("breaker"), "open")
			if since := timeOf(t, s.health(), "failing_since"); since.After(arrivals[19].At) {
				t.Errorf("failing since %v, which is not its first failure", since)
			}

			close(gate)
			s.awaitCount("delivered", 25)
			kit.Equal(t, "requests", len(s.Arrivals()), 20+25)
			kit.Equal(t, "breaker", s.health().Text("breaker"), "closed")
			kit.Equal(t, "failing since", s.health()["failing_since"], nil)
		},
		"is probed with its least tried delivery, ever more slowly": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500), kit.Object{"max_concurrency": 1, "retry": quickRetries(1000), "state": "paused"})
			s.publishMany(5)
			s.setState("active")
			kit.Eventually(t, "the breaker to open", func() bool { return s.health().Text("breaker") == "open" })
			fresh := s.publish() // due after all the retries
			before := len(s.Arrivals())

			app.AwaitAttempts(fresh, 1)
			probe := slices.Index(s.arrived(), fresh)
			if probe > before+1 { // one probe may have been chosen already
				t.Errorf("%d probes went before the untried delivery", probe-before)
			}
			atLeast(t, "the next wait", timeOf(t, s.health(), "next_probe_at").Sub(s.Arrivals()[probe].At), 4*time.Second)

			s.Handle(kit.Statuses(200))
			s.awaitCount("delivered", 6)
		},
		"is probed past what is held back": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500), kit.Object{"order_by_key": true, "max_concurrency": 1, "retry": quickRetries(1000), "state": "paused"})
			startPause(app, kit.Object{"tenant": s.tenant, "type": "order.placed"})
			for _, key := range "abcdefgh" {
				s.publishKeyed(string(key), 1)
			}
			s.setState("active")
			kit.Eventually(t, "the breaker to open with all retries due", func() bool {
				return s.health().Text("breaker") == "open" &&
					app.Count(`SELECT count(*) FROM postrider.deliveries WHERE endpoint_id = $1 AND next_attempt_at > now()`, s.uuid()) == 0
			})
			s.publishKeyed("a", 1)
			s.publishWith(kit.Object{"type": "order.placed"})
			fresh := s.publishKeyed("z", 1)[0]
			before := len(s.Arrivals())

			app.AwaitAttempts(fresh, 1)
			if probe := slices.Index(s.arrived(), fresh); probe > before+1 { // one probe may have been chosen already
				t.Errorf("%d probes went before the untried key", probe-before)
			}
		},
		"catches up after ten minutes of failure": func(_ *testing.T, app *kit.App) {
			s, waiting := failingFor(app, "10 minutes")
			s.Handle(kit.Statuses(200))
			s.publish()
			app.Await(waiting, "delivered")
		},
		"catches up no sooner than a delivery's own Retry-After": func(t *testing.T, app *kit.App) {
			s, waiting := failingFor(app, "10 minutes")
			s.Handle(retryAfter(500, "600"))
			asked := s.publish()
			app.AwaitAttempts(asked, 1)
			s.Handle(kit.Statuses(200))
			s.publish()
			app.Await(waiting, "delivered")
			wait := time.Until(timeOf(t, app.Delivery(asked), "next_attempt_at"))
			kit.Equal(t, "it waits for what was asked, and no longer for its backoff", wait > 5*time.Minute && wait <= 10*time.Minute, true)
		},
		"keeps to its backoff after a short failure": func(t *testing.T, app *kit.App) {
			s, waiting := failingFor(app, "5 minutes")
			s.Handle(kit.Statuses(200))
			app.Await(s.publish(), "delivered")
			app.Await(s.publish(), "delivered")
			kit.Equal(t, "attempts", app.Delivery(waiting).Int("attempt_count"), 1)
		},
		"stays active short of five days": func(t *testing.T, app *kit.App) {
			s, _ := givenUpFor(app, 119*time.Hour)
			app.AwaitAttempts(s.publish(), 1)
			kit.Equal(t, "state", s.endpoint().Text("state"), "active")
		},
		"is disabled after five days, and starts afresh when enabled": func(t *testing.T, app *kit.App) {
			s, waiting := givenUpFor(app, 120*time.Hour)
			app.Await(s.publish(), "dead")
			kit.Equal(t, "reason", app.Await(waiting, "dead").Text("reason"), "endpoint_disabled")
			kit.Equal(t, "why disabled", s.health().Text("disabled_reason"), "failing")
			atLeast(t, "failing for", time.Since(timeOf(t, s.health(), "failing_since")), 120*time.Hour)
			kit.Equal(t, "a new delivery", app.Delivery(s.publish()).Text("status"), "skipped")

			s.setState("active")
			app.AwaitAttempts(s.publish(), 1)
			kit.Equal(t, "state", s.endpoint().Text("state"), "active")
		},
	})
}
