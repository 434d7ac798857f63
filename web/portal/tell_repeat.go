package portal

import (
	"fmt"

	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// explanation is one answer to "why did we get it twice?".
type explanation struct{ Heading, Text string }

func tellRepeat(r story.Repeat) explanation {
	const retry, twin = "A retry after an attempt that may have arrived", "A second event with the same payload"
	switch r.Kind {
	case story.ManualResend:
		return explanation{"A manual resend", fmt.Sprintf(
			"It was resent to %s by %s on %s (attempt %d), after attempt %d had reached your server.",
			r.URL, person(*r.Resend.RequestedBy), display.Moment(r.Resend.StartedAt), r.Resend.Number, r.Reached.Number)}
	case story.RetryAfterDoubt:
		return explanation{retry, fmt.Sprintf(
			"Attempt %d to %s was sent on %s, but %s. We could not know whether it had been processed, so it was retried.",
			r.Reached.Number, r.URL, display.Moment(r.Reached.StartedAt), tellFailure(*r.Reached.Cause))}
	case story.RetryAfterCrash:
		return explanation{retry, "One of our servers stopped while it may have been sending this to " + r.URL + ", so it was sent again."}
	case story.RetryAfterHangUp:
		return explanation{retry, "The connection to " + r.URL + " closed after the request had gone out, so it was sent again at once."}
	case story.RetryAfterError:
		return explanation{"A retry after an error", fmt.Sprintf(
			"Attempt %d reached %s, but %s, so it was retried. If your server acted before it failed, it acted twice.",
			r.Reached.Number, r.URL, tellFailure(*r.Reached.Cause))}
	case story.SharedURL:
		return explanation{"Two endpoints with one URL",
			"More than one of your endpoints points to " + r.URL + ", and each gets its own delivery. Ask our support to delete all but one."}
	case story.SamePayload:
		return explanation{twin, fmt.Sprintf(
			"The same payload was also published on %s, as %s with the key “%s”. A new key makes a new event, which is sent on its own.",
			display.Moment(r.Twin.CreatedAt), r.Twin.Type, r.Twin.IdempotencyKey)}
	case story.UnchangedCopy:
		return explanation{twin, "One of the two was sent by hand as a copy of the other, with the payload unchanged."}
	default:
		return explanation{}
	}
}
