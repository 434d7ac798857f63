package story

import (
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
)

// WaitReason is why a pending delivery has not been sent.
type WaitReason int

// The reasons for a wait.
const (
	NotPending   WaitReason = iota
	SendingNow              // nothing holds it up
	AboutToDie              // its endpoint is disabled or deleted
	ForResume               // its endpoint is paused
	ForRecovery             // a recovery has yet to release it
	ForHoldToEnd            // the receiver asked us to wait
	ForProbe                // the endpoint's breaker is open
	ForRetry                // its next attempt is not due yet
	ForEarlier              // the endpoint takes webhooks in order
	ForBacklog              // more are waiting than the endpoint takes at once
)

// Wait is what comes next for a pending delivery.
type Wait struct {
	Reason WaitReason
	// Until is when a hold ends or a retry is due, and Now is when that was worked out.
	Until, Now time.Time
	// Backlog is how many deliveries wait for the endpoint, with ForBacklog.
	Backlog int64
}

func waitOf(d history.Delivery, endpoint *endpoints.Endpoint, now time.Time) Wait {
	switch due := valueOf(d.NextAttemptAt); {
	case d.Test:
		return Wait{Reason: SendingNow}
	case endpoint == nil || endpoint.State == endpoints.Disabled:
		return Wait{Reason: AboutToDie}
	case endpoint.State == endpoints.Paused:
		return Wait{Reason: ForResume}
	case d.AwaitsRun:
		return Wait{Reason: ForRecovery}
	case endpoint.Health.HeldUntil != nil && endpoint.Health.HeldUntil.After(due):
		return Wait{Reason: ForHoldToEnd, Until: *endpoint.Health.HeldUntil, Now: now}
	case endpoint.Health.NextProbeAt != nil:
		return Wait{Reason: ForProbe}
	case due.After(now) && d.AttemptCount > 0:
		return Wait{Reason: ForRetry, Until: due, Now: now}
	case endpoint.Ordered && endpoint.Health.Backlog > 1:
		return Wait{Reason: ForEarlier}
	case endpoint.Health.Backlog > int64(endpoint.MaxConcurrency):
		return Wait{Reason: ForBacklog, Backlog: endpoint.Health.Backlog}
	default:
		return Wait{Reason: SendingNow}
	}
}
