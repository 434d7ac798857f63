// Package story works out what happened to an event from what is stored: did it
// arrive, what comes next, and could it have arrived twice? It gives facts and
// does no I/O. Each site makes its own sentences of them.
package story

import (
	"net/http"
	"slices"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
)

// Outcome is where a delivery stands, more finely than its status says.
type Outcome int

// The outcomes.
const (
	Delivered           Outcome = iota
	DeliveredUnrecorded         // no answer to it is on record
	AlreadyHad                  // answered 409, after an attempt that may have arrived
	PossiblyLost                // answered 409, though no earlier attempt had been accepted
	NotSentYet                  // pending, with no attempt
	Retrying                    // pending, after a failure
	BeingResent                 // pending, with no failure since it was resent
	Exhausted                   // its retries ran out
	Rejected                    // answered with a status that is not retried
	Gone                        // answered 410
	Blocked                     // its URL led to a private address
	Erased                      // its payload was erased while it waited
	EndpointDisabled            // while it waited
	EndpointDeleted             // while it waited
	Skipped                     // published while the endpoint was disabled
	Discarded                   // by a person
	TestFailed                  // a test has one attempt
)

// Fate is what became of an event at one endpoint.
type Fate struct {
	Outcome Outcome
	// At is when the outcome came about.
	At time.Time
	// Attempts is how many have been made.
	Attempts int
	// Accepted is the attempt that delivered it. It is zero unless the delivery is delivered.
	Accepted history.Attempt
	// LastFailure is the cause of the latest attempt that failed, or empty if none did.
	LastFailure cause.Cause
	// EarlierSuccess is set if it had been delivered before a resend died or was discarded.
	EarlierSuccess *history.Attempt
	// DiscardedBy and Note are set, if they are known, for a delivery that was discarded.
	DiscardedBy, Note *string
	// Wait is what a pending delivery waits for.
	Wait Wait
}

// FateOf tells what became of a delivery. The endpoint is nil if it was deleted.
func FateOf(d history.DeliveryDetail, endpoint *endpoints.Endpoint, now time.Time) Fate {
	fate := Fate{At: d.StatusSince, Attempts: d.AttemptCount}
	for _, a := range d.Attempts {
		if !succeeded(a) {
			fate.LastFailure = *a.Cause
		}
	}
	switch {
	case IsFailedTest(d.Delivery):
		if fate.Outcome = outcomeOfDead(*d.Reason); fate.Outcome != EndpointDeleted && fate.Outcome != Erased {
			fate.Outcome = TestFailed
		}
	case d.Status == history.Delivered:
		fate.Accepted = lastSuccess(d)
		if fate.Outcome = outcomeOfDelivered(d, fate.Accepted); fate.Outcome != DeliveredUnrecorded {
			fate.At = fate.Accepted.StartedAt
		}
	case d.Status == history.Pending:
		fate.Outcome, fate.Attempts, fate.Wait = outcomeOfPending(d), len(d.Attempts), waitOf(d.Delivery, endpoint, now)
	case d.Status == history.Dead:
		fate.Outcome, fate.EarlierSuccess = outcomeOfDead(*d.Reason), firstSuccess(d)
	case d.Status == history.Skipped:
		fate.Outcome = Skipped
	default:
		fate.Outcome, fate.EarlierSuccess = Discarded, firstSuccess(d)
		fate.DiscardedBy, fate.Note = d.RequestedBy, d.Note
	}
	return fate
}

// IsFailedTest tells a test that ended by failing from one that a person discarded while it waited.
func IsFailedTest(d history.Delivery) bool {
	return d.Test && d.Status == history.Discarded && d.Reason != nil
}

func outcomeOfDelivered(d history.DeliveryDetail, accepted history.Attempt) Outcome {
	switch {
	case d.Suspect:
		return PossiblyLost
	case accepted.StatusCode == nil:
		return DeliveredUnrecorded
	case *accepted.StatusCode == http.StatusConflict:
		return AlreadyHad
	default:
		return Delivered
	}
}

func outcomeOfPending(d history.DeliveryDetail) Outcome {
	switch {
	case len(d.Attempts) == 0:
		return NotSentYet
	case d.Cause != nil:
		return Retrying
	default:
		return BeingResent
	}
}

func outcomeOfDead(reason string) Outcome {
	switch reason {
	case "exhausted":
		return Exhausted
	case "rejected":
		return Rejected
	case "gone":
		return Gone
	case "blocked_address":
		return Blocked
	case "erased":
		return Erased
	case "endpoint_deleted":
		return EndpointDeleted
	default:
		return EndpointDisabled
	}
}

func succeeded(a history.Attempt) bool { return a.Cause == nil }

func firstSuccess(d history.DeliveryDetail) *history.Attempt {
	if i := slices.IndexFunc(d.Attempts, succeeded); i >= 0 {
		return &d.Attempts[i]
	}
	return nil
}

func lastSuccess(d history.DeliveryDetail) history.Attempt {
	for _, a := range slices.Backward(d.Attempts) {
		if succeeded(a) {
			return a
		}
	}
	return history.Attempt{}
}
