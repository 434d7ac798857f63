package policy_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/values/ids"
)

const maxConcurrency = 20

// lane is a flow with a clock. Each of its attempts takes a millisecond.
type lane struct {
	policy.Flow
	now       time.Time
	eventType string // of the next attempts
	exhausted bool   // whether they are their deliveries' last
}

func newLane() *lane { return &lane{now: noon} }

func (l *lane) pass(span time.Duration) { l.now = l.now.Add(span) }
func (l *lane) window() int             { return l.OpenRequests(maxConcurrency) }

func (l *lane) observe(delivery int, answer policy.Answer) {
	attempt := policy.Attempt{
		Delivery: ids.Delivery{byte(delivery)}, Verdict: policy.Judge(answer, nil, l.now), StartedAt: l.now, Probe: l.BreakerOpen(),
		Type: l.eventType, Exhausted: l.exhausted,
	}
	l.pass(time.Millisecond)
	l.Observe(attempt, maxConcurrency, l.now)
}

// answer gives the status to n different deliveries, one after another.
func (l *lane) answer(status, n int) {
	for delivery := range n {
		l.observe(delivery, policy.Answer{Status: status})
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestTheWindow(t *testing.T) {
	l := newLane()
	expect(t, "at first", l.window(), 4)
	expect(t, "under a lower limit", l.OpenRequests(2), 2)
	l.answer(200, 4)
	expect(t, "after a round of successes", l.window(), 8)
	l.answer(200, 100)
	l.answer(500, 1)
	l.answer(400, 1)
	expect(t, "after failures that are no overload", l.window(), 20)

	together := policy.Attempt{Verdict: policy.Verdict{Kind: policy.Retry, Overload: true}, StartedAt: l.now}
	l.pass(time.Second)
	for range 10 {
		l.Observe(together, maxConcurrency, l.now)
	}
	expect(t, "after requests that were overloaded together", l.window(), 10)
	l.answer(200, 11)
	expect(t, "a round later", l.window(), 11)
	l.answer(429, 6)
	expect(t, "after overloads in turn", l.window(), 1)
	l.pass(time.Minute)
	l.answer(200, 19)
	expect(t, "after a calm minute", l.window(), 20)
}

func TestWhatOpensTheBreaker(t *testing.T) {
	over := func(deliveries, failures int) func(*lane) {
		return func(l *lane) {
			for i := range failures {
				l.observe(i%deliveries, policy.Answer{Status: 500})
			}
		}
	}
	around := func(answer policy.Answer) func(*lane) {
		return func(l *lane) {
			l.answer(500, 19)
			l.observe(0, answer)
			l.answer(500, 1)
		}
	}
	for name, row := range map[string]struct {
		history func(*lane)
		open    bool
	}{
		"20 failures of 5 deliveries":  {over(5, 20), true},
		"19 failures":                  {over(19, 19), false},
		"100 failures of 4 deliveries": {over(4, 100), false},
		"rejections":                   {func(l *lane) { l.answer(400, 100) }, false},
		"20 answers of 401":            {func(l *lane) { l.answer(401, 20) }, true},
		"20 answers of 403":            {func(l *lane) { l.answer(403, 20) }, true},
		"20 answers of 405":            {func(l *lane) { l.answer(405, 20) }, true},
		"a 404 among them":             {around(policy.Answer{Status: 404}), true},
		"a success among them":         {around(policy.Answer{Status: 200}), false},
		"a rejection among them":       {around(policy.Answer{Status: 400}), false},
		"our own interruption, too":    {around(policy.Answer{Failure: "interrupted"}), true},
	} {
		l := newLane()
		row.history(l)
		expect(t, "open after "+name, l.BreakerOpen(), row.open)
	}
}

func TestProbesSlowDownUntilOneSucceeds(t *testing.T) {
	l := newLane()
	l.answer(500, 20)
	first := l.ProbeAt
	l.Observe(policy.Attempt{Verdict: failure, StartedAt: noon}, maxConcurrency, l.now.Add(time.Second))
	expect(t, "the probe's time, after a straggler", l.ProbeAt, first)

	for _, seconds := range []int{2, 4, 8, 16, 32, 60, 60} {
		expect(t, "the wait", l.ProbeAt.Sub(l.now), time.Duration(seconds)*time.Second)
		l.now = l.ProbeAt
		l.answer(500, 1)
	}
	l.answer(200, 1)
	expect(t, "open", l.BreakerOpen(), false)
	l.answer(500, 20)
	expect(t, "the first wait of the next outage", l.ProbeAt.Sub(l.now), 2*time.Second)
}

func TestCatchingUp(t *testing.T) {
	l := newLane()
	recovers := func(failures int, outage time.Duration) bool {
		l.CatchingUp = false
		l.answer(500, failures)
		l.pass(outage)
		l.answer(200, 1)
		return l.CatchingUp
	}
	expect(t, "after a quiet hour", recovers(0, time.Hour), false)
	expect(t, "after nine minutes of failure", recovers(1, 9*time.Minute), false)
	expect(t, "after an open breaker", recovers(20, 0), true)
	expect(t, "after another within ten minutes", recovers(20, 9*time.Minute), false)
	expect(t, "after another beyond them", recovers(20, time.Minute), true)
	expect(t, "after ten minutes of failure", recovers(1, 10*time.Minute), true)
}

func TestAnyHistoryLeavesASoundFlow(t *testing.T) {
	answers := rapid.SampledFrom([]policy.Answer{
		{Status: 500}, {Status: 503, RetryAfter: "30"}, {Status: 429, RetryAfter: "1"}, {Failure: "timeout"},
		{Failure: "interrupted"}, {Status: 400}, {Status: 200},
	})
	rapid.Check(t, func(t *rapid.T) {
		l := newLane()
		for _, answer := range rapid.SliceOfN(answers, 1, 20).Draw(t, "answers") {
			l.pass(time.Duration(rapid.IntRange(0, 700).Draw(t, "pause")) * time.Second)
			for delivery := range rapid.IntRange(1, 25).Draw(t, "times") {
				before := l.Flow
				l.observe(delivery, answer)
				switch success := answer.Status == 200; {
				case l.window() < 1 || l.window() > maxConcurrency:
					t.Fatalf("the window is %d", l.window())
				case !success && l.window() > before.OpenRequests(maxConcurrency):
					t.Fatal("a failure grew the window")
				case l.HeldUntil.Before(before.HeldUntil):
					t.Fatal("a hold was cut short")
				case success && (l.BreakerOpen() || l.Failing()):
					t.Fatal("a success left it failing")
				case !success && before.BreakerOpen() && !l.BreakerOpen():
					t.Fatal("a failure closed the breaker")
				case l.ProbeAt.After(l.now.Add(time.Minute)):
					t.Fatalf("the next probe is %v away", l.ProbeAt.Sub(l.now))
				case answer.Failure == "interrupted" && !reflect.DeepEqual(before, l.Flow):
					t.Fatal("our own interruption counted")
				}
			}
		}
	})
}

func TestTheRateHoldsOverAnySpan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate := rapid.Float64Range(0.001, 100_000).Draw(t, "rate")
		l := newLane()
		var sent []time.Time
		for _, late := range rapid.SliceOfN(rapid.IntRange(0, 50), 2, 50).Draw(t, "milliseconds late") {
			l.now = slices.MaxFunc([]time.Time{l.now, l.NextSlot(rate)}, time.Time.Compare)
			l.pass(time.Duration(late) * time.Millisecond)
			l.UseSlot(rate, l.now)
			const burst = 21 * time.Millisecond
			for i, earlier := range sent {
				if n, span := len(sent)-i, l.now.Sub(earlier); float64(n) > rate*(span+burst).Seconds() {
					t.Fatalf("%d further requests within %v", n, span)
				}
			}
			sent = append(sent, l.now)
		}
	})
}

func TestLateTimersDoNotEatIntoTheRate(t *testing.T) {
	var flow policy.Flow
	flow.UseSlot(100, noon)
	for range 99 {
		flow.UseSlot(100, flow.NextSlot(100).Add(3*time.Millisecond))
	}
	expect(t, "the time that 100 requests took", flow.NextSlot(100).Sub(noon), time.Second)
}
