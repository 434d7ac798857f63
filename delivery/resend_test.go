package delivery_test

import (
	"bytes"
	"log/slog"
	"sync"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestAResendSendsExactlyWhatWasAsked(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"twice in turn": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), nil)
			other := s.publish()
			app.Await(other, "delivered")
			event := s.publish()
			for range 2 {
				app.Await(event, "delivered")
				resend(app, event)
			}
			attempts := app.Await(event, "delivered").List("attempts")
			s.awaitSleep()
			kit.Equal(t, "arrivals", s.arrived(), []string{other, event, event, event})
			kit.Equal(t, "who asked for the first", attempts[0]["requested_by"], nil)
			if attempts[2].Text("requested_by") == "" {
				t.Error("the resend does not say who asked for it")
			}
		},
		"with a retry waiting, one chain remains": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(500), kit.Object{"retry": distantRetries})
			event := s.publish()
			app.AwaitAttempts(event, 1)
			app.Edit(s.id, kit.Object{"retry": quickRetries(3)})
			resend(app, event)
			kit.Equal(t, "attempts", app.Await(event, "dead").Int("attempt_count"), 1+3)
			s.awaitSleep()
			kit.Equal(t, "requests", len(s.Arrivals()), 1+3)
		},
		"past a hold, which the others still obey": func(t *testing.T, app *kit.App) {
			s := subscribe(app, inTurn(retryAfter(429, "3600"), kit.Statuses(200)), nil)
			event := s.publish()
			app.AwaitAttempts(event, 1)
			s.publish()
			resend(app, event)
			app.Await(event, "delivered")
			s.awaitSleep()
			kit.Equal(t, "arrivals", s.arrived(), []string{event, event})
		},
		"not past a pause": func(t *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), kit.Object{"state": "paused"})
			event := s.publish()
			resend(app, event)
			s.awaitSleep()
			kit.Equal(t, "requests while paused", len(s.Arrivals()), 0)
			s.setState("active")
			kit.Equal(t, "attempts", app.Await(event, "delivered").Int("attempt_count"), 1)
		},
	})
}

func TestResendsAndDiscardsRaceAnOpenRequest(t *testing.T) {
	t.Parallel()
	type row struct {
		act     []func(*kit.App, string)
		answers []int
		want    string
	}
	do := func(acts ...func(*kit.App, string)) []func(*kit.App, string) { return acts }
	each(t, kit.Start(t), map[string]row{
		"an older rejection only adds history":   {do(resend), []int{400, 200}, "delivered"},
		"an older failure spends no new budget":  {do(resend), []int{500, 500, 500}, "dead"},
		"two resends are one":                    {do(resend, resend), []int{500, 200}, "delivered"},
		"a failure leaves a discard standing":    {do(discard), []int{500}, "discarded"},
		"a rejection leaves a discard standing":  {do(discard), []int{400}, "discarded"},
		"a success wins over a discard":          {do(discard), []int{200}, "delivered"},
		"a success wins over a discarded resend": {do(resend, discard), []int{200}, "delivered"},
		"a resend brings a discarded one back":   {do(discard, resend), []int{400, 200}, "delivered"},
	}, func(t *testing.T, app *kit.App, row row) {
		gate := newTurnstile()
		s := subscribe(app, gate.handle, kit.Object{"retry": quickRetries(2)})
		event := s.publish()
		s.Await(1)
		for _, act := range row.act {
			act(app, event)
		}
		for _, status := range row.answers {
			gate <- status
		}
		close(gate)
		s.awaitSleep()
		delivery := app.Delivery(event)
		kit.Equal(t, "status", delivery.Text("status"), row.want)
		kit.Equal(t, "most open", s.mostOpen(), 1)
		var answers []int
		for _, attempt := range delivery.List("attempts") {
			answers = append(answers, attempt.Int("status_code"))
		}
		kit.Equal(t, "answers", answers, row.answers)
	})
}

// stalledLog is a log whose reader has stopped reading at the first attempt.
type stalledLog chan struct{}

func (resumed stalledLog) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(`msg=attempt`)) {
		<-resumed
	}
	return len(line), nil
}

// The log is written after an outcome commits and before its lane hears so,
// which lets this test hold that moment open.
func TestAResendRightAfterTheOutcomeIsNotLost(t *testing.T) {
	t.Parallel()
	log := make(stalledLog)
	resume := sync.OnceFunc(func() { close(log) })
	defer resume()
	app := kit.Start(t, func(c *node.Config) { c.Log = slog.New(slog.NewTextHandler(log, nil)) })
	s := subscribe(app, kit.Statuses(400, 200), nil)
	event := s.publish()
	app.Await(event, "dead")

	resend(app, event)
	s.publish()
	s.Await(2) // so the lane has looked since the resend
	resume()
	s.awaitSleep()
	kit.Equal(t, "status", app.Delivery(event).Text("status"), "delivered")
}
