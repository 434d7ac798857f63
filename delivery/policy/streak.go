package policy

import (
	"time"

	"example.com/postrider/internal/values/duration"
)

// An endpoint is disabled only when its failures have gone on for days, and
// have cost it deliveries.

const (
	disableAfter      = 5 * duration.Day
	disableRejections = 20
	// quietGap is the longest time between two failures that counts as failing.
	// It is over a day, so that one event a day keeps the count going.
	quietGap = 36 * time.Hour
)

// extendStreak adds a failure to those since the last success.
func (f *Flow) extendStreak(a Attempt, now time.Time) {
	if f.FailingSince.IsZero() {
		f.FailingSince = now
	}
	if gap := now.Sub(f.FailedAt); gap > 0 && gap <= quietGap {
		f.FailedFor += gap
	}
	f.FailedAt = now
	f.Exhausted = f.Exhausted || a.Exhausted
	if a.Verdict.Kind == Dead {
		f.Rejections++
	}
}

// SeePause keeps the time up to the next failure from counting, as a pause has held deliveries back in it.
func (f *Flow) SeePause() { f.FailedAt = time.Time{} }

// Hopeless reports whether the endpoint is to be disabled.
func (f *Flow) Hopeless() bool {
	return f.FailedLong() && (f.Exhausted || f.Rejections >= disableRejections)
}

// FailedLong reports whether failures have gone on for long enough to disable
// the endpoint, whatever they have cost it.
func (f *Flow) FailedLong() bool { return f.FailedFor >= disableAfter }
