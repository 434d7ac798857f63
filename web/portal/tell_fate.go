package portal

import (
	"fmt"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// tellFate answers "did it arrive?" for the people who were to get it.
func tellFate(f story.Fate) string {
	return display.Sentences(tellOutcome(f), tellWait(f.Wait), tellEarlierSuccess(f.EarlierSuccess))
}

func tellOutcome(f story.Fate) string {
	when, attempts, failure := display.Moment(f.At), display.Count(f.Attempts, "attempt", "attempts"), tellFailure(f.LastFailure)
	switch f.Outcome {
	case story.Delivered:
		return fmt.Sprintf("Delivered on %s, at attempt %d. Your server answered %d.", when, f.Accepted.Number, *f.Accepted.StatusCode)
	case story.DeliveredUnrecorded:
		return "Delivered on " + when + "."
	case story.AlreadyHad:
		return fmt.Sprintf("Delivered. Your server answered 409 (“we already have this”) on %s, at attempt %d.", when, f.Accepted.Number)
	case story.PossiblyLost:
		return fmt.Sprintf("Possibly lost. Your server answered 409 (“we already have this”) on %s, at attempt %d, "+
			"but it had never accepted an earlier attempt. Check that you processed it; if not, ask our support for a copy.", when, f.Accepted.Number)
	case story.NotSentYet:
		return "Not sent yet."
	case story.Retrying:
		return fmt.Sprintf("Not delivered yet, after %s. The last one failed because %s.", attempts, failure)
	case story.BeingResent:
		return "Being sent again."
	case story.Exhausted:
		return fmt.Sprintf("Not delivered. Given up on %s, after %s. The last one failed because %s.", when, attempts, failure)
	case story.Rejected:
		return fmt.Sprintf("Not delivered. It was rejected on %s: %s, which is not retried.", when, failure)
	case story.Gone:
		return fmt.Sprintf("Not delivered. Your server answered 410 (“gone for good”) on %s, which disables the endpoint.", when)
	case story.Blocked:
		return fmt.Sprintf("Not sent. On %s the URL led to a private address, which we do not call.", when)
	case story.Erased:
		return fmt.Sprintf("Not delivered. The payload was erased on %s, while it was waiting.", when)
	case story.EndpointDisabled:
		return fmt.Sprintf("Not delivered. The endpoint was disabled on %s, while it was waiting.", when)
	case story.EndpointDeleted:
		return fmt.Sprintf("Not delivered. The endpoint was deleted on %s, while it was waiting.", when)
	case story.Skipped:
		return "Not sent, because the endpoint was disabled when the event was published."
	case story.TestFailed:
		return fmt.Sprintf("The test failed on %s, because %s. A test is not retried, and does not count against the endpoint.", when, failure)
	case story.Discarded:
		return tellDiscard(f)
	default:
		return ""
	}
}

func tellDiscard(f story.Fate) string {
	if f.DiscardedBy == nil {
		return "Discarded on " + display.Moment(f.At) + "."
	}
	return "Discarded by " + person(*f.DiscardedBy) + " on " + display.Moment(f.At) + "."
}

func tellWait(w story.Wait) string {
	until := display.Relative(w.Until, w.Now) + ", on " + display.Moment(w.Until)
	switch w.Reason {
	case story.SendingNow:
		return "It is being sent now."
	case story.AboutToDie:
		return "The endpoint is switched off, so it is about to be given up."
	case story.ForResume:
		return "The endpoint is paused, and it will be sent when the endpoint is resumed."
	case story.ForHoldToEnd:
		return "Your server asked us to wait, so sending goes on " + until + "."
	case story.ForProbe:
		return "The endpoint keeps failing, so one webhook at a time is tried. This one follows once the endpoint answers again."
	case story.ForRetry:
		return "Retrying " + until + "."
	case story.ForEarlier:
		return "The endpoint takes webhooks in order, and earlier ones go first."
	case story.ForBacklog:
		return "It is one of " + display.Count(w.Backlog, "delivery", "deliveries") + " waiting for this endpoint."
	default:
		return ""
	}
}

// tellEarlierSuccess keeps a failed resend from hiding that the webhook once arrived.
func tellEarlierSuccess(a *history.Attempt) string {
	if a == nil {
		return ""
	}
	return fmt.Sprintf("That was a resend: attempt %d had been delivered on %s.", a.Number, display.Moment(a.StartedAt))
}

// tellFailure returns a clause that can follow "because".
func tellFailure(failure cause.Cause) string {
	switch {
	case failure == "":
		return "something unknown went wrong"
	case failure.Status() != 0:
		return "your server answered " + failure.Advise().Title
	case failure == cause.Timeout:
		return "your server did not answer in time"
	case failure == cause.ConnectionRefused:
		return "nothing is listening at that address"
	default:
		return failure.Phrase()
	}
}

// tellPassedOver says why an endpoint has no delivery of the event to show.
func tellPassedOver(passed history.PassedOver, eventType string) string {
	switch passed.Reason {
	case history.Expired:
		return "It had a delivery, which finished longer ago than history is kept. Its record has been removed."
	case history.NotSubscribed:
		return "Not sent, because this endpoint was not subscribed to “" + eventType + "” when the event was published."
	case history.FilteredOut:
		return "Not sent, because this endpoint's filter left the event out."
	case history.Abandoned:
		return "Not sent, because this endpoint had been disabled for longer than history is kept. " +
			"A recovery that includes the events it never had sends this one."
	default:
		return "Not sent, because " + passed.Detail + "."
	}
}
