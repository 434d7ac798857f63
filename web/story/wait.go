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
	NotPending         WaitReason = iota
	SendingNow                    // nothing holds it up
	AboutToDie                    // its endpoint is disabled or deleted
	AboutToBeDiscarded            // a bulk discard has it on its list
	ForItsTime                    // it is scheduled
	ForPauseToEnd                 // the sender has paused sending
	ForResume                     // its endpoint is paused
	ForRecovery                   // a recovery has yet to release it
	ForDeadLetter                 // one holds back its key or its endpoint
	ForHoldToEnd                  // the receiver asked us to wait
	ForProbe                      // the endpoint's breaker is open
	ForRetry                      // its next attempt is not due yet
	ForEarlier                    // the endpoint takes webhooks in order, or those of its key
	ForPull                       // its subscriber has yet to fetch it, or to answer for it
	ForBacklog                    // more are waiting than the endpoint takes at once
)

// Wait is what comes next for a pending delivery.
type Wait struct {
	Reason WaitReason
	// Until is when a hold ends, or a retry or a scheduled delivery is due, and Now is when that was worked out.
	Until, Now time.Time
	// Backlog is how many deliveries wait for the endpoint, with ForBacklog.
	Backlog int64
	// Key is the ordering key that is held back, with ForDeadLetter and ForEarlier. It is empty if the whole endpoint is.
	Key string
	// Pauses are those that cover it, the widest first, with ForPauseToEnd. A customer is told of none.
	Pauses []history.Pause
}

func waitOf(d history.Delivery, endpoint *endpoints.Endpoint, now time.Time) Wait {
	switch due, waitingFor := valueOf(d.NextAttemptAt), valueOf(d.WaitingFor); {
	case waitingFor == history.ForDiscard:
		return Wait{Reason: AboutToBeDiscarded}
	case d.Test && endpoint != nil && endpoint.Pull:
		return Wait{Reason: ForPull}
	case d.Test:
		return Wait{Reason: SendingNow}
	case endpoint == nil || endpoint.State == endpoints.Disabled:
		return Wait{Reason: AboutToDie}
	case waitingFor == history.ForDeliverAt:
		return Wait{Reason: ForItsTime, Until: valueOf(d.DeliverAt), Now: now}
	case waitingFor == history.ForPause:
		return Wait{Reason: ForPauseToEnd}
	case endpoint.State == endpoints.Paused:
		return Wait{Reason: ForResume}
	case waitingFor == history.ForDeadLetter:
		return Wait{Reason: ForDeadLetter, Key: heldKey(d, endpoint)}
	case d.AwaitsRun:
		return Wait{Reason: ForRecovery}
	case endpoint.Health.HeldUntil != nil && endpoint.Health.HeldUntil.After(due):
		return Wait{Reason: ForHoldToEnd, Until: *endpoint.Health.HeldUntil, Now: now}
	case endpoint.Health.NextProbeAt != nil:
		return Wait{Reason: ForProbe}
	case waitingFor == history.ForEarlierDelivery:
		return Wait{Reason: ForEarlier, Key: heldKey(d, endpoint)}
	case due.After(now) && d.AttemptCount > 0:
		return Wait{Reason: ForRetry, Until: due, Now: now}
	case endpoint.Pull:
		return Wait{Reason: ForPull}
	case !endpoint.Ordered && endpoint.Health.Backlog > int64(endpoint.MaxConcurrency):
		return Wait{Reason: ForBacklog, Backlog: endpoint.Health.Backlog}
	default:
		return Wait{Reason: SendingNow}
	}
}

func heldKey(d history.Delivery, endpoint *endpoints.Endpoint) string {
	if !endpoint.OrderByKey {
		return ""
	}
	return valueOf(d.OrderingKey)
}
