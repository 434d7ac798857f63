package delivery_test

import (
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func TestALaneKeepsToItsLimits(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"max_concurrency": func(t *testing.T, app *kit.App) {
			gate := newTurnstile()
			s := subscribe(app, slowly(10*time.Millisecond, gate.handle), kit.Object{"max_concurrency": 3})
			s.publishMany(20)
			s.awaitOpen(3)
			close(gate)
			s.awaitCount("delivered", 20)
			kit.Equal(t, "most open", s.mostOpen(), 3)
		},
		"rate_limit, which retries obey too": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500, 500, 200), kit.Object{"rate_limit": 10, "state": "paused", "retry": quickRetries(5)})
			s.publishMany(10)
			start := time.Now()
			s.setState("active")
			for i, arrival := range s.Await(12) {
				atLeast(t, "time to request "+strconv.Itoa(i+1), arrival.At.Sub(start), time.Duration(i)*100*time.Millisecond)
			}
		},
		"paused": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), kit.Object{"state": "paused"})
			s.publishMany(3)
			s.awaitSleep()
			kit.Equal(t, "requests while paused", len(s.Arrivals()), 0)
			kit.Equal(t, "backlog", s.health().Int("backlog"), 3)
			if s.health().Text("oldest_wait") == "" {
				t.Error("health shows no oldest wait")
			}
			s.setState("active")
			s.awaitCount("delivered", 3)
			kit.Equal(t, "health", s.health(), kit.Object{
				"breaker": "closed", "backlog": 0.0, "rating": "healthy", "recent_failures": nil, "old_secret_until": nil,
				"next_probe_at": nil, "held_until": nil, "oldest_wait": nil, "failing_since": nil, "filter_failing_since": nil, "disabled_reason": nil,
				"held_behind": nil, "sending_paused": false, "certificate_expires_at": nil, "last_pulled_at": nil, "not_pulled": false,
			})
		},
		"a hung neighbour costs nothing": func(t *testing.T, app *kit.App) {
			gate := newTurnstile()
			s := subscribe(app, kit.Statuses(200), nil)
			hung := kit.NewReceiver(t, gate.handle)
			id := app.Endpoint(s.tenant, hung.URL, kit.Object{"timeout": "60s"}).Text("id")
			s.publishMany(10)
			s.awaitCount("delivered", 10)
			kit.Equal(t, "the neighbour's backlog", app.Get("/v1/endpoints/"+id).Object("health").Int("backlog"), 10)
		},
	})
}

func TestAnOrderedLane(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"waits for a retry and goes on after a dead letter": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200, 500, 200, 400, 500, 500, 200), kit.Object{"ordered": true, "retry": quickRetries(2)})
			e := s.publishMany(20)
			app.Await(e[19], "delivered")
			kit.Equal(t, "arrivals", s.arrived(), append([]string{e[0], e[1], e[1], e[2], e[3], e[3]}, e[4:]...))
			kit.Equal(t, "most open", s.mostOpen(), 1)
		},
		"goes on after a discard, and takes a resend at its tail": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(400, 500, 200), kit.Object{"ordered": true, "retry": distantRetries})
			e := s.publishMany(4)
			app.AwaitAttempts(e[1], 1)
			resend(app, e[0])
			resend(app, e[3]) // a pending one keeps its place
			discard(app, e[1])
			app.Await(e[0], "delivered")
			kit.Equal(t, "arrivals", s.arrived(), append(e, e[0]))
		},
	})
}

func TestTheWindowGrowsHalvesAndGrowsBack(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	first, second, third, last := newTurnstile(), newTurnstile(), newTurnstile(), newTurnstile()
	times := func(n int, handler http.HandlerFunc) []http.HandlerFunc {
		return slices.Repeat([]http.HandlerFunc{handler}, n)
	}
	s := subscribe(app, inTurn(slices.Concat(times(4, first.handle), times(8, second.handle), times(30, third.handle), times(1, last.handle))...),
		kit.Object{"max_concurrency": 8, "retry": distantRetries, "timeout": "60s"})
	s.publishMany(55)
	s.awaitOpen(4)
	kit.Equal(t, "requests in the first window", len(s.Arrivals()), 4)

	close(first)
	s.Await(4 + 8)

	// Failing together, the eight are one overload.
	for range 8 {
		second <- 503
	}
	kit.Eventually(t, "the failures to be stored", func() bool { return app.Count(`SELECT count(*) FROM postrider.attempts`) == 4+8 })
	kit.Equal(t, "requests after the overload", len(s.Await(4+8+4)), 4+8+4)

	close(third)
	s.Await(4 + 8 + 30 + 8)
	kit.Equal(t, "most open", s.mostOpen(), 8)
}

func TestRetryAfterHoldsTheWholeEndpoint(t *testing.T) {
	t.Parallel()
	endsByItself := func(hold time.Duration) story {
		return func(t *testing.T, app *kit.App) {
			// With one attempt, no retry is left to wake the lane.
			s := subscribe(app, inTurn(retryAfter(503, strconv.Itoa(int(hold.Seconds()))), kit.Statuses(200)), kit.Object{"retry": quickRetries(1)})
			app.Await(s.publish(), "dead")
			if hold > time.Second {
				s.awaitSleep()
			}
			app.Await(s.publish(), "delivered")
			arrivals := s.Arrivals()
			atLeast(t, "the hold", arrivals[1].At.Sub(arrivals[0].At), hold)
			kit.Equal(t, "held until", s.health()["held_until"], nil)
		}
	}
	clearedBy := func(edit func(*subscriber)) story {
		return func(t *testing.T, app *kit.App) {
			s := subscribe(app, inTurn(retryAfter(429, "3600"), kit.Statuses(200)), nil)
			app.AwaitAttempts(s.publish(), 1)
			s.publish()
			s.awaitSleep()
			kit.Equal(t, "requests while held", len(s.Arrivals()), 1)
			edit(s)
			s.awaitCount("delivered", 2)
			kit.Equal(t, "held until", s.health()["held_until"], nil)
		}
	}
	together(t, kit.Start(t), map[string]story{
		"while its lane stays awake": endsByItself(time.Second),
		"while its lane sleeps":      endsByItself(4 * time.Second),
		"until a new URL":            clearedBy(func(s *subscriber) { s.app.Edit(s.id, kit.Object{"url": s.URL + "/new"}) }),
		"until a new state":          clearedBy(func(s *subscriber) { s.setState("paused"); s.setState("active") }),
	})
}

func TestHoldsAndRatesSurviveARestart(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	held := subscribe(app, retryAfter(429, "3600"), nil)
	limited := subscribe(app, kit.Statuses(200), kit.Object{"rate_limit": 0.001})
	app.AwaitAttempts(held.publish(), 1)
	app.AwaitAttempts(limited.publish(), 1)
	until := timeOf(t, held.health(), "held_until")
	app.Stop()

	app = kit.Start(t, kit.OnDatabase(app.DatabaseURL))
	for _, s := range []*subscriber{held.through(app), limited.through(app)} {
		s.publish()
		app.Edit(s.id, kit.Object{"description": "this wakes the lane, and clears nothing"})
		s.awaitSleep()
		kit.Equal(t, "requests", len(s.Arrivals()), 1)
	}
	kit.Equal(t, "held until", timeOf(t, held.through(app).health(), "held_until"), until)
}
