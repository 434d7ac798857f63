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
	TransformFailed             // on this event
	Erased                      // its payload was erased while it waited
	EndpointDisabled            // while it waited
	EndpointDeleted             // while it waited
	Skipped                     // published while the endpoint was disabled
	Discarded                   // by a person
	TestFailed                  // a test has one attempt
	Recalled                    // its event was taken back, and it has not been delivered
	Expired                     // its time ran out while it waited
)

// Change is what has become of the endpoint since a delivery ended without arriving.
type Change int

// The changes.
const (
	NoChange Change = iota
	Deleted
	Disabled
	Enabled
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
	// EarlierSuccess is set if it had been delivered before a resend that has not been.
	EarlierSuccess *history.Attempt
	// Doubt is set if it was never accepted, and may have arrived all the same.
	Doubt *Request
	// Unread counts the attempts that were not looked at, if it is not delivered. Any of them may have arrived.
	Unread int
	// By and Note are set, if they are known, for a delivery that was discarded, is being resent, or was checked.
	By, Note *string
	// Wait is what a pending delivery waits for.
	Wait Wait
	// Recall is what took its event back, even if that came too late. A customer is told of none.
	Recall *history.Recall
	// ExpiresAt is zero for an event that never expires.
	ExpiresAt  time.Time
	HasExpired bool
	// Unsendable is set if a resend is refused, or is only for an admin: it has expired, or was recalled or erased.
	Unsendable bool
	// Hold is what a dead letter holds back.
	Hold history.Hold
	// MayBeOpen is set if it was stopped so lately that a request may still be under way.
	MayBeOpen bool

	Change Change
	// MovedTo is the endpoint's URL now, if the latest attempt went to an earlier one.
	MovedTo string
	// Copy is the copy that did best at this endpoint, if this delivery failed or is suspect.
	Copy CopyDelivery
	// CanCopy is set if a copy could be sent, and none has done the job.
	CanCopy bool
}

func fateOf(d history.DeliveryDetail, endpoint *endpoints.Endpoint, now time.Time) Fate {
	fate := Fate{At: d.StatusSince, Attempts: d.AttemptCount, ExpiresAt: valueOf(d.ExpiresAt), HasExpired: hasExpired(d.Delivery, now)}
	fate.Unsendable = fate.HasExpired || d.Recalled
	for _, a := range d.Attempts {
		if !succeeded(a) {
			fate.LastFailure = *a.Cause
		}
		if fate.MovedTo = ""; endpoint != nil && !a.Place.Present {
			fate.MovedTo = endpoint.URL
		}
	}
	switch {
	case IsRecalled(d.Delivery):
		fate.Outcome, fate.MayBeOpen = Recalled, mayBeOpen(d.Delivery, endpoint, now)
	case IsExpired(d.Delivery, now):
		fate.Outcome, fate.MayBeOpen = Expired, mayBeOpen(d.Delivery, endpoint, now)
	case IsFailedTest(d.Delivery):
		if fate.Outcome = outcomeOfDead(*d.Reason); fate.Outcome != EndpointDeleted && fate.Outcome != Erased {
			fate.Outcome = TestFailed
		}
	case d.Status == history.Delivered:
		fate.Accepted = lastSuccess(d)
		if fate.Outcome = outcomeOfDelivered(d, fate.Accepted); fate.Outcome != DeliveredUnrecorded {
			fate.At = fate.Accepted.StartedAt
		}
		if wasChecked(d, fate) {
			fate.By, fate.Note = d.RequestedBy, d.Note
		}
		return fate
	case d.Status == history.Pending:
		fate.Outcome, fate.Wait = outcomeOfPending(d.Delivery), waitOf(d.Delivery, endpoint, now)
		if fate.Outcome == BeingResent {
			fate.By = d.RequestedBy
		}
	case d.Status == history.Dead:
		fate.Outcome = outcomeOfDead(*d.Reason)
		fate.Change = changeSince(fate.Outcome, endpoint)
	case d.Status == history.Skipped:
		fate.Outcome, fate.Change = Skipped, changeSince(Skipped, endpoint)
	default:
		fate.Outcome, fate.By, fate.Note = Discarded, d.RequestedBy, d.Note
		fate.MayBeOpen = mayBeOpen(d.Delivery, endpoint, now)
	}
	if fate.EarlierSuccess = firstSuccess(d); fate.EarlierSuccess == nil {
		fate.Doubt, fate.Unread = latestUnanswered(requestsOf(d)), unread(d)
	}
	return fate
}

