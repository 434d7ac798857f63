package story_test

import (
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/story"
)

// world plays out what really happens to some events. It keeps what receivers
// got apart from what Postrider would have stored, and the account sees only the latter.
type world struct {
	now       time.Time
	endpoints []*endpoint
	events    []*event // The account is of the first, unless another is named.
	got       []received
}

type endpoint struct {
	id      ids.Endpoint
	url     string // Its query is a token.
	version int
	state   endpoints.State
}

type event struct {
	history.Record
	original   *event
	deliveries []*delivery
	recalls    []history.Recall
}

type delivery struct {
	history.Delivery
	of      *event
	to      *endpoint
	sent    []sent
	unread  int // of its oldest attempts
	removed bool
	doubted bool // some request was accepted, or may have been
}

type sent struct {
	history.Attempt
	version int
}

// received is a line in a receiver's own log.
type received struct {
	by          *delivery
	url         string
	processed   bool // It acted, or had acted before.
	confirmed   bool // It said so, and its answer came back.
	afterRecall bool
}

// reply is what happens to one request.
type reply struct {
	status             int
	failure            cause.Cause
	wentOut            bool // matters if there is no status
	arrives, processed bool
	// afterHangUp adds an earlier request, which was processed and then lost its connection.
	afterHangUp bool
}

func answered(status int) reply {
	return reply{status: status, arrives: true, processed: status < 300 || status == http.StatusConflict}
}

var (
	unreachable = reply{failure: cause.ConnectionRefused}
	timedOut    = reply{failure: cause.Timeout, wentOut: true, arrives: true, processed: true}
	cutShort    = reply{failure: cause.Interrupted, wentOut: true}
)

func newWorld() *world { return &world{now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)} }

func (w *world) addEndpoint(url string) *endpoint {
	e := &endpoint{id: ids.Endpoint{byte(len(w.endpoints) + 1)}, url: url, state: endpoints.Active}
	w.endpoints = append(w.endpoints, e)
	return e
}

func (e *endpoint) move(url string) { e.url, e.version = url, e.version+1 }

// publish adds an event with the payload of the first.
func (w *world) publish(to ...*endpoint) *event {
	e := &event{Record: history.Record{Event: history.Event{ID: ids.Event{byte(len(w.events) + 1)}, DeliveryCount: len(to)}, SamePayload: true}}
	for _, target := range to {
		e.deliveries = append(e.deliveries, &delivery{of: e, to: target, Delivery: history.Delivery{
			Event: e.ID, Endpoint: target.id, Status: history.Pending, NextAttemptAt: new(w.now), StatusSince: w.now,
		}})
	}
	w.events = append(w.events, e)
	return e
}

func (w *world) copyTo(to *endpoint) *delivery { return w.copyOf(w.events[0], to) }

func (w *world) copyOf(original *event, to *endpoint) *delivery {
	e := w.publish(to)
	e.original, e.CopyOf, e.deliveries[0].RequestedBy = original, &original.ID, new("user:support")
	return e.deliveries[0]
}

func (e *event) stemsFrom(other *event) bool {
	return e == other || e.original != nil && e.original.stemsFrom(other)
}

func (e *event) tieTo(relative *event) history.Tie {
	if relative.stemsFrom(e) {
		return history.Descendant
	}
	for above := e.original; above != nil; above = above.original {
		if relative.stemsFrom(above) {
			return history.Kin
		}
	}
	return history.NoTie
}

func (w *world) send(d *delivery, replies ...reply) {
	for _, r := range replies {
		w.now = w.now.Add(time.Minute)
		if r.afterHangUp {
			w.got = append(w.got, received{by: d, url: d.to.url, processed: true})
		}
		verdict := policy.Judge(policy.Answer{Status: r.status, Failure: r.failure, Unanswered: r.wentOut || r.afterHangUp}, nil, w.now)
		if r.arrives {
			w.got = append(w.got, received{d, d.to.url, r.processed, verdict.Kind == policy.Delivered, d.Recalled})
		}
		d.record(r.status, verdict, w.now)
	}
}

