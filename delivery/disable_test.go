package delivery_test

import (
	"net/http"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/duration"
)

// failedFor rewrites a sleeping lane's past, as if its failures had gone on for that long.
func (s *subscriber) failedFor(span time.Duration) {
	s.app.T.Helper()
	s.awaitSleep()
	s.app.Exec(`
		UPDATE postrider.lanes SET failing_since = failing_since - $2::interval, pace = pace || jsonb_build_object('failed_for', $3::bigint)
		WHERE endpoint_id = $1`, s.uuid(), span, int64(span))
}

func TestOnlyLastingFailureDisables(t *testing.T) {
	t.Parallel()
	staysActive := func(t *testing.T, s *subscriber) {
		s.Handle(kit.Statuses(503))
		kit.Equal(t, "the event", s.app.AwaitAttempts(s.publish(), 1).Text("status"), "pending")
		kit.Equal(t, "state", s.endpoint().Text("state"), "active")
	}
	together(t, kit.Start(t), map[string]story{
		"not six quiet days": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(400), kit.Object{"retry": distantRetries})
			s.publishMany(20)
			s.awaitCount("dead", 20)
			s.awaitSleep()
			app.Exec(`
				UPDATE postrider.lanes SET failing_since = now() - interval '6 days',
					pace = pace || jsonb_build_object('failed_at', now() - interval '6 days')
				WHERE endpoint_id = $1`, s.uuid())
			staysActive(t, s)
		},
		"not a lane that has only an old failing_since": func(t *testing.T, app *kit.App) {
			s := subscribe(app, nil, kit.Object{"retry": distantRetries})
			s.awaitSleep()
			app.Exec(`UPDATE postrider.lanes SET failing_since = now() - interval '60 days', pace = '{"failures": 30}' WHERE endpoint_id = $1`, s.uuid())
			staysActive(t, s)
		},
		"not five days in which nothing was given up": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500), kit.Object{"retry": distantRetries})
			app.AwaitAttempts(s.publish(), 1)
			s.failedFor(5 * duration.Day)
			staysActive(t, s)
		},
		"five days behind an open breaker, with untried deliveries to probe with": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500), kit.Object{"max_concurrency": 1, "retry": distantRetries})
			s.publishMany(40)
			s.awaitBreaker()
			s.failedFor(5 * duration.Day)
			app.Exec(`
				UPDATE postrider.deliveries SET budget_started_at = budget_started_at - interval '5 days', next_attempt_at = now()
				WHERE endpoint_id = $1 AND attempt_count > 0`, s.uuid())
			kit.Eventually(t, "the endpoint to be disabled", func() bool { return s.health().Text("disabled_reason") == "failing" })
			kit.Eventually(t, "the outcome that disabled it to be stored", func() bool {
				return app.Count(`SELECT count(*) FROM postrider.deliveries WHERE endpoint_id = $1 AND reason = 'exhausted'`, s.uuid()) == 1
			})
		},
	})
}

func TestATestChangesNothing(t *testing.T) {
	t.Parallel()
	type row struct {
		answer         http.HandlerFunc
		status, reason string
	}
	app := kit.Start(t)
	each(t, app, map[string]row{
		"410":             {kit.Statuses(410), "discarded", "gone"},
		"404":             {kit.Statuses(404), "discarded", "rejected"},
		"429 with a wait": {retryAfter(429, "3600"), "discarded", "exhausted"},
		"409":             {kit.Statuses(409), "delivered", ""},
		"200":             {kit.Statuses(200), "delivered", ""},
	}, func(t *testing.T, app *kit.App, row row) {
		s := subscribe(app, row.answer, kit.Object{"rate_limit": 0.001})
		before := s.endpoint()
		test := app.AwaitAttempts(s.test(), 1)
		kit.Equal(t, "the test", []any{test["status"], test.Text("reason"), test["suspect"]}, []any{row.status, row.reason, false})
		s.awaitSleep()
		kit.Equal(t, "the endpoint", s.endpoint(), before)
		kit.Equal(t, "untouched lanes", app.Count(`SELECT count(*) FROM postrider.lanes WHERE endpoint_id = $1 AND pace - 'revision' = '{}'`, s.uuid()), 1)
	})
	kit.Equal(t, "attempts in the chart", app.Count(`SELECT coalesce(sum(delivered + retried + dead), 0) FROM postrider.activity`), 0)
}
