package queue

import (
	"math/bits"
	"time"

	"example.com/postrider/internal/values/cause"
)

// RecentSpan is how long failures count against an endpoint after the last of them.
const RecentSpan = 6 * time.Hour

// Rating is how an endpoint's latest attempts have gone.
type Rating string

// The ratings.
const (
	Healthy    Rating = "healthy"
	Unreliable Rating = "unreliable" // some get through, and many do not
	Failing    Rating = "failing"
)

// Recent is a lane's latest attempts, without tests. While none of them has
// failed, it is saved only when the lane goes to sleep.
type Recent struct {
	Attempts int         `json:"attempts,omitzero"`
	Failed   uint32      `json:"failed,omitzero"` // a bit for each attempt, with the latest lowest
	FailedAt time.Time   `json:"failed_at,omitzero"`
	Cause    cause.Cause `json:"cause,omitzero"`  // of the last failure
	Rating   Rating      `json:"rating,omitzero"` // as of the last attempt
}

// Failures counts the attempts that failed.
func (r Recent) Failures() int { return bits.OnesCount32(r.Failed) }

// Lapsed reports whether the failures are too old to count.
func (r Recent) Lapsed(now time.Time) bool { return now.Sub(r.FailedAt) >= RecentSpan }
