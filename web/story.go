package web

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
)

// This file answers "did it arrive?" in sentences that can go into a ticket.

// tell says what became of a delivery. The endpoint is nil if it was deleted.
func tell(d history.DeliveryDetail, endpoint *endpoints.Endpoint, now time.Time) string {
	if failedTest(d.Delivery) {
		return tellFailedTest(d)
	}
	switch d.Status {
	case history.Delivered:
		return tellDelivered(d)
	case history.Pending:
		return tellPending(d, endpoint, now)
	case history.Dead:
		return tellDead(d) + earlierSuccess(d)
	case history.Skipped:
		return "Not sent, because the endpoint was disabled when the event was published."
	default:
		return fmt.Sprintf("Discarded%s on %s.%s", byWhom(d.RequestedBy), moment(d.StatusSince), withNote(d.Note)) + earlierSuccess(d)
	}
}

func tellDelivered(d history.DeliveryDetail) string {
	var last history.Attempt
	for _, a := range d.Attempts {
		if succeeded(a) {
			last = a
		}
	}
	when := fmt.Sprintf("on %s, at attempt %d", moment(last.StartedAt), last.Number)
	switch {
	case d.Suspect:
		return "Possibly lost. The receiver answered 409 (“we already have this”) " + when + ", but it had never accepted an earlier attempt. " +
			"Ask the customer whether they processed it; if not, send a copy."
	case last.StatusCode == nil:
		return "Delivered on " + moment(d.StatusSince) + "."
	case *last.StatusCode == http.StatusConflict:
		return "Delivered. The receiver answered 409 (“we already have this”) " + when + "."
	default:
		return fmt.Sprintf("Delivered %s. The receiver answered %d.", when, *last.StatusCode)
	}
}

func tellPending(d history.DeliveryDetail, endpoint *endpoints.Endpoint, now time.Time) string {
	past := "Not sent yet."
	if n := len(d.Attempts); n > 0 && d.Cause != nil {
		past = fmt.Sprintf("Not delivered yet, after %s. The last one failed because %s.", count(n, "attempt", "attempts"), lastFailure(d))
	} else if n > 0 {
		past = "Being sent again."
	}
	return past + " " + whatComesNext(d, endpoint, now)
}

func whatComesNext(d history.DeliveryDetail, endpoint *endpoints.Endpoint, now time.Time) string {
	at := func(t time.Time) string { return relative(t, now) + ", on " + moment(t) }
	switch due := *d.NextAttemptAt; {
	case d.Test:
		return "It is being sent now."
	case endpoint == nil || endpoint.State == endpoints.Disabled:
		return "The endpoint is switched off, so it is about to become a dead letter."
	case endpoint.State == endpoints.Paused:
		return "The endpoint is paused, and it will be sent when the endpoint is resumed."
	case endpoint.Health.HeldUntil != nil && endpoint.Health.HeldUntil.After(due):
		return "The receiver asked us to wait, so sending goes on " + at(*endpoint.Health.HeldUntil) + "."
	case endpoint.Health.NextProbeAt != nil:
		return "The endpoint keeps failing, so one webhook at a time is tried. This one follows once the endpoint answers again."
	case due.After(now) && d.AttemptCount > 0:
		return "Retrying " + at(due) + "."
	case endpoint.Ordered && endpoint.Health.Backlog > 1:
		return "The endpoint takes webhooks in order, and earlier ones go first."
	case endpoint.Health.Backlog > int64(endpoint.MaxConcurrency):
		return fmt.Sprintf("It is one of %s waiting for this endpoint.", count(endpoint.Health.Backlog, "delivery", "deliveries"))
	default:
		return "It is being sent now."
	}
}

func tellDead(d history.DeliveryDetail) string {
	when := moment(d.StatusSince)
	switch *d.Reason {
	case "exhausted":
		return fmt.Sprintf("Not delivered. Given up on %s, after %s. The last one failed because %s.", when, count(d.AttemptCount, "attempt", "attempts"), lastFailure(d))
	case "rejected":
		return fmt.Sprintf("Not delivered. It was rejected on %s: %s, which is not retried.", when, lastFailure(d))
	case "gone":
		return fmt.Sprintf("Not delivered. The receiver answered 410 (“gone for good”) on %s, which disables the endpoint.", when)
	case "blocked_address":
		return fmt.Sprintf("Not sent. On %s the URL led to a private address, which Postrider does not call.", when)
	case "erased":
		return fmt.Sprintf("Not delivered. The payload was erased on %s, while it was waiting.", when)
	default:
		return fmt.Sprintf("Not delivered. The endpoint was %s on %s, while it was waiting.", strings.TrimPrefix(*d.Reason, "endpoint_"), when)
	}
}

func tellFailedTest(d history.DeliveryDetail) string {
	when := moment(d.StatusSince)
	switch *d.Reason {
	case "endpoint_deleted", "erased":
		return tellDead(d)
	default:
		return fmt.Sprintf("The test failed on %s, because %s. A test is not retried, and does not count against the endpoint.", when, lastFailure(d))
	}
}

func lastFailure(d history.DeliveryDetail) string {
	for i := len(d.Attempts) - 1; i >= 0; i-- {
		if failure := d.Attempts[i].Cause; failure != nil {
			return describe(*failure)
		}
	}
	return "something unknown went wrong"
}

func describe(failure cause.Cause) string {
	if failure.Status() != 0 {
		return "the receiver answered " + failure.Advise().Title
	}
	return strings.TrimPrefix(strings.TrimPrefix(failure.Phrase(), "timeout: "), "connection refused: ")
}

// earlierSuccess keeps a failed resend from hiding that the webhook once arrived.
func earlierSuccess(d history.DeliveryDetail) string {
	for _, a := range d.Attempts {
		if succeeded(a) {
			return fmt.Sprintf(" That was a resend: attempt %d had been delivered on %s.", a.Number, moment(a.StartedAt))
		}
	}
	return ""
}

func succeeded(a history.Attempt) bool { return a.Cause == nil }

func byWhom(actor *string) string {
	if actor == nil {
		return ""
	}
	return " by " + person(*actor)
}

func withNote(note *string) string {
	if note == nil {
		return ""
	}
	return " Note: “" + *note + "”"
}
