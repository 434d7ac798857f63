package delivery_test

import (
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func (s *subscriber) publishKeyed(key string, n int) (events []string) {
	s.app.T.Helper()
	for range n {
		events = append(events, s.publishWith(kit.Object{"ordering_key": key}))
	}
	return events
}

// failing answers with the status for one key, and 200 for the rest.
func failing(key string, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("X-Ordering-Key") == key {
			w.WriteHeader(status)
		}
	}
}

func TestOrderByKey(t *testing.T) {
	t.Parallel()
	byKey := kit.Object{"order_by_key": true, "retry": distantRetries}
	// stuck returns a subscriber with three events of a key whose first has failed.
	stuck := func(app *kit.App) (*subscriber, []string) {
		s := subscribe(app, failing("a", 500), byKey)
		events := s.publishKeyed("a", 3)
		app.AwaitAttempts(events[0], 1)
		s.awaitAside("key", 2)
		s.Handle(kit.Statuses(200))
		return s, events
	}
	together(t, kit.Start(t), map[string]story{
		"keys go side by side, and each in order": func(t *testing.T, app *kit.App) {
			gate := newTurnstile()
			s := subscribe(app, gate.handle, byKey)
			a, b := s.publishKeyed("a", 3), s.publishKeyed("b", 3)
			s.awaitOpen(2)
			close(gate)
			s.awaitCount("delivered", 6)
			kit.Equal(t, "most open", s.mostOpen(), 2)
			for _, own := range [][]string{a, b} {
				kit.Equal(t, "order", slices.DeleteFunc(s.arrived(), func(event string) bool { return !slices.Contains(own, event) }), own)
			}
		},
		"a failing key holds back only itself": func(t *testing.T, app *kit.App) {
			s, a := stuck(app)
			b, plain := s.publishKeyed("b", 1)[0], s.publish()
			app.Await(b, "delivered")
			app.Await(plain, "delivered")
			resend(app, a[2]) // which must not overtake
			s.awaitAside("key", 2)
			resend(app, a[0])
			s.awaitCount("delivered", 5)
			kit.Equal(t, "order", s.arrived()[3:], a)
		},
		"a discard passes the key on": func(t *testing.T, app *kit.App) {
			s, a := stuck(app)
			discard(app, a[1])
			discard(app, a[0])
			app.Await(a[2], "delivered")
			kit.Equal(t, "arrivals", s.arrived(), []string{a[0], a[2]})
		},
		"a discarded request must end before the next starts": func(t *testing.T, app *kit.App) {
			gate := newTurnstile()
			s := subscribe(app, gate.handle, byKey)
			a := s.publishKeyed("a", 2)
			s.awaitOpen(1)
			s.awaitAside("key", 1)
			discard(app, a[0])
			b := s.publishKeyed("b", 1)
			s.awaitOpen(2)
			kit.Equal(t, "arrivals", s.arrived(), []string{a[0], b[0]})
			close(gate)
			app.Await(a[1], "delivered")
		},
		"turning it off frees all": func(t *testing.T, app *kit.App) {
			s, _ := stuck(app)
			app.Edit(s.id, kit.Object{"order_by_key": false})
			s.awaitCount("delivered", 2)
		},
		"turning it on orders the backlog": func(t *testing.T, app *kit.App) {
			s := subscribe(app, slowly(5*time.Millisecond, kit.Statuses(200)), kit.Object{"state": "paused"})
			a := s.publishKeyed("a", 10)
			app.Edit(s.id, kit.Object{"order_by_key": true, "state": "active"})
			s.awaitCount("delivered", 10)
			kit.Equal(t, "order", s.arrived(), a)
			kit.Equal(t, "most open", s.mostOpen(), 1)
		},
		"a dead letter leaves a gap": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(400, 200), byKey)
			a := s.publishKeyed("a", 2)
			app.Await(a[1], "delivered")
			kit.Equal(t, "the first", app.Delivery(a[0]).Text("status"), "dead")
		},
		"a recovery does not wait for a later event's schedule": func(t *testing.T, app *kit.App) {
			s, a := stuck(app)
			s.publishWith(kit.Object{"ordering_key": "a", "deliver_at": time.Now().Add(24 * time.Hour)})
			s.setState("disabled")
			s.awaitCount("dead", 3)
			app.Expect(202, "POST", "/v1/endpoints/"+s.id+"/recover", kit.Object{"since": time.Now().Add(-time.Hour)})
			s.awaitCount("delivered", 3)
			resend(app, a[1])
			s.Await(5)
			kit.Equal(t, "order", s.arrived()[1:], append(a, a[1]))
		},
		"turning it on knows the place of what was scheduled": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), kit.Object{"state": "paused"})
			first := s.publishWith(kit.Object{"ordering_key": "a", "deliver_at": soon()})
			second := s.publishKeyed("a", 1)[0]
			s.awaitAside("time", 0)
			app.Edit(s.id, kit.Object{"order_by_key": true, "state": "active"})
			s.awaitCount("delivered", 2)
			kit.Equal(t, "order", s.arrived(), []string{first, second})
		},
		"a scheduled event keeps its place": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), byKey)
			first := s.publishWith(kit.Object{"ordering_key": "a", "deliver_at": soon()})
			second := s.publishKeyed("a", 1)[0]
			app.Await(second, "delivered")
			kit.Equal(t, "order", s.arrived(), []string{first, second})
		},
	})
}

