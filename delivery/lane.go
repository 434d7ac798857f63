package delivery

import (
	"context"
	"slices"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
)

// lane serves one endpoint. One goroutine owns all of this state. Fetching,
// sending and recording run beside it and report on channels, so the database
// never holds up a request and a request never holds up the database.
//
// A delivery goes from ready to open to finished, and is busy from when it is
// read until its outcome is stored.
type lane struct {
	*Engine
	claim  queue.Claim
	term   *queue.Term
	bell   *queue.Bell
	target *endpoints.Target
	row    queue.Row // as of the last edit; the current flow is below
	flow   policy.Flow

	version int64                       // of the row, at the last read
	stale   bool                        // something may have changed since that read
	nextDue [queue.Priorities]time.Time // of the first delivery of each priority that it left behind

	busy     map[ids.Delivery]struct{}
	ready    []parcel
	open     int
	finished []*outcome

	fetching, recording bool
	revisedMidRecord    bool // a resend may have followed the commit, and reads leave its delivery out as busy
	fetched             chan fetchResult
	answered            chan *outcome
	stored              chan []recorded

	answers       int // in this turn
	recentAnswers int // halved each tempoSpan
	halvedAt      time.Time
	recordAfter   time.Time // lets a busy lane gather outcomes
	rationed      bool      // the node's budget has refused it a request in this turn
	flowChanged   bool      // in a way that should survive a crash
	disabling     bool      // nothing more is sent while the endpoint is being disabled
	notBefore     time.Time // a pause after a failure of the database or the node
	shortUntil    time.Time // a pause after the node's memory budget refused it
	startedAt     time.Time
	lastActive    time.Time
	draining      bool // finish what is open, then hand the lane on
	ousted        bool // the lane is no longer ours
	released      bool // we gave it up

	requestsCtx    context.Context
	cancelRequests context.CancelFunc
}

func (l *lane) run() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	var alarm time.Time
	for {
		now := l.lease.Now()
		l.checkTurn(now)
		l.forgetAnswers(now)
		l.startAttempts(now)
		l.startRecording(now)
		l.startFetching(now)
		if l.settled() && l.leave(now) {
			return
		}

		// An alarm that is early does no harm, and most turns of the loop need no new one.
		if next := l.nextLook(now); next.Before(alarm) || !alarm.After(now) {
			alarm = next
			timer.Reset(alarm.Sub(now))
		}
		offers := l.bell.Offers
		if l.fetching {
			offers = nil // the read under way may or may not find them
		}
		select {
		case offer := <-offers:
			l.onOffer(offer)
		case <-l.bell.Rings:
			l.stale = true
		case result := <-l.fetched:
			l.onFetched(result)
		case answer := <-l.answered:
			l.onAnswered(answer)
		case results := <-l.stored:
			l.onStored(results)
		case <-timer.C:
			alarm = time.Time{}
		}
	}
}

// startAttempts sends as much of what is ready as the endpoint's limits allow.
func (l *lane) startAttempts(now time.Time) {
	l.putBack(func(p parcel) bool { return l.draining || !now.Before(p.expires) })
	for len(l.ready) > 0 {
		next := l.ready[0]
		if l.opensAt(next.Priority).After(now) || l.open >= l.mayOpen(next.Priority) {
			return
		}
		if l.open > 0 && (turns.Strained() && l.requests.Held(l.target.Tenant) >= 20 || !l.requests.TryTake(l.claimOf(1))) {
			l.rationed = true
			return
		}
		l.ready = slices.Delete(l.ready, 0, 1)
		l.open++
		if rate := l.target.RateLimit; rate != nil && !next.Test {
			l.flow.UseSlot(*rate, now)
			l.flowChanged = true
		}
		errand := &errand{parcel: next, target: l.target, resets: l.row.Resets, probe: l.flow.BreakerOpen()}
		go func() { l.answered <- l.attempt(l.requestsCtx, l.term, errand) }()
	}
}

func (l *lane) claimOf(amount int64) capacity.Claim {
	return capacity.Claim{Tenant: l.target.Tenant, Amount: amount, Need: l.need()}
}

func (l *lane) need() capacity.Need {
	if l.flow.Failing() {
		return capacity.Failing
	}
	return capacity.Ordinary
}

// putBack forgets ready deliveries. They are still pending, and will be read again.
func (l *lane) putBack(unwanted func(parcel) bool) {
	l.ready = slices.DeleteFunc(l.ready, func(p parcel) bool {
		if !unwanted(p) {
			return false
		}
		l.memory.Give(l.target.Tenant, p.weight())
		delete(l.busy, p.ID)
		l.stale = true
		return true
	})
}

