package delivery_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/share/turns"
	kit "example.com/postrider/internal/test/testkit"
)

func TestFormatsAndTransforms(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"the body is signed, and the ids stay the event's": func(t *testing.T, app *kit.App) {
			s, plain := subscribe(app, kit.Statuses(500, 200), kit.Object{
				"format": "form", "transform": `{"n": payload.n, "tags": tags.join("/"), "of": tenant}`, "retry": quickRetries(2),
			}), kit.NewReceiver(t, kit.Statuses(200))
			app.Endpoint(s.tenant, plain.URL, nil)
			event := s.publishWith(kit.Object{"tags": []string{"eu", "b2b"}, "payload": kit.Object{"n": int64(9007199254740993)}})
			original := plain.Await(1)[0]
			kit.Equal(t, "the other endpoint's body", string(original.Body), `{"n":9007199254740993}`)
			for _, arrival := range s.Await(2) { // The retry is read from the database.
				kit.Must(t, arrival.Verify(s.secret))
				kit.Equal(t, "body", string(arrival.Body), "n=9007199254740993&of="+s.tenant+"&tags=eu%2Fb2b")
				kit.Equal(t, "type", arrival.Header.Get("Content-Type"), "application/x-www-form-urlencoded")
				kit.Equal(t, "id", arrival.Header.Get("Webhook-Id"), event)
				kit.Equal(t, "key", arrival.Header.Get("X-Idempotency-Key"), original.Header.Get("X-Idempotency-Key"))
			}
		},
		"failures blame no receiver, and are resent once mended": func(t *testing.T, app *kit.App) {
			const failures = 25 // which would open the breaker
			s := subscribe(app, kit.Statuses(200), kit.Object{"transform": `payload.total`})
			events := s.publishMany(failures)
			s.awaitCount("dead", failures)
			dead := app.Delivery(events[0])
			kit.Equal(t, "reason", dead.Text("reason"), "transform_failed")
			kit.Equal(t, "error", app.Get("/v1/deliveries/" + dead.Text("id")).List("attempts")[0].Text("error"),
				"the transform failed at line 1, column 8: no such key: total")
			kit.Equal(t, "requests", len(s.Arrivals()), 0)
			health := app.Get("/v1/endpoints/" + s.id).Object("health")
			kit.Equal(t, "health", []any{health["failing_since"], health["recent_failures"]}, []any{nil, nil})

			app.Edit(s.id, kit.Object{"transform": `{"total": payload.?total.orValue(0)}`})
			app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": s.tenant, "status": "dead", "reason": "transform_failed"})
			kit.Equal(t, "body", string(s.Await(failures)[0].Body), `{"total":0}`)
		},
		"an error that quotes the payload is not logged, and is erased with it": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), kit.Object{"transform": `{"a": 1}[payload]`})
			event := app.Publish(s.tenant, "a", `"ann@example.com"`)
			path := "/v1/deliveries/" + app.Await(event, "dead").Text("id")
			quotes := func() bool { return strings.Contains(string(app.Do("GET", path, nil).Body), "ann@example.com") }
			kit.Equal(t, "it is quoted at first", quotes(), true)
			kit.Eventually(t, "the attempt's line", func() bool { return strings.Contains(app.Log(), `"endpoint_id":"`+s.id+`","tenant"`) })
			kit.Equal(t, "it is logged", strings.Contains(app.Log(), "ann@example.com"), false)
			app.Do("DELETE", "/v1/events/"+event+"/payload", nil)
			kit.Equal(t, "it is quoted once erased", quotes(), false)
		},
		"a tenant's erasure takes its transforms": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), kit.Object{"transform": `"private 1"`})
			for _, transform := range []string{`"private 2"`, `"private 1"`} {
				app.Edit(s.id, kit.Object{"transform": transform})
			}
			const kept = `SELECT (SELECT count(*) FROM postrider.shapes WHERE transform ~ 'private') + (SELECT count(*) FROM postrider.endpoints WHERE transform ~ 'private')`
			kit.Equal(t, "two versions and the endpoint's", app.Count(kept), 3)
			app.Do("DELETE", "/v1/tenants/"+s.tenant, nil)
			kit.Eventually(t, "them to go", func() bool { return app.Count(kept) == 0 })
		},
	})
}

func TestShapedBodiesCountAgainstMemory(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Delivery.PayloadMemory = 100_000 })
	// The second round would get less if the first had kept any.
	for range 2 {
		gate := newTurnstile()
		s := subscribe(app, gate.handle, kit.Object{"transform": `[payload]` + strings.Repeat(`.map(x, x + x)`, 12) + `[0]`})
		app.Edit(s.id, kit.Object{"state": "paused"})
		for range 4 {
			app.Publish(s.tenant, "a", `"123456789012345"`) // which becomes 60 KiB
		}
		app.Edit(s.id, kit.Object{"state": "active"})
		s.awaitOpen(2) // one that fits, and the one that a tenant may always have
		other := subscribe(app, kit.Statuses(200), kit.Object{"format": "envelope"})
		app.Await(other.publish(), "delivered")
		kit.Equal(t, "most open", s.mostOpen(), 2)
		close(gate)
		s.awaitCount("delivered", 4)
		kit.Equal(t, "attempts", app.Count(`SELECT sum(attempt_count) FROM postrider.deliveries WHERE tenant = $1`, s.tenant), 4)
	}
}

// Not parallel, as it holds the whole process's turns for programs.
func TestWaitingForATurnIsNoAttempt(t *testing.T) {
	app := kit.Start(t)
	s := subscribe(app, kit.Statuses(200), kit.Object{"transform": `"old"`})
	formatted := subscribe(app, kit.Statuses(200), kit.Object{"format": "slack"})
	var held []*turns.Turn
	release := func() {
		for _, turn := range held {
			turn.End()
		}
	}
	defer release()
	for range max(1, runtime.GOMAXPROCS(0)-1) {
		turn, err := turns.Processors.Take(t.Context(), "the test")
		kit.Must(t, err)
		held = append(held, turn)
	}

	event := s.publish()
	app.Await(formatted.publish(), "delivered")
	app.Edit(s.id, kit.Object{"content_type": "text/new"})
	time.Sleep(lane.FreshFor) // after which an edit binds
	release()
	kit.Equal(t, "attempts", app.Await(event, "delivered").Int("attempt_count"), 1)
	kit.Equal(t, "type", s.Await(1)[0].Header.Get("Content-Type"), "text/new")
}
