package delivery_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func TestWhatAnAnswerMeans(t *testing.T) {
	t.Parallel()
	type fate struct {
		Status, Reason, Endpoint string
		Attempts                 int
	}
	type row struct {
		answer  int
		retried []int
		want    fate
	}
	delivered, exhausted := fate{"delivered", "", "active", 1}, fate{"dead", "exhausted", "active", 2}
	rows := map[string]row{
		"404 in retry_statuses": {404, []int{404}, exhausted},
		"409 in retry_statuses": {409, []int{409}, exhausted},
		"403 beside them":       {403, []int{404, 409}, fate{"dead", "rejected", "active", 1}},
	}
	for want, answers := range map[fate][]int{
		delivered:                         {200, 202, 204, 409},
		exhausted:                         {304, 408, 421, 425, 429, 500, 502, 503, 504},
		{"dead", "rejected", "active", 1}: {400, 401, 404, 413, 422},
		{"dead", "gone", "disabled", 1}:   {410},
	} {
		for _, answer := range answers {
			rows[strconv.Itoa(answer)] = row{answer: answer, want: want}
		}
	}
	each(t, kit.Start(t), rows, func(t *testing.T, app *kit.App, row row) {
		s := subscribe(app, kit.Statuses(row.answer), kit.Object{"retry": quickRetries(2), "retry_statuses": row.retried})
		got := app.Await(s.publish(), row.want.Status)
		kit.Equal(t, "fate", fate{got.Text("status"), got.Text("reason"), s.endpoint().Text("state"), got.Int("attempt_count")}, row.want)
		kit.Equal(t, "requests", len(s.Arrivals()), row.want.Attempts)
		kit.Equal(t, "status code", got.List("attempts")[0].Int("status_code"), row.answer)
		kit.Equal(t, "next attempt", got["next_attempt_at"], nil)
	})
}

func TestA409IsSuspectUnlessAnAttemptMayHaveArrived(t *testing.T) {
	t.Parallel()
	type row struct {
		first   http.HandlerFunc
		timeout any
		suspect bool
	}
	each(t, kit.Start(t), map[string]row{
		"at once":         {first: kit.Statuses(409), suspect: true},
		"after 500":       {first: kit.Statuses(500), suspect: true},
		"after 503":       {first: kit.Statuses(503), suspect: true},
		"after 502":       {first: kit.Statuses(502)},
		"after 504":       {first: kit.Statuses(504)},
		"after a success": {first: kit.Statuses(200)},
		"after a timeout": {first: kit.Hang, timeout: "500ms"},
		"after a break":   {first: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
	}, func(t *testing.T, app *kit.App, row row) {
		s := subscribe(app, inTurn(row.first, kit.Statuses(409)), kit.Object{"retry": quickRetries(100), "timeout": row.timeout})
		event := s.publish()
		kit.Equal(t, "suspect", app.Await(event, "delivered")["suspect"], any(row.suspect))

		// Another 409 proves no more than the first did.
		resend(app, event)
		kit.Equal(t, "suspect after a resend", app.Await(event, "delivered")["suspect"], any(row.suspect))

		s.Handle(kit.Statuses(200))
		resend(app, event)
		kit.Equal(t, "suspect after a 200", app.Await(event, "delivered")["suspect"], any(false))
	})
}

func TestTheFinalStatusAloneDecides(t *testing.T) {
	t.Parallel()
	stories := map[string]story{
		"HTML labelled JSON, after early hints": func(t *testing.T, app *kit.App) {
			s := subscribe(app, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(http.StatusEarlyHints)
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, "<h1>Error</h1>")
			}, nil)
			attempt := app.Await(s.publish(), "delivered").List("attempts")[0]
			kit.Equal(t, "status", attempt.Int("status_code"), 200)
			kit.Equal(t, "body", attempt.Text("response_body"), "<h1>Error</h1>")
			kit.Equal(t, "type", attempt.Object("response_headers").Text("Content-Type"), "application/json")
		},
	}
	for _, status := range []int{301, 302, 307, 308} {
		stories[strconv.Itoa(status)] = func(t *testing.T, app *kit.App) {
			s := subscribe(app, func(w http.ResponseWriter, request *http.Request) {
				if request.URL.Path != "/moved" {
					http.Redirect(w, request, "/moved", status)
				}
			}, kit.Object{"retry": quickRetries(2)})
			attempt := app.Await(s.publish(), "dead").List("attempts")[0]
			kit.Equal(t, "location", attempt.Object("response_headers").Text("Location"), "/moved")
			contains(t, "error", attempt.Text("error"), "/moved")
			kit.Equal(t, "requests", len(s.Arrivals()), 2)
		}
	}
	together(t, kit.Start(t), stories)
}

// endlessly writes start, and then the chunk again and again until the sender leaves.
func endlessly(start, chunk string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			panic(err)
		}
		defer conn.Close()
		for _, err = fmt.Fprint(conn, start); err == nil; _, err = fmt.Fprint(conn, chunk) {
			time.Sleep(pause)
		}
	}
}