func (l *lane) onAnswered(o *outcome) {
	now := l.lease.Now()
	if l.open--; l.open > 0 {
		l.requests.Give(l.target.Tenant, 1)
	}
	if o.result.Shortage != "" && l.onShortage(o, now) {
		return
	}
	l.answers++
	l.recentAnswers++
	l.lastActive = now

	// A test never changes its endpoint, and an answer from before the
	// endpoint's URL or state changed says nothing about it now.
	if !o.test && o.resets == l.row.Resets {
		wasFailing := l.flow.Failing()
		l.flow.Observe(policy.Attempt{
			Delivery: o.delivery, Type: o.eventType, Verdict: o.judged, Exhausted: o.verdict.Reason == policy.ReasonExhausted,
			StartedAt: o.startedAt, Probe: o.probe,
		}, l.target.MaxConcurrency, now)
		l.flowChanged = l.flowChanged || wasFailing || l.flow.Failing()
		o.disable = l.reasonToDisable(o.judged)
		l.disabling = l.disabling || o.disable != ""
	}
	l.finished = append(l.finished, o)
}

func (l *lane) reasonToDisable(verdict policy.Verdict) string {
	switch {
	case l.retiring() || verdict.Kind == policy.Interrupted:
		return ""
	case verdict.Reason == policy.ReasonGone:
		return endpoints.DisabledGone
	case l.flow.Hopeless():
		return endpoints.DisabledFailing
	default:
		return ""
	}
}

func (l *lane) startRecording(now time.Time) {
	if l.recording || len(l.finished) == 0 || now.Before(l.recordAfter) {
		return
	}
	l.recordAfter = now.Add(min(time.Duration(len(l.finished)-1)*time.Millisecond, maxGathering))
	request := recordRequest{outcomes: l.finished}
	if l.flowChanged {
		request.flow = new(l.flowChange())
	}
	l.recording, l.finished, l.flowChanged = true, nil, false
	go func() { l.stored <- l.store(request) }()
}

func (l *lane) onStored(results []recorded) {
	l.recording = false
	for _, result := range results {
		delete(l.busy, result.ID)
		l.stale = l.stale || result.StillPending
	}
	l.stale = l.stale || l.target.Ordered || l.disabling || l.revisedMidRecord
	l.revisedMidRecord = false
}

func (l *lane) flowChange() queue.FlowChange {
	return queue.FlowChange{Claim: l.claim, Resets: l.row.Resets, Flow: queue.Flow(l.flow)}
}

func (l *lane) startFetching(now time.Time) {
	if l.fetching || l.draining || l.nextFetch().After(now) {
		return
	}
	order := l.newOrder()
	l.fetching, l.stale = true, false
	go func() { l.fetched <- l.fetch(l.life, order) }()
}

func (l *lane) onFetched(result fetchResult) {
	l.fetching = false
	switch {
	case result.err != nil:
		l.stumble("cannot fetch deliveries", result.err)
	case result.ousted:
		l.oust()
	case result.edited != nil:
		l.putBack(func(parcel) bool { return true })
		if result.edited.row.Resets != l.row.Resets {
			l.flow, l.disabling = policy.Flow(result.edited.row.Flow), false
		}
		l.target, l.row, l.stale = result.edited.target, result.edited.row, true
		l.flow.SeeRevision(l.row.Revision, l.lease.Now())
		l.revisedMidRecord = l.recording
	default:
		l.sawVersion(result.version)
		l.nextDue, l.stale = result.nextDue, l.stale || result.lookAgain
		l.row.InterruptedAt = time.Time{}
		if l.shortUntil = (time.Time{}); result.shortOfMemory {
			l.shortUntil = l.lease.Now().Add(shortPause)
		}
		if result.caughtUp {
			l.flow.CatchingUp, l.flowChanged = false, true
		}
		for _, p := range result.parcels {
			l.makeReady(p)
		}
	}
}

func (l *lane) sawVersion(version int64) {
	l.version = version
	l.bell.Saw(version)
}

// makeReady keeps the ready deliveries in order of priority.
func (l *lane) makeReady(p parcel) {
	place := len(l.ready)
	for place > 0 && l.ready[place-1].Priority > p.Priority {
		place--
	}
	l.busy[p.ID], l.ready = struct{}{}, slices.Insert(l.ready, place, p)
}

// stumble notes a database error. Nothing is lost: the lane looks again shortly.
func (l *lane) stumble(what string, err error) {
	l.warn(what, l.claim.Endpoint, err)
	l.stale, l.notBefore = true, l.lease.Now().Add(errorPause)
}
