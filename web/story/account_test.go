package story_test

import (
	"slices"
	"testing"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/web/story"
)

const here, there = "https://here.test/?one", "https://there.test/"

var ok, unauthorized, conflict = answered(200), answered(401), answered(409)

// play runs a script on a world with one event for one endpoint.
func play(script func(*world, *delivery)) story.Account {
	w := newWorld()
	script(w, w.publish(w.addEndpoint(here)).deliveries[0])
	return story.AccountOf(w.facts())
}

func replies(all ...reply) func(*world, *delivery) {
	return func(w *world, d *delivery) { w.send(d, all...) }
}

func resent(first reply, then ...reply) func(*world, *delivery) {
	return func(w *world, d *delivery) { w.send(d, first); d.resend(); w.send(d, then...) }
}

func waitingFor(what history.WaitingFor) func(*world, *delivery) {
	return func(_ *world, d *delivery) { d.WaitingFor = &what }
}

func twin(first, second reply) func(*world, *delivery) {
	return func(w *world, d *delivery) { w.send(d, first); w.send(w.publish(d.to).deliveries[0], second) }
}

func copied(first reply, then ...reply) func(*world, *delivery) {
	return func(w *world, d *delivery) { w.send(d, first); w.send(w.copyTo(d.to), then...) }
}

// copiedTwice makes a copy, and then a copy of that.
func copiedTwice(first, second, third reply) func(*world, *delivery) {
	return func(w *world, d *delivery) {
		copied(first, second)(w, d)
		w.send(w.copyOf(w.events[1], d.to), third)
	}
}

// alongside gives the event a second endpoint, and moves that afterwards if there is a later URL.
func alongside(url string, second reply, later string) func(*world, *delivery) {
	return func(w *world, d *delivery) {
		other := &delivery{Delivery: d.Delivery, of: d.of, to: w.addEndpoint(url)}
		other.Endpoint, d.of.deliveries = other.to.id, append(d.of.deliveries, other)
		w.send(d, ok)
		if w.send(other, second); later != "" {
			other.to.move(later)
		}
	}
}