func TestNoAnswerCanStopItsRecord(t *testing.T) {
	t.Parallel()
	const ok = "HTTP/1.1 200 OK\r\n"
	succeeds := func(handler http.HandlerFunc) story {
		return func(t *testing.T, app *kit.App) {
			// Waiting out this timeout would outlast the test's patience.
			s := subscribe(app, handler, kit.Object{"timeout": "60s"})
			attempt := app.Await(s.publish(), "delivered").List("attempts")[0]
			kit.Equal(t, "status", attempt.Int("status_code"), 200)
			kit.Equal(t, "requests", len(s.Arrivals()), 1)
			if kept := len(attempt.Text("response_body")); kept > 4096 {
				t.Errorf("%d bytes of the body were kept", kept)
			}
		}
	}
	timesOut := func(handler http.HandlerFunc, timeout string) story {
		return func(t *testing.T, app *kit.App) {
			s := subscribe(app, handler, kit.Object{"timeout": timeout, "retry": quickRetries(1)})
			kit.Equal(t, "cause", app.Await(s.publish(), "dead").Text("cause"), "timeout")
		}
	}
	together(t, kit.Start(t), map[string]story{
		"binary body":       succeeds(endlessly(ok+"Content-Length: 4\r\n\r\n\x1f\x8b\x00\xff", "\r\n", time.Second)),
		"binary header":     succeeds(endlessly(ok+"X-Odd: \xff\xfe\\u0000\r\nContent-Length: 0\r\n\r\n", "\r\n", time.Second)),
		"false encoding":    succeeds(endlessly(ok+"Content-Encoding: gzip\r\nContent-Length: 2\r\n\r\nok", "\r\n", time.Second)),
		"broken chunks":     succeeds(endlessly(ok+"Transfer-Encoding: chunked\r\n\r\nzz\r\n", "\r\n", time.Second)),
		"endless body":      succeeds(endlessly(ok+"\r\n", strings.Repeat("x", 1<<14), 0)),
		"one byte a second": succeeds(endlessly(ok+"\r\n", "x", time.Second)),
		"headers that drip": timesOut(endlessly(ok, "X-More: 1\r\n", 20*time.Millisecond), "200ms"),
	})
}

func TestRetryAfterInAnyForm(t *testing.T) {
	t.Parallel()
	type row struct {
		header      string
		least, most time.Duration
		held        bool
	}
	backoff := func(header string) row { return row{header, 5 * time.Minute, 10 * time.Minute, false} }
	start := time.Now()
	each(t, kit.Start(t), map[string]row{
		"less than the backoff": {"120", 5 * time.Minute, 10 * time.Minute, true},
		"seconds":               {"3600", time.Hour, time.Hour, true},
		"date":                  {start.Add(2*time.Hour + time.Second).UTC().Format(http.TimeFormat), 2 * time.Hour, 2*time.Hour + time.Second, true},
		"30 digits":             {strings.Repeat("9", 30), 6 * time.Hour, 6 * time.Hour, true},
		"past date":             backoff("Wed, 21 Oct 2015 07:28:00 GMT"),
		"zero":                  backoff("0"),
		"negative":              backoff("-1"),
		"soon":                  backoff("soon"),
	}, func(t *testing.T, app *kit.App, row row) {
		s := subscribe(app, retryAfter(429, row.header), kit.Object{"retry": kit.Object{"initial_delay": "10m"}})
		next := timeOf(t, app.AwaitAttempts(s.publish(), 1), "next_attempt_at")
		atLeast(t, "the wait", next.Sub(start), row.least)
		if left := time.Until(next); left > row.most {
			t.Errorf("the retry is %v away, want at most %v", left, row.most)
		}
		kit.Equal(t, "held", s.health()["held_until"] != nil, row.held)
	})
}

func TestRetriesKeepToTheirSchedule(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"delays grow": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500), kit.Object{"retry": kit.Object{"initial_delay": "40ms", "factor": 4, "max_attempts": 4}})
			app.Await(s.publish(), "dead")
			arrivals := s.Arrivals()
			for i, least := range []int{20, 80, 320} {
				atLeast(t, fmt.Sprint("wait ", i+1), arrivals[i+1].At.Sub(arrivals[i].At), time.Duration(least)*time.Millisecond)
			}
		},
		"max_age ends them": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500), kit.Object{"retry": kit.Object{
				"initial_delay": "100ms", "factor": 1, "max_attempts": 10000, "max_age": "500ms",
			}})
			dead := app.Await(s.publish(), "dead")
			kit.Equal(t, "reason", dead.Text("reason"), "exhausted")
			atLeast(t, "age", timeOf(t, dead, "status_since").Sub(timeOf(t, dead.List("attempts")[0], "started_at")), 500*time.Millisecond)
		},
		"age counts from the budget's first attempt": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500, 400, 500, 200), kit.Object{"state": "paused", "retry": quickRetries(5)})
			event := s.publish()
			const age = `UPDATE postrider.deliveries SET created_at = created_at - $2::interval, status_since = status_since - $2::interval,
				budget_started_at = budget_started_at - $2::interval WHERE endpoint_id = $1`
			app.Exec(age, s.uuid(), "30 days")
			s.setState("active")
			kit.Equal(t, "reason", app.Await(event, "dead").Text("reason"), "rejected")
			app.Exec(age, s.uuid(), "30 days")
			resend(app, event)
			kit.Equal(t, "attempts", app.Await(event, "delivered").Int("attempt_count"), 4)
		},
	})
}
