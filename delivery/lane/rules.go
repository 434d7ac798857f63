package lane

import (
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
)

var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// Rules say when a delivery may go. Reads, offers, the start of each request and
// the time at which a lane wakes all ask them. They are a copy of the lane's
// state, so a fetch can take them along.
type Rules struct {
	state     endpoints.State
	disabling bool
	pauses    queue.Pauses
	rateSlot  time.Time // when the rate limit allows the next request
	heldUntil time.Time // by a Retry-After or the open breaker
}

func (l *Lane) rules() Rules {
	r := Rules{state: l.target.State, disabling: l.disabling, pauses: l.row.Pauses, heldUntil: latest(l.flow.HeldUntil, l.flow.ProbeAt)}
	if rate := l.target.RateLimit; rate != nil {
		r.rateSlot = l.flow.NextSlot(*rate)
	}
	return r
}

// EarliestStart is the earliest time at which the delivery may be sent.
//
// A lane reads only the first few deliveries of each priority, in the order of DueAt.
// So a time that is one delivery's own must be in its DueAt, and whatever else holds
// one delivery back must take it out of line, or it would hide those behind it. See tidy.go.
func (r Rules) EarliestStart(d queue.Waiting) time.Time {
	switch {
	case d.Recalled || r.holdsBack(d):
		return never
	case d.Priority == queue.Test && r.state != endpoints.Deleted:
		return d.DueAt
	case r.state != endpoints.Active || r.disabling:
		return never
	case d.Priority == queue.Now:
		return latest(d.DueAt, r.rateSlot)
	default:
		return latest(d.DueAt, latest(r.rateSlot, r.heldUntil))
	}
}

// holdsBack reports whether the delivery waits for something that has no time.
func (r Rules) holdsBack(d queue.Waiting) bool { return d.Withdrawn || d.Behind || r.isPaused(d) }

func (r Rules) isPaused(d queue.Waiting) bool { return !d.Test && r.pauses.Cover(d.Type) }

// allow says whether the delivery may go now.
func (r Rules) allow(d queue.Waiting, now time.Time) bool {
	return !r.EarliestStart(d).After(now) && !hasCome(d.ExpiresAt, now)
}

// hasCome is false for the zero time, which is none.
func hasCome(at, now time.Time) bool { return !at.IsZero() && !at.After(now) }

// earliestForFresh is when an event that is published now could be sent, unless its own type is paused.
func (r Rules) earliestForFresh() time.Time {
	return r.EarliestStart(queue.Waiting{Priority: queue.Live})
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
