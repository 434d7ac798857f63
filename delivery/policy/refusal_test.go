package policy_test

import (
	"testing"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/values/duration"
)

func (l *lane) answerType(eventType string, status, n int) {
	l.eventType = eventType
	l.answer(status, n)
}

func TestADayOfRefusalsCostsFewDeliveries(t *testing.T) {
	l := newLane()
	l.answer(404, 20)
	probes := 0
	for ; l.ProbeAt.Sub(noon) < duration.Day; probes++ {
		l.now = l.ProbeAt
		l.answer(404, 1)
	}
	if probes > 200 {
		t.Errorf("%d probes in a day, each a dead letter", probes)
	}
	expect(t, "the wait", l.ProbeAt.Sub(l.now), 10*time.Minute)
	l.SeeRevision(0, l.now)
	expect(t, "the wait, when nobody has acted", l.ProbeAt.Sub(l.now), 10*time.Minute)
	l.SeeRevision(1, l.now)
	expect(t, "the wait after an edit or a resend", l.ProbeAt.Sub(l.now), 2*time.Second)
}

func TestALateSuccessDoesNotExposeABacklog(t *testing.T) {
	l := newLane()
	l.answerType("invoice", 401, 1)
	l.answerType("order", 200, 1)
	l.answerType("invoice", 401, 20)
	expect(t, "open", l.BreakerOpen(), true)

	l.Observe(policy.Attempt{Type: "order", Verdict: policy.Verdict{Kind: policy.Delivered}, StartedAt: noon}, maxConcurrency, l.now.Add(time.Minute))
	l.answerType("invoice", 401, 20)
	expect(t, "open again after a slow success from before", l.BreakerOpen(), true)
}

func TestATypeThatAloneIsRefusedOpensNoBreaker(t *testing.T) {
	for name, row := range map[string]struct {
		next func(*lane)
		open bool
	}{
		"more of it":                      {func(*lane) {}, false},
		"more of it, once it was taken":   {func(l *lane) { l.answerType("unwanted", 200, 1) }, true},
		"more of it, much later":          {func(l *lane) { l.pass(2 * time.Hour) }, true},
		"refusals of the other type, too": {func(l *lane) { l.answerType("wanted", 404, 1) }, true},
	} {
		l := newLane()
		l.answerType("unwanted", 404, 1)
		l.pass(time.Minute)
		l.answerType("wanted", 200, 1)
		row.next(l)
		l.answerType("unwanted", 404, 100)
		expect(t, "open after "+name, l.BreakerOpen(), row.open)
	}
}

func TestRejectionsAmongRefusalsDoNotKeepTheBreakerClosed(t *testing.T) {
	l := newLane()
	for range 3 { // the receiver checks a body before its signature
		l.answer(401, 9)
		l.answer(400, 1)
	}
	expect(t, "open", l.BreakerOpen(), true)
}
