package web

import (
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/duration"
)

// badge is a status in a word. Its tone gives it a colour and a symbol.
type badge struct{ Label, Tone string }

const (
	good    = "good"
	waiting = "waiting"
	warning = "warning"
	bad     = "bad"
	quiet   = "quiet"
)

// expiredBadge stands for deliveries that retention has removed.
var expiredBadge = badge{"No longer kept", quiet}

func deliveryBadge(d history.Delivery) badge {
	switch {
	case d.Suspect:
		return badge{"Suspect", warning}
	case d.Status == history.Delivered:
		return badge{"Delivered", good}
	case d.Status == history.Pending && d.AttemptCount > 0 && d.Cause != nil:
		return badge{"Retrying", waiting}
	case d.Status == history.Pending:
		return badge{"Pending", waiting}
	case failedTest(d):
		return badge{"Test failed", bad}
	case d.Status == history.Dead:
		return badge{"Dead", bad}
	case d.Status == history.Skipped:
		return badge{"Skipped", warning}
	default:
		return badge{"Discarded", quiet}
	}
}

// failedTest tells a test that ended by failing from one that a person discarded while it waited.
func failedTest(d history.Delivery) bool {
	return d.Test && d.Status == history.Discarded && d.Reason != nil
}

func endpointBadge(e endpoints.Endpoint) badge {
	switch {
	case e.State == endpoints.Disabled:
		return badge{"Disabled", bad}
	case e.State == endpoints.Paused:
		return badge{"Paused", quiet}
	case e.Health.HeldUntil != nil:
		return badge{"Asked to wait", warning}
	case e.Health.FailingSince != nil:
		return badge{"Failing", bad}
	case e.Health.FilterFailingSince != nil:
		return badge{"Filter failing", bad}
	case e.Health.OldestWait != nil && *e.Health.OldestWait > behindAfter:
		return badge{"Behind", waiting}
	default:
		return badge{"Healthy", good}
	}
}

const behindAfter = duration.Duration(time.Minute)
