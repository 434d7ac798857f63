package story

import (
	"time"

	"example.com/postrider/internal/history"
)

// A recall and an expiry bind at once, and a delivery's status follows a while later. So these go by the facts first.

// IsRecalled reports whether a recall keeps the delivery from being sent.
func IsRecalled(d history.Delivery) bool {
	return d.Status != history.Delivered && (d.Recalled || valueOf(d.Reason) == "recalled")
}

// IsExpired reports whether the delivery's time ran out while it was pending.
func IsExpired(d history.Delivery, now time.Time) bool {
	return valueOf(d.Reason) == "expired" || d.Status == history.Pending && hasExpired(d, now)
}

func hasExpired(d history.Delivery, now time.Time) bool {
	return d.ExpiresAt != nil && !d.ExpiresAt.After(now)
}

// ArrivedBeforeRecall tells a delivery that was accepted by the time of its recall from one whose request was open, or just starting.
func (f Fate) ArrivedBeforeRecall() bool {
	return f.Recall != nil && f.At.Add(time.Duration(f.Accepted.DurationMS)*time.Millisecond).Before(f.Recall.At)
}
