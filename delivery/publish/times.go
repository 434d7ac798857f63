package publish

import (
	"time"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

func readTimes(e Event) (times queue.Times, err error) {
	if times.DeliverAt, err = input.ZonedTime("deliver_at", e.DeliverAt); err != nil {
		return times, err
	}
	times.ExpiresAt, err = input.ZonedTime("expires_at", e.ExpiresAt)
	return times, err
}

// senselessTimes is the refusal of a new event whose times cannot be meant. The
// repeat of an event is a duplicate all the same, as its expiry may have passed since.
// The SQL function check_times has the same rules.
func senselessTimes(times queue.Times, now time.Time) *problem.Error {
	sendAt, sending := now, "now"
	if times.DeliverAt.After(now) {
		sendAt, sending = times.DeliverAt, "deliver_at"
	}
	switch expiry := times.ExpiresAt; {
	case sendAt.After(now.AddDate(1, 0, 0)):
		return problem.Invalid("deliver_at", "is %s, which is more than a year ahead", writeTime(sendAt))
	case expiry.IsZero():
	case !expiry.After(sendAt):
		return problem.Invalid("expires_at", "is %s, which is not after %s (%s), so the event could never be sent", writeTime(expiry), sending, writeTime(sendAt.Truncate(time.Second)))
	case expiry.After(sendAt.AddDate(1, 0, 0)):
		return problem.Invalid("expires_at", "is %s, which is more than a year after %s: leave it out for no expiry", writeTime(expiry), sending)
	}
	return nil
}

// WriteTime is a stored time as an [Event] takes it.
func WriteTime(t *time.Time) string {
	if t == nil {
		return ""
	}
	return writeTime(*t)
}

func writeTime(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
