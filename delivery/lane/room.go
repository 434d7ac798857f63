package lane

import (
	"time"

	"example.com/postrider/internal/queue"
)

// These rules say how many deliveries a lane may have open, and how many it reads.

const (
	maxReadAhead = 200
	// A lane reads ahead as much as its endpoint answered in the last span or two.
	tempoSpan = 100 * time.Millisecond
)

// tempo is how busy the lane has been in this turn.
type tempo struct {
	startedAt  time.Time
	lastActive time.Time
	answers    int
	recent     int // answers, halved at each tempoSpan
	halvedAt   time.Time
}

func (t *tempo) noteAnswer(now time.Time) {
	t.answers, t.recent, t.lastActive = t.answers+1, t.recent+1, now
}

func (t *tempo) age(now time.Time) {
	if spans := now.Sub(t.halvedAt) / tempoSpan; spans > 0 {
		t.recent, t.halvedAt = t.recent>>spans, now
	}
}

// readAhead hides the database's delay from a fast endpoint. A slow one gives
// few answers, and so ties up little memory.
func (t *tempo) readAhead() int { return min(t.recent, maxReadAhead) }

// mayOpen is how many requests may be open once one of the priority has started.
func (l *Lane) mayOpen(priority queue.Priority) int {
	switch {
	case l.target.Ordered:
		return 1
	case priority.IsUrgent():
		return l.target.MaxConcurrency
	case l.flow.BreakerOpen():
		return 1
	default:
		return l.flow.OpenRequests(l.target.MaxConcurrency)
	}
}

// room is the most that a fetch may bring in all, if its last is of this priority.
func (l *Lane) room(priority queue.Priority) int {
	busy, ready := len(l.work.busy), l.work.ready
	switch {
	case l.target.Pull:
		return 0
	case l.target.Ordered, l.flow.BreakerOpen() && !priority.IsUrgent():
		return max(0, 1-busy) // each is recorded before the next is chosen
	case priority.IsUrgent():
		if len(ready) > 0 && ready[0].Priority.IsUrgent() {
			return 0
		}
		return min(1, queue.MaxBusy-busy)
	}
	couldOpen := l.mayOpen(priority) - l.work.open
	if l.work.rationed { // it reads no more than the node would let it send
		couldOpen = min(couldOpen, 1+int(l.node.Requests.Room(l.share(1))))
	}
	wanted := couldOpen + l.tempo.readAhead()
	if rate := l.target.RateLimit; rate != nil {
		wanted = min(wanted, 1+int(*rate/10))
	}
	return max(0, min(wanted-len(ready), queue.MaxBusy-busy))
}
