package delivery

import (
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
)

// These are the lane's rules on when it may send, and how much.

const (
	// maxBusy bounds the deliveries that are read and not yet recorded, and so
	// how many a crash can repeat.
	maxBusy      = 512
	maxReadAhead = 200
	// A lane reads ahead as much as its endpoint answered in the last span or two.
	tempoSpan = 100 * time.Millisecond
	// maxGathering is the longest that a busy lane spaces out its records.
	maxGathering = 20 * time.Millisecond
)

var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// opensAt is the earliest time at which a delivery of the priority may be sent.
func (l *lane) opensAt(priority queue.Priority) (at time.Time) {
	switch {
	case priority == queue.Test && l.target.State != endpoints.Deleted:
		return at
	case l.target.State != endpoints.Active || l.disabling:
		return never
	}
	if rate := l.target.RateLimit; rate != nil {
		at = l.flow.NextSlot(*rate)
	}
	if priority == queue.Now {
		return at
	}
	return latest(at, latest(l.flow.HeldUntil, l.flow.ProbeAt))
}

// mayOpen is how many requests may be open once one of the priority has started.
func (l *lane) mayOpen(priority queue.Priority) int {
	switch {
	case l.target.Ordered:
		return 1
	case priority < queue.Live:
		return l.target.MaxConcurrency
	case l.flow.BreakerOpen():
		return 1
	default:
		return l.flow.OpenRequests(l.target.MaxConcurrency)
	}
}

// room is how many deliveries a fetch may bring once it reaches the priority.
func (l *lane) room(priority queue.Priority) int {
	switch {
	case l.target.Ordered, l.flow.BreakerOpen() && priority >= queue.Live:
		return max(0, 1-len(l.busy)) // each is recorded before the next is chosen
	case priority < queue.Live:
		if len(l.ready) > 0 && l.ready[0].Priority < queue.Live {
			return 0
		}
		return min(1, maxBusy-len(l.busy))
	}
	couldOpen := l.mayOpen(priority) - l.open
	if l.rationed { // or it would read its whole window again at the end of each shelf life
		couldOpen = min(couldOpen, 1+int(l.requests.Room(l.claimOf(1))))
	}
	wanted := couldOpen + l.readAhead()
	if rate := l.target.RateLimit; rate != nil {
		wanted = min(wanted, 1+int(*rate/10))
	}
	return max(0, min(wanted-len(l.ready), maxBusy-len(l.busy)))
}

// readAhead hides the database from a fast endpoint. A slow one gives few
// answers, and so ties up little memory.
func (l *lane) readAhead() int { return min(l.recentAnswers, maxReadAhead) }

func (l *lane) forgetAnswers(now time.Time) {
	if spans := now.Sub(l.halvedAt) / tempoSpan; spans > 0 {
		l.recentAnswers, l.halvedAt = l.recentAnswers>>spans, now
	}
}

// sendableAt is when the first unread delivery of the priority can be sent.
func (l *lane) sendableAt(priority queue.Priority) time.Time {
	if l.nextDue[priority].IsZero() {
		return never
	}
	return latest(l.nextDue[priority], l.opensAt(priority))
}

// nextFetch is when the database may next have something for the lane.
func (l *lane) nextFetch() time.Time {
	if l.stale || l.flow.CatchingUp {
		return l.notBefore
	}
	at := never
	for priority := range queue.Priority(queue.Priorities) {
		// Waiting until half is gone makes for few, large reads.
		if room := l.room(priority); room > 0 && (priority < queue.Live || room >= min(len(l.ready), l.readAhead()/2)) {
			at = earliest(at, l.sendableAt(priority))
		}
	}
	if len(l.busy) > 0 {
		at = latest(at, l.shortUntil)
	}
	return at
}

// nextLook is when the loop must run again even if nothing reports.
func (l *lane) nextLook(now time.Time) time.Time {
	at := now.Add(time.Second)
	if !l.fetching && !l.draining {
		at = earliest(at, l.nextFetch())
	}
	if !l.recording && len(l.finished) > 0 {
		at = earliest(at, l.recordAfter)
	}
	if len(l.ready) > 0 {
		at = earliest(at, l.ready[0].expires)
		if opens := l.opensAt(l.ready[0].Priority); opens.After(now) {
			at = earliest(at, opens)
		}
	}
	return at
}

// retiring reports whether waiting deliveries are to be turned dead.
func (l *lane) retiring() bool {
	return l.target.State == endpoints.Disabled || l.target.State == endpoints.Deleted
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
