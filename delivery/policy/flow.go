package policy

import (
	"slices"
	"time"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

const (
	firstWindow = 4

	breakerFailures   = 20
	breakerDeliveries = 5 // so that one poisonous event cannot open the breaker
	firstProbeDelay   = 2 * time.Second
	lastProbeDelay    = time.Minute
	// A probe that is refused becomes a dead letter, so those grow rarer: the
	// wait may reach a tenth of the time that the endpoint has been failing.
	refusedProbeShare     = 10
	lastRefusedProbeDelay = 10 * time.Minute

	catchUpSpan = 10 * time.Minute

	// rateSlack lets a request that left late keep its slot, so that timers'
	// coarseness does not eat into the rate. It is the largest burst.
	rateSlack = 20 * time.Millisecond
)

// Flow is a lane's hold, window, breaker and rate, with the rules that move them.
type Flow queue.Flow

// Attempt is what the flow needs to know of a finished request.
type Attempt struct {
	Delivery  ids.Delivery
	Type      string  // of its event
	Verdict   Verdict // as judged, before the retry budget is applied
	Exhausted bool    // it was the last that the budget allowed
	StartedAt time.Time
	Probe     bool // the breaker was open when it started
}

// Observe learns from an attempt that ended now.
func (f *Flow) Observe(a Attempt, maxConcurrency int, now time.Time) {
	if a.Verdict.Kind == Interrupted || a.Verdict.Reason == ReasonTransformFailed { // Neither says anything of the receiver.
		return
	}
	f.noteRecent(a.Verdict, now)
	aboutTheEvent := false // and not about the endpoint
	switch {
	case a.Verdict.Kind == Delivered:
		f.noteTaken(a, now)
		f.succeed(maxConcurrency, now)
		return
	case a.Verdict.Kind == Retry:
		f.countFailure(a.Delivery)
	case isRefusal(a.Verdict):
		if aboutTheEvent = f.noteRefusal(a.Type, now); !aboutTheEvent {
			f.countFailure(a.Delivery)
		}
	default:
		if f.BreakerOpen() || !f.refusing() {
			f.Failures, f.Failed = 0, nil
		}
		aboutTheEvent = a.Verdict.Reason == ReasonRejected
	}
	f.extendStreak(a, now)
	if until := now.Add(a.Verdict.Hold); a.Verdict.Hold > 0 && until.After(f.HeldUntil) {
		f.HeldUntil = until
	}
	// Requests that were open together tell of one overload, not many.
	if a.Verdict.Overload && !a.StartedAt.Before(f.ShrunkAt) {
		f.Window, f.ShrunkAt = max(1, f.window(maxConcurrency)/2), now
	}
	switch {
	case f.BreakerOpen() && a.Probe && aboutTheEvent:
		f.ProbeAt = now // it showed nothing, so the next need not wait
	case f.BreakerOpen() && a.Probe:
		f.ProbeDelay = min(2*f.ProbeDelay, f.longestProbeDelay(a.Verdict))
		f.ProbeAt = now.Add(f.ProbeDelay)
	case !f.BreakerOpen() && f.Failures >= breakerFailures && len(f.Failed) >= breakerDeliveries:
		f.ProbeDelay = firstProbeDelay
		f.ProbeAt = now.Add(f.ProbeDelay)
	}
}

func (f *Flow) longestProbeDelay(last Verdict) time.Duration {
	if last.Kind != Dead {
		return lastProbeDelay
	}
	return min(max(lastProbeDelay, f.FailedFor/refusedProbeShare), lastRefusedProbeDelay)
}

// SeeRevision brings the next probe forward if someone has edited the endpoint
// or resent to it since the lane last looked, as they may have mended it.
func (f *Flow) SeeRevision(revision int64, now time.Time) {
	if soon := now.Add(firstProbeDelay); revision != f.Revision && f.ProbeAt.After(soon) {
		f.ProbeAt = soon
	}
	f.Revision = revision
}

func (f *Flow) countFailure(delivery ids.Delivery) {
	f.Failures++
	if len(f.Failed) < breakerDeliveries && !slices.Contains(f.Failed, delivery) {
		f.Failed = append(slices.Clip(f.Failed), delivery) // clipped, as copies of the flow share it
	}
}

func (f *Flow) succeed(maxConcurrency int, now time.Time) {
	recovered := f.BreakerOpen() || f.Failing() && now.Sub(f.FailingSince) >= catchUpSpan
	if recovered {
		f.ShrunkAt = time.Time{}
		if now.Sub(f.CaughtUpAt) >= catchUpSpan {
			f.CatchingUp, f.CaughtUpAt = true, now
		}
	}
	f.FailingSince, f.ProbeAt, f.ProbeDelay, f.Failures, f.Failed = time.Time{}, time.Time{}, 0, 0, nil
	f.Streak = queue.Streak{}

	// As in TCP: the window doubles with each round of successes, but soon
	// after an overload it grows by one a round.
	window, growth := f.window(maxConcurrency), 1.0
	if now.Sub(f.ShrunkAt) < time.Minute {
		growth = 1 / window
	}
	f.Window = min(window+growth, float64(maxConcurrency))
}

func (f *Flow) window(maxConcurrency int) float64 {
	if f.Window == 0 {
		return float64(min(firstWindow, maxConcurrency))
	}
	return min(f.Window, float64(maxConcurrency))
}

// OpenRequests is how many requests the window allows at once.
func (f *Flow) OpenRequests(maxConcurrency int) int { return int(f.window(maxConcurrency)) }

// BreakerOpen reports whether only probes may be sent.
func (f *Flow) BreakerOpen() bool { return !f.ProbeAt.IsZero() }

// Failing reports whether the last attempt failed.
func (f *Flow) Failing() bool { return !f.FailingSince.IsZero() }

// NextSlot is when a rate limit, in requests a second, allows the next request.
func (f *Flow) NextSlot(rate float64) time.Time {
	return f.LastSlot.Add(time.Duration(float64(time.Second) / rate))
}

// UseSlot counts a request that starts now against the rate limit.
func (f *Flow) UseSlot(rate float64, now time.Time) {
	slot := f.NextSlot(rate)
	if late := now.Sub(slot); late < 0 || late > rateSlack {
		slot = now
	}
	f.LastSlot = slot
}
