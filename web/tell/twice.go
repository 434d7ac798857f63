package tell

import (
	"fmt"
	"net/http"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// Twice is the answer to "could it have arrived twice?", and the reasons for it.
type Twice struct {
	Answer  string
	Reasons []Reason
}

// Reason is one paragraph of that answer.
type Reason struct {
	Heading, Text string
	Other         ids.Event // zero unless it tells of another event
	Earlier       ids.Event // zero unless it tells of two
}

// Twice answers "could it have arrived twice?".
func (v Voice) Twice(t story.Twice) Twice {
	told := Twice{Answer: v.answer(t)}
	for _, r := range t.Repeats {
		heading, text := v.repeat(r)
		told.Reasons = append(told.Reasons, Reason{heading, text, r.Other.ID, r.Earlier.ID})
	}
	for _, gap := range t.Gaps {
		told.Reasons = append(told.Reasons, Reason{Heading: "Not known", Text: v.gap(gap), Other: gap.Other.ID})
	}
	for _, other := range t.Apart {
		told.Reasons = append(told.Reasons, Reason{Heading: "Not a repeat", Other: other.ID, Text: fmt.Sprintf(
			"The event with the key “%s” has the same payload, but no attempt shows that %s got both.", other.IdempotencyKey, v.OneURL)})
	}
	return told
}

func (v Voice) answer(t story.Twice) string {
	soFar := ""
	if t.SoFar {
		soFar = " so far"
	}
	switch t.Answer {
	case story.Yes:
		return "Yes: " + v.OneReceiver + " got it more than once."
	case story.Possibly:
		return "Possibly: " + v.OneReceiver + " may have processed it more than once."
	case story.Unknown:
		return "The records cannot rule it out."
	case story.OnlyRefused:
		return "It has not been accepted twice" + soFar + ", though " + v.Receiver + "'s log may show more than one request."
	default:
		return "Nothing points to that" + soFar + ": " + v.NoReceiver +
			" got two requests for it, by a retry, a resend, a shared URL, a copy or a nearby event with the same payload."
	}
}

func (v Voice) repeat(r story.Repeat) (heading, text string) {
	const retry, twin = "A retry after an attempt that may have arrived", "A second event with the same payload"
	const related = "A repeat among related events"
	if r.Answer == story.OnlyRefused {
		return "A request that was refused", refusal(r)
	}
	switch first := r.First; r.Kind {
	case story.ManualResend:
		return "A manual resend", fmt.Sprintf("It was resent to %s by %s on %s (attempt %d), after attempt %d %s.",
			place(r.URL), v.Person(*r.Resend.RequestedBy), display.Moment(r.Resend.StartedAt), r.Resend.Number, first.Number, v.arrival(first))
	case story.RetryAfterDoubt:
		if first.IsPull() {
			return retry, fmt.Sprintf("Attempt %d was pulled on %s, and not acknowledged before its lease ran out, so it could be pulled again.",
				first.Number, display.Moment(first.StartedAt))
		}
		return retry, fmt.Sprintf("Attempt %d to %s was sent on %s, but %s. We could not know whether it had been processed, so it was retried.",
			first.Number, place(first.URL), display.Moment(first.StartedAt), v.failure(*first.Cause))
	case story.RetryAfterCrash:
		return retry, fmt.Sprintf("One of %s servers stopped while it may have been sending this, which leaves no record. Besides that, attempt %d to %s %s.",
			v.Our, r.Second.Number, place(r.URL), v.arrival(r.Second))
	case story.RetryAfterHangUp:
		return retry, "The connection to " + place(r.URL) + " closed after the request had gone out, so it was sent again at once."
	case story.RetryAfterError:
		if first.IsPull() {
			return "A retry after an error", fmt.Sprintf("Attempt %d %s, so it could be pulled again. If %s acted on it first, it acted twice.",
				first.Number, pulledArrival(first), v.Receiver)
		}
		return "A retry after an error", fmt.Sprintf("Attempt %d reached %s, but %s, so it was retried. If %s acted before it failed, it acted twice.",
			first.Number, place(first.URL), v.failure(*first.Cause), v.Receiver)
	case story.SharedURL:
		if r.OnlyAlike {
			return "Two endpoints with URLs that look alike", "It went to " + place(r.URL) + " by way of two endpoints. " +
				"The hidden parts of a URL are not kept after an edit or a deletion, so the two may have differed."
		}
		return "Two endpoints with one URL", v.SeveralEndpoints + " pointed to " + place(r.URL) + ", and each got its own delivery. If they still do, " + v.GetDeleted + " all but one."
	case story.SamePayload:
		return twin, fmt.Sprintf("The same payload was also published on %s, as %s with the key “%s”. A new key makes a new event, which is sent on its own. %s",
			display.Moment(r.Other.CreatedAt), r.Other.Type, r.Other.IdempotencyKey, v.both(r))
	case story.UnchangedCopy:
		return twin, "One of the two was sent by hand as a copy of the other, with the payload unchanged. " + v.both(r)
	case story.OtherCopy:
		return "A copy", "One of two events was sent by hand as a copy of the other. " + v.both(r)
	case story.DistantCopy:
		return "A copy", "This event and " + r.Other.ID.String() + " are versions of one event, by way of copies that were sent by hand. " + v.both(r)
	case story.BetweenOthers:
		return related, fmt.Sprintf("The events %s and %s are both tied to this one, by copies or by the same payload. The first %s, and at %s the second %s.",
			r.Earlier.ID, r.Other.ID, v.arrival(first), place(r.URL), v.arrival(r.Second))
	case story.WithinOther:
		return related, fmt.Sprintf("The event %s is tied to this one, by copies or by the same payload, and was itself sent more than once. One request %s, and at %s another %s.",
			r.Other.ID, v.arrival(first), place(r.URL), v.arrival(r.Second))
	default:
		return "Sent again", fmt.Sprintf("Attempt %d to %s %s, and attempt %d %s.", first.Number, place(first.URL), v.arrival(first), r.Second.Number, v.arrival(r.Second))
	}
}

func (v Voice) both(r story.Repeat) string {
	return fmt.Sprintf("This one %s, and at %s the other %s.", v.arrival(r.First), place(r.URL), v.arrival(r.Second))
}

// arrival returns what can follow the name of a request.
func (v Voice) arrival(r story.Request) string {
	if r.IsPull() {
		return pulledArrival(r)
	}
	switch r.Arrival {
	case story.Taken:
		if r.Status() == http.StatusConflict {
			return "reached " + v.Receiver + ", which answered 409 (“we already have this”)"
		}
		return fmt.Sprintf("reached %s, which answered %d", v.Receiver, r.Status())
	case story.Unanswered:
		return "may have reached " + v.Receiver
	default:
		return fmt.Sprintf("reached %s, which failed with %d", v.Receiver, r.Status())
	}
}

func refusal(r story.Repeat) string {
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

func (v Voice) gap(gap story.Gap) string {
	switch gap.Kind {
	case story.LostRequest:
		if gap.Request.IsCrash() {
			return "One of " + v.Our + " servers stopped while it may have been sending this, and such a request leaves no record."
		}
		if gap.Request.IsPull() {
			return fmt.Sprintf("Attempt %d %s.", gap.Request.Number, pulledArrival(gap.Request))
		}
		return fmt.Sprintf("Attempt %d sent a request to %s, and %s's own answer to it never came.", gap.Request.Number, place(gap.URL), v.Receiver)
	case story.UnreadAttempts:
		return "For " + place(gap.URL) + ", this leaves out the oldest " + display.Count(gap.Count, "attempt", "attempts") + "."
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