func (d *delivery) record(status int, verdict policy.Verdict, now time.Time) {
	d.AttemptCount++
	a := history.Attempt{Number: d.AttemptCount, StartedAt: now, URL: d.to.url, MaybeReceived: verdict.MaybeReceived}
	if status != 0 {
		a.StatusCode = &status
	}
	if verdict.Cause != "" {
		a.Cause = &verdict.Cause
	}
	if d.BudgetAttempts == 0 {
		a.RequestedBy = d.RequestedBy
	}
	d.sent = append(d.sent, sent{a, d.to.version})
	d.doubted = d.doubted || verdict.MaybeReceived || verdict.Kind == policy.Delivered && !verdict.AlreadyHad
	if verdict.Kind == policy.Interrupted {
		return
	}
	d.BudgetAttempts, d.Cause, d.Suspect = d.BudgetAttempts+1, a.Cause, verdict.AlreadyHad && !d.doubted
	switch verdict.Kind {
	case policy.Delivered:
		d.Status = history.Delivered
	case policy.Dead:
		d.giveUp(verdict.Reason)
	}
}

func (d *delivery) giveUp(reason string) { d.Status, d.Reason = history.Dead, &reason }

func (d *delivery) putAway(reason string) { d.Status, d.Reason = history.Discarded, &reason }

// recall binds at once, and leaves the statuses to its run. A request that is sent afterwards stands for one that was open.
func (w *world) recall(e *event) {
	w.now = w.now.Add(time.Second)
	e.recalls = append(e.recalls, history.Recall{At: w.now})
	for _, d := range e.deliveries {
		d.Recalled = true
	}
}

func (d *delivery) resend() {
	d.Recalled, d.ExpiresAt = false, nil
	d.Status, d.Reason, d.Suspect, d.RequestedBy = history.Pending, nil, false, new("user:support")
	d.Generation, d.BudgetAttempts = d.Generation+1, 0
}

// crash loses a node, whose request leaves no attempt whether it arrived or not.
func (w *world) crash(d *delivery, arrives bool) {
	if d.Interrupted, d.doubted = true, true; arrives {
		w.got = append(w.got, received{by: d, url: d.to.url, processed: true})
	}
}

func masked(url string) string {
	if path, _, hasToken := strings.Cut(url, "?"); hasToken {
		return path + "?****"
	}
	return url
}

func (w *world) facts() story.Facts { return w.factsOf(w.events[0]) }

func (w *world) factsOf(subject *event) story.Facts {
	facts := story.Facts{Endpoints: map[ids.Endpoint]*endpoints.Endpoint{}, Recalls: subject.recalls, Now: w.now}
	for _, e := range w.endpoints {
		if e.state != endpoints.Deleted {
			facts.Endpoints[e.id] = &endpoints.Endpoint{}
			facts.Endpoints[e.id].URL, facts.Endpoints[e.id].State = masked(e.url), e.state
		}
	}
	for _, e := range w.events {
		record := e.Record
		for _, d := range e.deliveries {
			if !d.removed {
				record.Deliveries = append(record.Deliveries, d.stored())
			}
		}
		if e == subject {
			facts.Record = record
		} else {
			record.Tie = subject.tieTo(e)
			facts.Relatives = append(facts.Relatives, record)
		}
	}
	return facts
}

func (d *delivery) stored() history.DeliveryDetail {
	detail := history.DeliveryDetail{Delivery: d.Delivery}
	detail.EndpointURL = masked(d.to.url)
	for _, s := range d.sent[d.unread:] {
		a, live := s.Attempt, d.to.state != endpoints.Deleted
		if a.Place.Masked = masked(a.URL); a.Place.Masked == a.URL || live && s.version == d.to.version {
			a.Place.Digest, a.Place.Present = sha256.Sum256([]byte(a.URL)), live && a.URL == d.to.url
		} else {
			a.Place.Version = s.version
		}
		a.URL = a.Place.Masked
		detail.Attempts = append(detail.Attempts, a)
	}
	return detail
}