func TestCouldItHaveArrivedTwice(t *testing.T) {
	type repeats = []story.RepeatKind
	type gaps = []story.GapKind
	for _, c := range []struct {
		name    string
		script  func(*world, *delivery)
		answer  story.Answer
		repeats repeats
		gaps    gaps
	}{
		{"once", replies(ok), story.No, nil, nil},
		{"after connections were refused", replies(unreachable, unreachable, ok), story.No, nil, nil},
		{"after a timeout", replies(timedOut, ok), story.Possibly, repeats{story.RetryAfterDoubt}, nil},
		{"after an error", replies(answered(500), ok), story.Possibly, repeats{story.RetryAfterError}, nil},
		{"after a 429", replies(answered(429), ok), story.OnlyRefused, repeats{story.SentAgain}, nil},
		{"after a hang-up", replies(reply{status: 200, afterHangUp: true}), story.Possibly, repeats{story.RetryAfterHangUp}, nil},
		{"a timeout alone", replies(timedOut), story.Unknown, nil, gaps{story.LostRequest}},
		{"resent", resent(ok, ok), story.Yes, repeats{story.ManualResend}, nil},
		{"resent, and got there at a retry", resent(ok, unreachable, ok), story.Yes, repeats{story.ManualResend}, nil},
		{"resent, and never got there", resent(ok, unreachable), story.No, nil, nil},
		{"resent after a 401", resent(unauthorized, ok), story.OnlyRefused, repeats{story.ManualResend}, nil},
		{"a retry of what we cut short is no resend", func(w *world, d *delivery) {
			d.RequestedBy = new("user:support")
			w.send(d, cutShort, ok)
		}, story.Possibly, repeats{story.RetryAfterDoubt}, nil},
		{"after a crash", func(w *world, d *delivery) { w.crash(d, true); w.send(d, ok) }, story.Possibly, repeats{story.RetryAfterCrash}, nil},
		{"a crash alone", func(w *world, d *delivery) { w.crash(d, true) }, story.Unknown, nil, gaps{story.LostRequest}},
		{"attempts that were not read", func(w *world, d *delivery) { resent(ok, ok)(w, d); d.unread = 1 }, story.Unknown, nil, gaps{story.UnreadAttempts}},
		{"removed by retention", func(w *world, d *delivery) { w.send(d, ok); d.removed = true }, story.Unknown, nil, gaps{story.NoLongerKept}},
		{"erased", func(w *world, d *delivery) { w.send(d, ok); d.of.Erased = true }, story.Unknown, nil, gaps{story.NoPayload}},
		{"a twin", twin(ok, ok), story.Yes, repeats{story.SamePayload}, nil},
		{"a twin that never arrived", twin(ok, unreachable), story.No, nil, nil},
		{"a twin of one that never arrived", twin(unreachable, ok), story.No, nil, nil},
		{"a twin that is no longer kept", func(w *world, d *delivery) {
			twin(ok, ok)(w, d)
			w.events[1].deliveries[0].removed = true
		}, story.Unknown, nil, gaps{story.OtherEvent}},
		{"a copy", copied(ok, ok), story.Yes, repeats{story.UnchangedCopy}, nil},
		{"a corrected copy", func(w *world, d *delivery) {
			copied(ok, ok)(w, d)
			w.events[1].SamePayload = false
		}, story.Yes, repeats{story.OtherCopy}, nil},
		{"two copies of one that was refused", func(w *world, d *delivery) {
			copied(unauthorized, ok)(w, d)
			w.send(w.copyTo(d.to), ok)
		}, story.Yes, repeats{story.BetweenOthers}, nil},
		{"a copy of a refused copy", copiedTwice(ok, unauthorized, ok), story.Yes, repeats{story.DistantCopy}, nil},
		{"a copy that was retried", copied(unauthorized, timedOut, ok), story.Possibly, repeats{story.WithinOther}, nil},
		{"a shared URL", alongside(here, ok, ""), story.Yes, repeats{story.SharedURL}, nil},
		{"a shared URL that one never reached", alongside(here, unreachable, ""), story.No, nil, nil},
		{"a URL that was shared only later", alongside(there, ok, here), story.No, nil, nil},
		{"URLs with different tokens", alongside("https://here.test/?two", ok, ""), story.No, nil, nil},
		{"a token that is no longer kept", alongside(here, ok, there), story.Possibly, repeats{story.SharedURL}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			twice := play(c.script).Twice
			var gotRepeats repeats
			var gotGaps gaps
			for _, r := range twice.Repeats {
				gotRepeats = append(gotRepeats, r.Kind)
			}
			for _, gap := range twice.Gaps {
				gotGaps = append(gotGaps, gap.Kind)
			}
			if twice.Answer != c.answer || !slices.Equal(gotRepeats, c.repeats) || !slices.Equal(gotGaps, c.gaps) {
				t.Errorf("got %v with repeats %v and gaps %v, want %v with %v and %v", twice.Answer, gotRepeats, gotGaps, c.answer, c.repeats, c.gaps)
			}
		})
	}
}

