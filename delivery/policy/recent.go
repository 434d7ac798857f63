package policy

import (
	"math/bits"
	"time"

	"example.com/postrider/internal/queue"
)

// An endpoint's health is rated by its latest attempts, so that neither one
// success nor one failure decides it. The rating is for people, and changes no sending.

const (
	recentAttempts = 20
	// fewFailures in a row are failing. As many are unreliable if they are also a quarter of the attempts.
	fewFailures = 3
)

// noteRecent adds an attempt that ended now to the latest ones.
func (f *Flow) noteRecent(v Verdict, now time.Time) {
	r := &f.Recent
	if r.Failed != 0 && r.Lapsed(now) {
		*r = queue.Recent{Attempts: bits.TrailingZeros32(r.Failed)}
	}
	r.Attempts, r.Failed = min(r.Attempts+1, recentAttempts), r.Failed<<1&(1<<recentAttempts-1)
	if v.Kind != Delivered {
		r.Failed, r.FailedAt, r.Cause = r.Failed|1, now, v.Cause
	}
	switch failures, inARow := r.Failures(), bits.TrailingZeros32(^r.Failed); {
	case failures == 0:
		*r = queue.Recent{Attempts: r.Attempts}
	case inARow >= min(fewFailures, r.Attempts):
		r.Rating = queue.Failing
	case failures >= fewFailures && 4*failures >= r.Attempts:
		r.Rating = queue.Unreliable
	default:
		r.Rating = queue.Healthy
	}
}
