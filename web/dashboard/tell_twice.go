package dashboard

import (
	"fmt"
	"net/http"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// twice is the answer to "could it have arrived twice?", and the reasons for it.
type twice struct {
	Answer  string
	Reasons []reason
}

type reason struct {
	Heading, Text string
	Other         ids.Event // zero unless it tells of another event
	Earlier       ids.Event // zero unless it tells of two
}

func tellTwice(t story.Twice) twice {
	told := twice{Answer: tellAnswer(t)}
	for _, r := range t.Repeats {
		heading, text := tellRepeat(r)
		told.Reasons = append(told.Reasons, reason{heading, text, r.Other.ID, r.Earlier.ID})
	}
	for _, gap := range t.Gaps {
		told.Reasons = append(told.Reasons, reason{Heading: "Not known", Text: tellGap(gap), Other: gap.Other.ID})
	}
	for _, other := range t.Apart {
		told.Reasons = append(told.Reasons, reason{Heading: "Not a repeat", Other: other.ID, Text: fmt.Sprintf(
			"The event with the key “%s” has the same payload, but no attempt shows that one receiver got both.", other.IdempotencyKey)})
	}
	return told
}

func tellAnswer(t story.Twice) string {
	soFar := ""
	if t.SoFar {
		soFar = " so far"
	}
	switch t.Answer {
	case story.Yes:
		return "Yes: one receiver got it more than once."
	case story.Possibly:
		return "Possibly: one receiver may have processed it more than once."
	case story.Unknown:
		return "The records cannot rule it out."
	case story.OnlyRefused:
		return "It has not been accepted twice" + soFar + ", though the receiver's log may show more than one request."
	default:
		return "Nothing points to that" + soFar + ": no receiver got two requests for it, by a retry, a resend, a shared URL, a copy or a nearby event with the same payload."
	}
}

func tellRepeat(r story.Repeat) (heading, text string) {
	const retry, twin = "A retry after an attempt that may have arrived", "A second event with the same payload"
	const related = "A repeat among related events"
	if r.Answer == story.OnlyRefused {
		return "A request that was refused", tellRefusal(r)
	}
	switch first := r.First; r.Kind {
	case story.ManualResend:
		return "A manual resend", fmt.Sprintf("It was resent to %s by %s on %s (attempt %d), after attempt %d %s.",
			r.URL, person(*r.Resend.RequestedBy), display.Moment(r.Resend.StartedAt), r.Resend.Number, first.Number, tellArrival(first))
	case story.RetryAfterDoubt:
		return retry, fmt.Sprintf("Attempt %d to %s was sent on %s, but %s. We could not know whether it had been processed, so it was retried.",
			first.Number, first.URL, display.Moment(first.StartedAt), tellFailure(*first.Cause))
	case story.RetryAfterCrash:
		return retry, fmt.Sprintf("One of Postrider's servers stopped while it may have been sending this, which leaves no record. Besides that, attempt %d to %s %s.",
			r.Second.Number, r.URL, tellArrival(r.Second))
	case story.RetryAfterHangUp:
		return retry, "The connection to " + r.URL + " closed after the request had gone out, so it was sent again at once."
	case story.RetryAfterError:
		return "A retry after an error", fmt.Sprintf("Attempt %d reached %s, but %s, so it was retried. If the receiver acted before it failed, it acted twice.",
			first.Number, first.URL, tellFailure(*first.Cause))
	case story.SharedURL:
		if r.OnlyAlike {
			return "Two endpoints with URLs that look alike", "It went to " + r.URL + " by way of two endpoints. " +
				"The hidden parts of a URL are not kept after an edit or a deletion, so the two may have differed."
		}
		return "Two endpoints with one URL", "More than one endpoint of this tenant pointed to " + r.URL + ", and each got its own delivery. If they still do, an admin can delete all but one."
	case story.SamePayload:
		return twin, fmt.Sprintf("The same payload was also published on %s, as %s with the key “%s”. A new key makes a new event, which is sent on its own. %s",
			display.Moment(r.Other.CreatedAt), r.Other.Type, r.Other.IdempotencyKey, tellBoth(r))
	case story.UnchangedCopy:
		return twin, "One of the two was sent by hand as a copy of the other, with the payload unchanged. " + tellBoth(r)
	case story.OtherCopy:
		return "A copy", "One of two events was sent by hand as a copy of the other. " + tellBoth(r)
	case story.DistantCopy:
		return "A copy", "This event and " + r.Other.ID.String() + " are versions of one event, by way of copies that were sent by hand. " + tellBoth(r)
	case story.BetweenOthers:
		return related, fmt.Sprintf("The events %s and %s are both tied to this one, by copies or by the same payload. The first %s, and at %s the second %s.",
			r.Earlier.ID, r.Other.ID, tellArrival(first), r.URL, tellArrival(r.Second))
	case story.WithinOther:
		return related, fmt.Sprintf("The event %s is tied to this one, by copies or by the same payload, and was itself sent more than once. One request %s, and at %s another %s.",
			r.Other.ID, tellArrival(first), r.URL, tellArrival(r.Second))
	default:
		return "Sent again", fmt.Sprintf("Attempt %d to %s %s, and attempt %d %s.", first.Number, first.URL, tellArrival(first), r.Second.Number, tellArrival(r.Second))
	}
}

func tellBoth(r story.Repeat) string {
	return fmt.Sprintf("This one %s, and at %s the other %s.", tellArrival(r.First), r.URL, tellArrival(r.Second))
}

// tellArrival returns what can follow the name of a request.
func tellArrival(r story.Request) string {
	switch r.Arrival {
	case story.Taken:
		if r.Status() == http.StatusConflict {
			return "reached the receiver, which answered 409 (“we already have this”)"
		}
		return fmt.Sprintf("reached the receiver, which answered %d", r.Status())
	case story.Unanswered:
		return "may have reached the receiver"
	default:
		return fmt.Sprintf("reached the receiver, which failed with %d", r.Status())
	}
}

func tellRefusal(r story.Repeat) string {
	refused, other := r.RefusedRequest(), "The other request was another attempt of this delivery."
	switch {
	case r.Kind == story.SharedURL:
		other = "The other request came by way of another endpoint."
	case r.Kind == story.BetweenOthers, r.Kind == story.WithinOther:
		other = "Neither of the two requests was for this event, but for what is tied to it by copies or by the same payload."
	case !r.Other.ID.IsZero():
		other = "Of the two requests, one was for the event with the key “" + r.Other.IdempotencyKey + "”."
	}
	return fmt.Sprintf("On %s, %s answered %d, and so turned one request away. That is not a duplicate. %s",
		display.Moment(refused.StartedAt), refused.URL, refused.Status(), other)
}

func tellGap(gap story.Gap) string {
	switch gap.Kind {
	case story.LostRequest:
		if gap.Request.IsCrash() {
			return "One of Postrider's servers stopped while it may have been sending this, and such a request leaves no record."
		}
		return fmt.Sprintf("Attempt %d sent a request to %s, and the receiver's own answer to it never came.", gap.Request.Number, gap.URL)
	case story.UnreadAttempts:
		return "For " + gap.URL + ", this leaves out the oldest " + display.Count(gap.Count, "attempt", "attempts") + "."
	case story.NoLongerKept:
		return "The record of " + display.Count(gap.Count, "delivery", "deliveries") + " is no longer kept."
	case story.OriginalGone:
		return "This is a copy, and an event that it stems from is no longer kept."
	case story.NoPayload:
		return "The payload was erased, so other events cannot be compared with it."
	case story.OtherEvent:
		return "The event with the key “" + gap.Other.IdempotencyKey + "” may have arrived too, as its record is not complete."
	default:
		return "There may be more copies, or more events with this payload, than were looked at."
	}
}
