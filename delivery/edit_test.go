package delivery_test

import (
	"net/http"
	"slices"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestEditsReachAWaitingRetry(t *testing.T) {
	t.Parallel()
	// waiting returns a subscriber whose one delivery has failed, and would succeed next time.
	waiting := func(app *kit.App) (*subscriber, string) {
		s := subscribe(app, kit.Statuses(500, 200), kit.Object{"retry": distantRetries})
		event := s.publish()
		app.AwaitAttempts(event, 1)
		return s, event
	}
	together(t, kit.Start(t), map[string]story{
		"URL": func(t *testing.T, app *kit.App) {
			s, event := waiting(app)
			app.Edit(s.id, kit.Object{"url": s.URL + "/new"})
			attempts := app.Await(event, "delivered").List("attempts")
			kit.Equal(t, "target", s.Arrivals()[1].Target, "/new")
			kit.Equal(t, "URLs", []string{attempts[0].Text("url"), attempts[1].Text("url")}, []string{s.URL, s.URL + "/new"})
		},
		"secret and headers": func(t *testing.T, app *kit.App) {
			const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
			s, event := waiting(app)
			app.Edit(s.id, kit.Object{"secret": secret, "headers": kit.Object{"User-Agent": "Acme"}})
			resend(app, event)
			kit.Must(t, s.Await(2)[1].Verify(secret))
			kit.Equal(t, "user agent", s.Arrivals()[1].Header.Values("User-Agent"), []string{"Acme"})
		},
		"disable": func(t *testing.T, app *kit.App) {
			s, event := waiting(app)
			s.setState("disabled")
			kit.Equal(t, "reason", app.Await(event, "dead").Text("reason"), "endpoint_disabled")
			kit.Equal(t, "why disabled", s.health().Text("disabled_reason"), "manual")
			skipped := s.publish()
			kit.Equal(t, "a new delivery", app.Delivery(skipped).Text("status"), "skipped")
			refusal := app.Expect(409, "POST", "/v1/deliveries/"+app.Delivery(skipped).Text("id")+"/resend", nil)
			kit.Equal(t, "code", refusal.Text("code"), "endpoint_disabled")

			s.setState("active")
			resend(app, skipped)
			app.Await(skipped, "delivered")
			kit.Equal(t, "arrivals", s.arrived(), []string{event, skipped})
		},
		"delete, while the lane sleeps": func(t *testing.T, app *kit.App) {
			s, event := waiting(app)
			s.setState("paused")
			s.awaitSleep()
			s.delete()
			kit.Equal(t, "reason", app.Await(event, "dead").Text("reason"), "endpoint_deleted")
			kit.Equal(t, "requests", len(s.Arrivals()), 1)
		},
	})
}

func TestEditsReachAnOpenRequest(t *testing.T) {
	t.Parallel()
	// opened returns a subscriber with one request open and another delivery behind it.
	opened := func(app *kit.App) (s *subscriber, gate turnstile, open, behind string) {
		gate = newTurnstile()
		s = subscribe(app, gate.handle, kit.Object{"retry": quickRetries(5), "max_concurrency": 1})
		open = s.publish()
		s.Await(1)
		return s, gate, open, s.publish()
	}
	together(t, kit.Start(t), map[string]story{
		"a pause holds its retry back": func(t *testing.T, app *kit.App) {
			s, gate, _, _ := opened(app)
			s.setState("paused")
			s.test() // it goes first, and only once the lane knows of the pause
			s.app.Edit(s.id, kit.Object{"max_concurrency": 2})
			s.Await(2)
			gate <- 500
			gate <- 500
			close(gate)
			s.awaitSleep()
			kit.Equal(t, "requests while paused", len(s.Arrivals()), 2)
			s.setState("active")
			s.awaitCount("delivered", 2)
		},
		"its failure after a deletion is retired": func(t *testing.T, app *kit.App) {
			s, gate, open, behind := opened(app)
			s.delete()
			app.Await(behind, "dead")
			gate <- 500
			kit.Equal(t, "reason", app.Await(open, "dead").Text("reason"), "endpoint_deleted")
			kit.Equal(t, "requests", len(s.Arrivals()), 1)
		},
		"its success after disabling counts": func(t *testing.T, app *kit.App) {
			s, gate, open, behind := opened(app)
			s.setState("disabled")
			app.Await(behind, "dead")
			close(gate)
			app.Await(open, "delivered")
		},
		"the old URL's 410 does not disable the new one": func(t *testing.T, app *kit.App) {
			s, gate, open, behind := opened(app)
			app.Edit(s.id, kit.Object{"url": s.URL + "/new"})
			gate <- 410
			close(gate)
			app.AwaitAttempts(open, 1)
			app.Await(behind, "delivered")
			kit.Equal(t, "state", s.endpoint().Text("state"), "active")
		},
		"its 410 retires the rest": func(t *testing.T, app *kit.App) {
			s, gate, _, behind := opened(app)
			gate <- 410
			kit.Equal(t, "reason", app.Await(behind, "dead").Text("reason"), "endpoint_disabled")
			kit.Equal(t, "why disabled", s.health().Text("disabled_reason"), "gone")
			kit.Equal(t, "requests", len(s.Arrivals()), 1)
		},
	})
}

func TestEditsDuringABurstStrandNothing(t *testing.T) {
	t.Parallel()
	each(t, kit.Start(t), map[string]func(*subscriber){
		"URL":     func(s *subscriber) { s.app.Edit(s.id, kit.Object{"url": s.URL + "/new"}) },
		"disable": func(s *subscriber) { s.setState("disabled") },
		"delete":  (*subscriber).delete,
	}, func(t *testing.T, app *kit.App, edit func(*subscriber)) {
		s := subscribe(app, func(w http.ResponseWriter, request *http.Request) {
			if request.URL.Path != "/new" {
				w.WriteHeader(500)
			}
		}, kit.Object{"retry": quickRetries(1000)})
		var late []string
		burst := func(_ *testing.T, app *kit.App) { s.through(app).publishMany(15) }
		together(t, app, map[string]story{"a": burst, "b": burst, "edit": func(_ *testing.T, app *kit.App) {
			own := s.through(app)
			own.publishMany(5)
			edit(own)
			late = own.publishMany(5)
		}})
		s.awaitCount("pending", 0)
		for _, arrival := range s.Arrivals() {
			if arrival.Target != "/new" && slices.Contains(late, arrival.Header.Get("Webhook-Id")) {
				t.Errorf("an event published after the edit went to %s", arrival.Target)
			}
		}
	})
}

// An ordered lane sees its head even while that is being sent.
func TestADisabledOrderedLaneWaitsQuietlyForItsOpenRequest(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	app.Exec(`
		CREATE SEQUENCE updates;
		CREATE FUNCTION count_update() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM nextval('public.updates'); RETURN NULL; END $$;
		CREATE TRIGGER counted AFTER UPDATE ON postrider.deliveries EXECUTE FUNCTION count_update()`)
	s := subscribe(app, kit.Hang, kit.Object{"ordered": true, "timeout": "1s", "retry": quickRetries(100)})
	event := s.publish()
	s.Await(1)
	s.setState("disabled")
	app.Await(event, "dead")
	if updates := app.Count(`SELECT last_value FROM updates`); updates > 20 {
		t.Errorf("retiring one delivery took %d statements", updates)
	}
}

func TestATestEventIsSentOnceInEveryState(t *testing.T) {
	t.Parallel()
	type row struct {
		settings kit.Object
		first    http.HandlerFunc // the answer to an ordinary event, if one is sent
	}
	each(t, kit.Start(t), map[string]row{
		"not subscribed":         {settings: kit.Object{"event_types": []string{"other"}}},
		"paused":                 {settings: kit.Object{"state": "paused"}},
		"paused and ordered":     {settings: kit.Object{"state": "paused", "ordered": true}},
		"disabled":               {settings: kit.Object{"state": "disabled"}},
		"held":                   {first: retryAfter(429, "3600")},
		"over its rate":          {kit.Object{"rate_limit": 0.001}, kit.Statuses(200)},
		"ordered behind a retry": {kit.Object{"ordered": true, "retry": distantRetries}, kit.Statuses(500)},
	}, func(t *testing.T, app *kit.App, row row) {
		s := subscribe(app, row.first, row.settings)
		state := s.endpoint().Text("state")
		if row.first != nil {
			app.AwaitAttempts(s.publish(), 1)
		}
		want := s.arrived()
		s.publish()
		app.Endpoint(s.tenant, s.URL, nil) // a neighbour, which gets no test

		s.Handle(kit.Statuses(500, 200))
		failed := s.test()
		kit.Equal(t, "attempts", app.Await(failed, "discarded").Int("attempt_count"), 1)
		passed := s.test()
		app.Await(passed, "delivered")
		kit.Equal(t, "arrivals", s.arrived(), append(want, failed, passed))
		kit.Equal(t, "state", s.endpoint().Text("state"), state)
	})
}
