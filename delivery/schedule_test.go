package delivery_test

import (
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

// soon is far enough ahead that a publish on a slow machine comes before it.
func soon() time.Time { return time.Now().Add(3 * time.Second) }

func tomorrow() time.Time { return time.Now().Add(24 * time.Hour) }

func TestAScheduledEventGoesAtItsTime(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"and holds up no other, even in order": func(t *testing.T, app *kit.App) {
			s, at := subscribe(app, kit.Statuses(200), kit.Object{"ordered": true}), soon()
			s.publishWith(kit.Object{"deliver_at": tomorrow()})
			scheduled := s.publishWith(kit.Object{"deliver_at": at})
			app.Await(s.publish(), "delivered")
			attempt := app.Await(scheduled, "delivered").List("attempts")[0]
			atLeast(t, "time after deliver_at", timeOf(t, attempt, "started_at").Sub(at), 0)
			kit.Equal(t, "oldest wait", s.health()["oldest_wait"], nil)
		},
		"and nothing hurries it": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), nil)
			event := s.publishWith(kit.Object{"deliver_at": tomorrow()})
			app.Edit(s.id, kit.Object{"url": s.URL + "/moved"})
			app.Expect(202, "POST", "/v1/endpoints/"+s.id+"/recover", kit.Object{"rate": 100})
			discard(app, event)
			resend(app, event)
			app.Await(s.publish(), "delivered")
			s.awaitSleep()
			s.awaitAside("time", 1)
			kit.Equal(t, "requests", len(s.Arrivals()), 1)
		},
		"unless its endpoint is deleted": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), nil)
			event := s.publishWith(kit.Object{"deliver_at": tomorrow()})
			s.delete()
			kit.Equal(t, "reason", app.Await(event, "dead").Text("reason"), "endpoint_deleted")
		},
	})
}

func TestAnExpiredEventIsNeverSent(t *testing.T) {
	t.Parallel()
	// Each makes the next event wait, and says how many requests it may have had.
	each(t, kit.Start(t), map[string]func(*kit.App) (*subscriber, int){
		"for a retry": func(app *kit.App) (*subscriber, int) {
			return subscribe(app, kit.Statuses(500), kit.Object{"retry": distantRetries}), 1
		},
		"for a pause": func(app *kit.App) (*subscriber, int) {
			s := subscribe(app, kit.Statuses(200), nil)
			startPause(app, kit.Object{"tenant": s.tenant})
			s.publish()
			s.awaitSleep()
			return s, 0
		},
		"for its endpoint": func(app *kit.App) (*subscriber, int) {
			return subscribe(app, kit.Statuses(200), kit.Object{"state": "paused"}), 0
		},
		"for its turn": func(app *kit.App) (*subscriber, int) {
			s := subscribe(app, kit.Statuses(500), kit.Object{"order_by_key": true, "retry": distantRetries})
			s.publishWith(kit.Object{"ordering_key": "k"})
			return s, 0
		},
	}, func(t *testing.T, app *kit.App, prepare func(*kit.App) (*subscriber, int)) {
		s, most := prepare(app)
		expired := app.Await(s.publishWith(kit.Object{"expires_at": soon(), "ordering_key": "k"}), "discarded")
		kit.Equal(t, "reason", expired.Text("reason"), "expired")
		if attempts := expired.Int("attempt_count"); attempts > most {
			t.Errorf("it had %d attempts", attempts)
		}
	})
}
