package lane

import (
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
)

var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// Gate is the one rule for when a delivery may go. Reads, offers, the start of
// each request and the time at which a lane wakes all ask it. It is a copy of
// the lane's state, so a fetch can take it along.
type Gate struct {
	state     endpoints.State
	disabling bool
	rateSlot  time.Time // when the rate limit allows the next request
	heldUntil time.Time // by a Retry-After or the open breaker
}

func (l *Lane) gate() Gate {
	g := Gate{state: l.target.State, disabling: l.disabling, heldUntil: latest(l.flow.HeldUntil, l.flow.ProbeAt)}
	if rate := l.target.RateLimit; rate != nil {
		g.rateSlot = l.flow.NextSlot(*rate)
	}
	return g
}

// OpensFor is the earliest time at which the delivery may be sent.
func (g Gate) OpensFor(d queue.Waiting) time.Time {
	switch {
	case d.Priority == queue.Test && g.state != endpoints.Deleted:
		return d.DueAt
	case g.state != endpoints.Active || g.disabling:
		return never
	case d.Priority == queue.Now:
		return latest(d.DueAt, g.rateSlot)
	default:
		return latest(d.DueAt, latest(g.rateSlot, g.heldUntil))
	}
}

func (g Gate) isOpenFor(d queue.Waiting, now time.Time) bool { return !g.OpensFor(d).After(now) }

// opensForFresh is when an event that is published now could be sent.
func (g Gate) opensForFresh() time.Time { return g.OpensFor(queue.Waiting{Priority: queue.Live}) }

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