func TestADeadLetterHoldsWhatFollowsIt(t *testing.T) {
	t.Parallel()
	stories := map[string]story{}
	for _, order := range []string{"ordered", "order_by_key"} {
		for name, c := range map[string]struct {
			free func(s *subscriber, dead string)
			from int // the first of the events that arrives afterwards
		}{
			"resent": {func(s *subscriber, dead string) { resend(s.app, dead) }, 0},
			"all resent": {func(s *subscriber, _ string) {
				s.app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": s.tenant})
			}, 0},
			"discarded": {func(s *subscriber, dead string) { discard(s.app, dead) }, 1},
			"all discarded": {func(s *subscriber, _ string) {
				s.app.Expect(202, "POST", "/v1/discards", kit.Object{"tenant": s.tenant})
			}, 1},
			"erased": {func(s *subscriber, dead string) {
				s.app.Do("DELETE", "/v1/events/"+dead+"/payload", nil)
			}, 1},
			"turned off": {func(s *subscriber, _ string) { s.app.Edit(s.id, kit.Object{"hold_on_dead": false}) }, 1},
		} {
			stories[order+", "+name] = func(t *testing.T, app *kit.App) {
				s := subscribe(app, kit.Statuses(400, 200), kit.Object{order: true, "hold_on_dead": true})
				events := s.publishKeyed("a", 3)
				app.Await(events[0], "dead")
				s.awaitSleep()
				kit.Equal(t, "requests", len(s.Arrivals()), 1)
				c.free(s, events[0])
				app.Await(events[2], "delivered")
				kit.Equal(t, "arrivals", s.arrived()[1:], events[c.from:])
			}
		}
	}
	together(t, kit.Start(t), stories)
}

func TestKeysKeepTheirOrderWhilePublishersRaceTheLane(t *testing.T) {
	t.Parallel()
	const keys, each = 8, 60
	app := kit.Start(t)
	var requests atomic.Int64
	s := subscribe(app, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1)%7 == 0 {
			w.WriteHeader(500)
		}
	}, kit.Object{"order_by_key": true, "retry": quickRetries(100)})
	var published [keys][]string
	var publishing sync.WaitGroup
	for key := range keys {
		publishing.Go(func() { published[key] = s.publishKeyed(strconv.Itoa(key), each) })
	}
	publishing.Wait()
	s.awaitCount("delivered", keys*each)

	var arrived [keys][]string
	for _, arrival := range s.Arrivals() {
		key, _ := strconv.Atoi(arrival.Header.Get("X-Ordering-Key"))
		arrived[key] = slices.Compact(append(arrived[key], arrival.Header.Get("Webhook-Id")))
	}
	kit.Equal(t, "order", arrived, published)
}