func TestWhereADeliveryStandsNow(t *testing.T) {
	type standing struct {
		outcome story.Outcome
		toMend  cause.Cause
		change  story.Change
		copy    story.CopyState
		wait    story.WaitReason
		movedTo string
		doubt   bool
	}
	rejectedThen := func(change func(*delivery)) func(*world, *delivery) {
		return func(w *world, d *delivery) { w.send(d, unauthorized); change(d) }
	}
	for _, c := range []struct {
		name   string
		script func(*world, *delivery)
		want   standing
	}{
		{"rejected", replies(unauthorized), standing{outcome: story.Rejected, toMend: "http_401"}},
		{"rejected after a timeout", replies(timedOut, unauthorized), standing{outcome: story.Rejected, toMend: "http_401", doubt: true}},
		{"being resent", resent(unauthorized), standing{outcome: story.BeingResent, wait: story.SendingNow}},
		{"failing anew", resent(unauthorized, unreachable), standing{outcome: story.Retrying, toMend: cause.ConnectionRefused, wait: story.SendingNow}},
		{"moved since", rejectedThen(func(d *delivery) { d.to.move(there) }), standing{outcome: story.Rejected, movedTo: there}},
		{"deleted since", rejectedThen(func(d *delivery) { d.to.state = endpoints.Deleted }), standing{outcome: story.Rejected, change: story.Deleted}},
		{"disabled since", rejectedThen(func(d *delivery) { d.to.state = endpoints.Disabled }), standing{outcome: story.Rejected, toMend: "http_401", change: story.Disabled}},
		{"enabled since", func(_ *world, d *delivery) {
			d.Status, d.Cause = history.Skipped, new(cause.Cause("endpoint_disabled"))
		}, standing{outcome: story.Skipped, change: story.Enabled}},
		{"in a recovery", func(_ *world, d *delivery) { d.NextAttemptAt, d.AwaitsRun = nil, true }, standing{outcome: story.NotSentYet, wait: story.ForRecovery}},
		{"scheduled", waitingFor(history.ForDeliverAt), standing{outcome: story.NotSentYet, wait: story.ForItsTime}},
		{"paused", waitingFor(history.ForPause), standing{outcome: story.NotSentYet, wait: story.ForPauseToEnd}},
		{"on a discard's list", waitingFor(history.ForDiscard), standing{outcome: story.NotSentYet, wait: story.AboutToBeDiscarded}},
		{"behind a dead letter", waitingFor(history.ForDeadLetter), standing{outcome: story.NotSentYet, wait: story.ForDeadLetter}},
		{"behind an earlier one", waitingFor(history.ForEarlierDelivery), standing{outcome: story.NotSentYet, wait: story.ForEarlier}},
		{"recalled, before its run has come", func(w *world, d *delivery) { w.recall(d.of) }, standing{outcome: story.Recalled}},
		{"recalled after a timeout", func(w *world, d *delivery) {
			w.send(d, timedOut)
			w.recall(d.of)
			d.putAway("recalled")
		}, standing{outcome: story.Recalled, doubt: true}},
		{"recalled when dead", func(w *world, d *delivery) { w.send(d, unauthorized); w.recall(d.of) }, standing{outcome: story.Recalled}},
		{"recalled too late", func(w *world, d *delivery) { w.send(d, ok); w.recall(d.of) }, standing{outcome: story.Delivered}},
		{"expired, before its lane has come", func(w *world, d *delivery) { w.send(d, unreachable); d.ExpiresAt = &w.now }, standing{outcome: story.Expired}},
		{"expired when dead", func(w *world, d *delivery) { w.send(d, unauthorized); d.ExpiresAt = &w.now }, standing{outcome: story.Rejected}},
		{"copied", copied(unauthorized, ok), standing{outcome: story.Rejected, copy: story.CopyDelivered}},
		{"suspect, with a copy on its way", copied(conflict), standing{outcome: story.PossiblyLost, copy: story.CopyUnderWay}},
		{"suspect, with a copy of a copy", copiedTwice(conflict, unauthorized, ok), standing{outcome: story.PossiblyLost, copy: story.CopyDelivered}},
		{"suspect, with a suspect copy", copied(conflict, conflict), standing{outcome: story.PossiblyLost, copy: story.CopyUnconfirmed}},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := play(c.script).Deliveries[0]
			got := standing{d.Fate.Outcome, d.ToMend, d.Fate.Change, d.Fate.Copy.State, d.Fate.Wait.Reason, d.Fate.MovedTo, d.Fate.Doubt != nil}
			if got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestALongHistoryKeepsItsEnds(t *testing.T) {
	history := play(func(w *world, d *delivery) {
		w.send(d, unreachable, unreachable)
		for range 10 {
			w.send(d, answered(500), timedOut)
		}
	}).Deliveries[0].Attempts
	var got [][2]int
	for _, stretch := range history {
		got = append(got, [2]int{stretch.First, stretch.Last})
	}
	if want := [][2]int{{1, 2}, {3, 3}, {4, 4}, {5, 17}, {18, 18}, {19, 19}, {20, 20}, {21, 21}, {22, 22}}; !slices.Equal(got, want) || !history[3].Untold {
		t.Errorf("the stretches are %v, want %v with the fourth untold", got, want)
	}
}