// timeToRecord allows for the news of a discard to reach a lane, and for an attempt to be stored.
const timeToRecord = 5 * time.Second

// mayBeOpen knows a delivery that was pending when it was discarded by its having no reason.
// A discard or a recall does not end an open request, and a lane expires none that is open. The endpoint is nil if its timeout is not known.
func mayBeOpen(d history.Delivery, endpoint *endpoints.Endpoint, now time.Time) bool {
	timeout := endpoints.MaxTimeout
	if endpoint != nil {
		timeout = time.Duration(endpoint.Timeout)
		if endpoint.Pull {
			timeout = endpoints.MaxLease
		}
	}
	switch {
	case d.Status == history.Pending:
		awaitsRetry := d.BudgetAttempts > 0 && valueOf(d.NextAttemptAt).After(now)
		return !valueOf(d.DeliverAt).After(now) && !awaitsRetry
	case d.Status != history.Discarded, valueOf(d.DeliverAt).After(d.StatusSince):
		return false
	case d.IdleSince != nil:
		return !d.IdleSince.Before(d.CreatedAt) && now.Sub(*d.IdleSince) < timeout+timeToRecord
	default:
		return d.Reason == nil && now.Sub(d.StatusSince) < timeout+timeToRecord
	}
}

// wasChecked finds a 409 that nothing before it explains. That made the delivery suspect, and only a person clears the mark.
func wasChecked(d history.DeliveryDetail, fate Fate) bool {
	return fate.Outcome == AlreadyHad && !d.Test && unread(d) == 0 && !slices.ContainsFunc(requestsOf(d), func(r Request) bool {
		return r.Arrival == Unanswered || r.Arrival == Taken && !isConflict(r.Attempt)
	})
}

func changeSince(outcome Outcome, endpoint *endpoints.Endpoint) Change {
	wasOff := outcome == Skipped || outcome == EndpointDisabled || outcome == Gone
	switch {
	case outcome == EndpointDeleted:
		return NoChange
	case endpoint == nil:
		return Deleted
	case wasOff && endpoint.State != endpoints.Disabled:
		return Enabled
	case !wasOff && endpoint.State == endpoints.Disabled:
		return Disabled
	default:
		return NoChange
	}
}

// IsFailedTest tells a test that ended by failing from one that a person discarded while it waited.
func IsFailedTest(d history.Delivery) bool {
	return d.Test && d.Status == history.Discarded && d.Reason != nil && !IsRecalled(d)
}

func outcomeOfDelivered(d history.DeliveryDetail, accepted history.Attempt) Outcome {
	switch {
	case d.Suspect:
		return PossiblyLost
	case accepted.StatusCode == nil && !(Request{Attempt: accepted}).IsPull():
		return DeliveredUnrecorded
	case isConflict(accepted):
		return AlreadyHad
	default:
		return Delivered
	}
}

func outcomeOfPending(d history.Delivery) Outcome {
	switch {
	case d.AttemptCount == 0:
		return NotSentYet
	case d.Generation > 0 && d.BudgetAttempts == 0:
		return BeingResent
	default:
		return Retrying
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
	case "transform_failed":
		return TransformFailed
	case "erased":
		return Erased
	case "endpoint_deleted":
		return EndpointDeleted
	default:
		return EndpointDisabled
	}
}

func isConflict(a history.Attempt) bool { return valueOf(a.StatusCode) == http.StatusConflict }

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
