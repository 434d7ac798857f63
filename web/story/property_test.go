package story_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/web/story"
)

// The oracle is the receivers' own log, which the account never sees.
func TestTheAccountNeitherInventsNorDeniesAnArrival(t *testing.T) {
	answers, kinds := map[story.Answer]int{}, map[story.RepeatKind]int{}
	for seed := range uint64(5000) {
		w := randomWorld(rand.New(rand.NewPCG(seed, 0)))
		account := story.AccountOf(w.facts())
		answers[account.Twice.Answer]++
		for _, e := range w.events {
			twice := story.AccountOf(w.factsOf(e)).Twice
			checkTwice(t, w, e, twice)
			for _, repeat := range twice.Repeats {
				kinds[repeat.Kind]++
			}
		}
		checkFates(t, w, account)
		if t.Failed() {
			t.Fatalf("seed %d: the receivers got %+v\nand the account is %+v", seed, w.got, account)
		}
	}
	for answer := story.No; answer <= story.Yes; answer++ {
		if answers[answer] < 50 {
			t.Errorf("only %d worlds have the answer %d", answers[answer], answer)
		}
	}
	for _, kind := range []story.RepeatKind{story.DistantCopy, story.BetweenOthers, story.WithinOther} {
		if kinds[kind] < 20 {
			t.Errorf("only %d accounts have a repeat of kind %d", kinds[kind], kind)
		}
	}
}

func randomWorld(dice *rand.Rand) *world {
	urls := []string{"https://a.test/", "https://b.test/", "https://c.test/?one", "https://c.test/?two"}
	w := newWorld()
	for range 1 + dice.IntN(3) {
		w.addEndpoint(pick(dice, urls))
	}
	all := slices.Clone(w.publish(w.endpoints...).deliveries)
	for range dice.IntN(16) {
		d := pick(dice, all)
		switch roll, pending := dice.IntN(20), d.Status == history.Pending; {
		case roll == 0:
			d.to.move(pick(dice, urls))
		case roll == 1, roll > 17:
			all = append(all, w.copyOf(d.of, pick(dice, w.endpoints)))
		case roll == 2:
			all = append(all, w.publish(pick(dice, w.endpoints)).deliveries...)
		case roll == 3 && pending:
			w.crash(d, dice.IntN(2) == 0)
		case roll == 4 && pending:
			d.giveUp("exhausted")
		case roll == 5 && d.Status != history.Delivered:
			d.Status = history.Discarded
		case roll == 6 && len(d.of.recalls) == 0:
			w.recall(d.of)
		case roll == 7 && pending && d.Recalled:
			d.putAway("recalled")
		case roll == 7 && pending:
			d.ExpiresAt = new(w.now)
			d.putAway("expired")
		case pending:
			w.send(d, randomReply(dice))
		default:
			d.resend()
		}
	}
	for _, d := range all {
		switch dice.IntN(30) {
		case 0:
			d.removed = d.Status != history.Pending
		case 1:
			d.unread = dice.IntN(max(1, len(d.sent)))
		case 2:
			d.to.state = endpoints.Deleted
		}
	}
	return w
}

