package lane

import (
	"cmp"
	"slices"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/values/ids"
)

const (
	// shelfLife is how long a loaded delivery may wait to be sent. After that it
	// is read again, so that an edit applies even if its nudge was lost.
	shelfLife = 500 * time.Millisecond
	// FreshFor is how long a lane acts on what the database said. It is why an edit,
	// a pause or a recall holds everywhere after two seconds, however slow a node is.
	FreshFor = 1800 * time.Millisecond
	// ShortagePause is how long a lane waits after its node could not start a request.
	ShortagePause = time.Second
	// maxGathering is the longest that a busy lane spaces out its records.
	maxGathering = 20 * time.Millisecond
	// strainedShare is how many open requests a tenant may add to while the node is strained.
	strainedShare = 20
)

// work is the lane's busy deliveries. Each is ready, open, finished or being recorded.
type work struct {
	busy      map[ids.Delivery]struct{}
	ready     []readyDelivery // in order of priority
	open      int
	openKeys  []string // the ordering keys of the open requests
	finished  []*Outcome
	recording []*Outcome

	rationed        bool      // the node has refused the lane a request in this turn
	recordAfter     time.Time // lets a busy lane gather outcomes
	readAfterRecord bool
}

type readyDelivery struct {
	queue.Loaded
	expires time.Time // on the shelf
	startBy time.Time
}

func (w *work) makeReady(d queue.Loaded, seenAt, loadedAt time.Time) {
	startBy := earliest(seenAt.Add(FreshFor), cmp.Or(d.ExpiresAt, never))
	place := len(w.ready)
	for place > 0 && w.ready[place-1].Priority > d.Priority {
		place--
	}
	w.busy[d.ID], w.ready = struct{}{}, slices.Insert(w.ready, place, readyDelivery{d, earliest(loadedAt.Add(shelfLife), startBy), startBy})
}

// putBack drops the ready deliveries that have expired by the time given. They are still pending, and will be read again.
func (l *Lane) putBack(expiredBy time.Time) {
	l.work.ready = slices.DeleteFunc(l.work.ready, func(d readyDelivery) bool {
		if d.expires.After(expiredBy) {
			return false
		}
		l.drop(d.Waiting)
		return true
	})
}

func (l *Lane) putBackAll() { l.putBack(never) }

// drop lets go of a delivery that was loaded and not sent.
func (l *Lane) drop(d queue.Waiting) {
	l.node.Memory.Give(l.target.Tenant, Weight(d))
	delete(l.work.busy, d.ID)
	l.unread.forget()
}

// startAttempts sends as much of what is ready as the endpoint's limits allow.
func (l *Lane) startAttempts(now time.Time) (started []*Attempt) {
	if l.putBack(now); l.phase != Serving {
		l.putBackAll()
	}
	for w, place := &l.work, 0; place < len(w.ready); {
		next := w.ready[place]
		// The one before it was discarded, or overtaken in its commit, with its request still open.
		if l.goesByKey(next.Waiting) && slices.Contains(w.openKeys, next.OrderingKey) {
			place++
			continue
		}
		if !l.rules().allow(next.Waiting, now) || w.open >= l.mayOpen(next.Priority) {
			break
		}
		if w.open > 0 && !l.takeRequest() {
			w.rationed = true
			break
		}
		w.ready, w.open = slices.Delete(w.ready, place, place+1), w.open+1
		if next.OrderingKey != "" {
			w.openKeys = append(w.openKeys, next.OrderingKey)
		}
		if rate := l.target.RateLimit; rate != nil && !next.Test {
			l.flow.UseSlot(*rate, now)
			l.flowChanged = true
		}
		started = append(started, &Attempt{
			Loaded: next.Loaded, Target: l.target, StartBy: next.startBy, resets: l.row.Resets, probe: l.flow.BreakerOpen(),
			body: capacity.Loan{From: l.node.Memory},
		})
	}
	return started
}

func (l *Lane) goesByKey(d queue.Waiting) bool { return l.target.OrderByKey && d.OrderingKey != "" }

// takeRequest asks the node for a request beyond the lane's first.
func (l *Lane) takeRequest() bool {
	if l.node.Requests.Held(l.target.Tenant) >= strainedShare && l.node.Strained() {
		return false
	}
	return l.node.Requests.TryTake(l.share(1))
}

// Answered reports what came of an Attempt.
func (l *Lane) Answered(o *Outcome, now time.Time) {
	tenant := l.target.Tenant
	if l.work.open--; l.work.open > 0 {
		l.node.Requests.Give(tenant, 1)
	}
	if at := slices.Index(l.work.openKeys, o.Of.OrderingKey); at >= 0 {
		l.work.openKeys = slices.Delete(l.work.openKeys, at, at+1)
	}
	if o.Late {
		l.drop(o.Of)
		return
	}
	if o.Shortage != "" {
		l.putBackAll()
		l.unread.readAgainAt(now.Add(ShortagePause))
		if !o.MaybeReceived { // nothing left the node, so it was no attempt
			l.drop(o.Of)
			return
		}
	}
	l.node.Memory.Charge(tenant, o.weight())
	l.node.Memory.Give(tenant, Weight(o.Of))
	l.work.finished = append(l.work.finished, o)
	l.tempo.noteAnswer(now)
	// A test never changes its endpoint, and an answer from before the
	// endpoint's URL or state changed says nothing about it now.
	if !o.Of.Test && o.Resets == l.row.Resets {
		l.learnFrom(o, now)
	}
}

func (l *Lane) learnFrom(o *Outcome, now time.Time) {
	hadFailures := l.flow.Failing() || l.flow.Recent.Failed != 0
	l.flow.Observe(o.lesson, l.target.MaxConcurrency, now)
	l.flowChanged = l.flowChanged || hadFailures || l.flow.Failing()
	switch verdict := o.lesson.Verdict; {
	case retires(l.target) || verdict.Kind == policy.Interrupted:
	case verdict.Reason == policy.ReasonGone:
		o.Disable, l.disabling = endpoints.DisabledGone, true
	case l.flow.Hopeless():
		o.Disable, l.disabling = endpoints.DisabledFailing, true
	}
}

// RecordRequest asks for outcomes to be stored, however long that takes.
type RecordRequest struct {
	Outcomes []*Outcome
	Flow     *queue.FlowChange // to commit with them, if it has changed
}

func (w *work) mayRecord() bool { return w.recording == nil && len(w.finished) > 0 }

func (l *Lane) startRecording(now time.Time) *RecordRequest {
	w := &l.work
	if !w.mayRecord() || now.Before(w.recordAfter) {
		return nil
	}
	w.recordAfter = now.Add(min(time.Duration(len(w.finished)-1)*time.Millisecond, maxGathering))
	w.recording, w.finished = w.finished, nil
	request := &RecordRequest{Outcomes: w.recording}
	if l.flowChanged {
		request.Flow, l.flowChanged = new(l.flowChange()), false
	}
	return request
}

// Recorded reports that a RecordRequest is stored.
func (l *Lane) Recorded(results []queue.Recorded) {
	w := &l.work
	var weight int64
	for _, o := range w.recording {
		weight += o.weight()
		delete(w.busy, o.Delivery)
	}
	l.node.Memory.Give(l.target.Tenant, weight)
	retries := slices.ContainsFunc(results, func(r queue.Recorded) bool { return r.StillPending })
	freedKey := slices.ContainsFunc(w.recording, func(o *Outcome) bool { return l.goesByKey(o.Of) })
	if retries || freedKey || l.target.Ordered || l.disabling || w.readAfterRecord {
		l.unread.forget()
	}
	w.recording, w.readAfterRecord = nil, false
}