func randomReply(dice *rand.Rand) reply {
	r, luck := answered(pick(dice, []int{200, 200, 200, 409, 401, 401, 429, 302, 500, 503, 502, 504})), dice.IntN(2) == 0
	switch {
	case dice.IntN(4) == 0:
		r = reply{failure: pick(dice, []cause.Cause{cause.Timeout, cause.ConnectionBroken, cause.Interrupted}), wentOut: dice.IntN(2) == 0}
		r.arrives = r.wentOut && luck
		r.processed = r.arrives
	case r.status == 502, r.status == 504:
		r.arrives, r.processed = luck, luck
	case r.status >= 500:
		r.processed = luck
	}
	r.afterHangUp = dice.IntN(15) == 0
	return r
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

// gotTwice looks for two lines of the log at one receiver that both count. All the events are one family.
func (w *world) gotTwice(counts func(received) bool) bool {
	for i, a := range w.got {
		for j, b := range w.got {
			if i != j && (a.by.to == b.by.to || a.url == b.url) && counts(a) && counts(b) {
				return true
			}
		}
	}
	return false
}

func checkTwice(t *testing.T, w *world, subject *event, twice story.Twice) {
	confirmed := w.gotTwice(func(r received) bool { return r.confirmed })
	switch {
	case twice.Answer == story.Yes && !confirmed:
		t.Error("it says yes, and no receiver took it twice")
	case twice.Answer == story.No && w.gotTwice(func(received) bool { return true }):
		t.Error("it says no, and a receiver got two requests")
	case twice.Answer == story.OnlyRefused && w.gotTwice(func(r received) bool { return r.processed }):
		t.Error("it says that the others were refused, and a receiver processed two")
	case twice.Answer != story.Yes && confirmed && w.isAllOnRecord():
		t.Error("it does not say yes, and the whole record shows it")
	}
	for _, repeat := range twice.Repeats {
		first, other := subject, subject
		if !repeat.Other.ID.IsZero() {
			other = w.events[repeat.Other.ID[0]-1]
		}
		switch repeat.Kind {
		case story.BetweenOthers:
			first = w.events[repeat.Earlier.ID[0]-1]
		case story.WithinOther:
			first = other
		}
		if !first.supports(repeat.First) || !other.supports(repeat.Second) {
			t.Errorf("no request supports the repeat %+v", repeat)
		}
	}
}

func (w *world) isAllOnRecord() bool {
	return !slices.ContainsFunc(w.got, func(r received) bool {
		return r.by.removed || r.by.unread > 0 || masked(r.url) != r.url && (r.by.to.version > 0 || r.by.to.state == endpoints.Deleted)
	})
}

// supports reports whether the request is one of the event's that left Postrider, or may have.
func (e *event) supports(r story.Request) bool {
	return slices.ContainsFunc(e.deliveries, func(d *delivery) bool {
		return r.IsCrash() && d.Interrupted || slices.ContainsFunc(d.sent, func(s sent) bool {
			return s.StartedAt.Equal(r.StartedAt) && masked(s.URL) == r.URL && (s.StatusCode != nil || s.MaybeReceived)
		})
	})
}

func checkFates(t *testing.T, w *world, account story.Account) {
	for _, told := range account.Deliveries {
		d, fate := w.events[0].deliveries[told.Endpoint[0]-1], told.Fate
		confirmed := slices.ContainsFunc(w.got, func(r received) bool { return r.by == d && r.confirmed })
		processed := slices.ContainsFunc(w.got, func(r received) bool { return r.by == d && r.processed })
		// An error is told as it came, and the receiver alone knows whether it acted first.
		errored := slices.ContainsFunc(d.sent, func(s sent) bool { return s.StatusCode != nil && (*s.StatusCode == 500 || *s.StatusCode == 503) })
		claimed := fate.Outcome <= story.PossiblyLost || fate.EarlierSuccess != nil
		switch {
		case claimed && !confirmed:
			t.Error("it claims an acceptance that no receiver gave")
		case processed && !claimed && !errored && fate.Doubt == nil && fate.Unread == 0:
			t.Error("it denies a webhook that was processed")
		case (fate.Outcome == story.Recalled) != (d.Recalled && d.Status != history.Delivered):
			t.Errorf("it has the outcome %d for a delivery that is %s, and recalled is %t", fate.Outcome, d.Status, d.Recalled)
		case fate.Unsendable && told.ToMend != "":
			t.Error("it advises on what cannot be resent")
		case fate.Outcome == story.Delivered && d.Recalled &&
			fate.ArrivedBeforeRecall() == slices.ContainsFunc(w.got, func(r received) bool { return r.by == d && r.confirmed && r.afterRecall }):
			t.Error("it puts the arrival on the wrong side of the recall")
		case fate.Doubt != nil && !d.of.supports(*fate.Doubt):
			t.Error("no request supports its doubt")
		case len(d.sent) > 0 && told.URL != masked(d.sent[len(d.sent)-1].URL):
			t.Errorf("it names %s, where the latest attempt did not go", told.URL)
		case fate.Copy.State == story.CopyDelivered && !slices.ContainsFunc(w.got, func(r received) bool {
			return r.confirmed && r.by.to == d.to && r.by.of != d.of && r.by.of.stemsFrom(d.of)
		}):
			t.Error("it claims a copy that the endpoint never took")
		}
		next := 1
		for _, stretch := range told.Attempts {
			if stretch.First == next {
				next = stretch.Last + 1
			}
		}
		if next != d.AttemptCount+1 {
			t.Errorf("its history drops attempt %d", next)
		}
	}
}
