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
	return display.Sentences(tellOutcome(f), tellWait(f.Wait), tellEarlierSuccess(f.EarlierSuccess), tellDoubt(f), tellOpen(f), tellSince(f))
}

func tellOutcome(f story.Fate) string {
	when, attempts, failure := display.Moment(f.At), display.Count(f.Attempts, "attempt", "attempts"), tellFailure(f.LastFailure)
	switch f.Outcome {
	case story.Delivered:
		return fmt.Sprintf("Delivered on %s, at attempt %d. Your server answered %d.", when, f.Accepted.Number, *f.Accepted.StatusCode)
	case story.DeliveredUnrecorded:
		return "Delivered on " + when + "."
	case story.AlreadyHad:
		return fmt.Sprintf("Delivered. Your server answered 409 (“we already have this”) on %s, at attempt %d.", when, f.Accepted.Number) + tellCheck(f)
	case story.PossiblyLost:
		return fmt.Sprintf("Possibly lost. Your server answered 409 (“we already have this”) on %s, at attempt %d, "+
			"but it had never accepted an earlier attempt.", when, f.Accepted.Number) + adviseOnSuspect(f)
	case story.NotSentYet:
		return "No attempt is on record yet." // One may be open, whatever the delivery seems to wait for.
	case story.Retrying:
		return fmt.Sprintf("Not delivered yet, after %s. The last one failed because %s.", attempts, failure)
	case story.BeingResent:
		if f.By != nil {
			return fmt.Sprintf("Queued to be sent again. That was asked for by %s on %s.", person(*f.By), when)
		}
		return "Queued to be sent again."
	case story.Exhausted:
		return fmt.Sprintf("Not delivered. Given up on %s, after %s. The last one failed because %s.", when, attempts, failure)
	case story.Rejected:
		return fmt.Sprintf("Not delivered. It was rejected on %s: %s, which is not retried.", when, failure)
	case story.Gone:
		return fmt.Sprintf("Not delivered. Your server answered 410 (“gone for good”) on %s, which disables the endpoint.", when)
	case story.Blocked:
		verdict := "Not delivered."
		if f.Attempts == 1 && f.Doubt == nil {
			verdict = "Not sent."
		}
		return fmt.Sprintf("%s On %s the URL led to a private address, which we do not call.", verdict, when)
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
	if f.By == nil {
		return "Discarded on " + display.Moment(f.At) + "."
	}
	return "Discarded by " + person(*f.By) + " on " + display.Moment(f.At) + "."
}

func tellWait(w story.Wait) string {
	until := display.Relative(w.Until, w.Now) + ", on " + display.Moment(w.Until)
	switch w.Reason {
	case story.SendingNow:
		return "It is being sent now, so your server may have it already."
	case story.AboutToDie:
		return "The endpoint is switched off, so it is about to be given up."
	case story.ForResume:
		return "The endpoint is paused, and it will be sent when the endpoint is resumed."
	case story.ForRecovery:
		return "It waits for its turn in a recovery."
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

func tellCheck(f story.Fate) string {
	if f.By == nil {
		return ""
	}
	return " It was suspect, and " + person(*f.By) + " marked it as checked."
}

func adviseOnSuspect(f story.Fate) string {
	switch {
	case f.Copy.StandsIn():
		return ""
	case f.CanCopy:
		return " Check that you processed it; if not, ask our support for a copy."
	default:
		return " Check that you processed it."
	}
}

// tellDoubt keeps "not delivered" from denying a request that may have arrived.
func tellDoubt(f story.Fate) string {
	switch {
	case f.Doubt != nil && f.Doubt.IsCrash():
		return "It may have arrived all the same: one of our servers stopped while it may have been sending it."
	case f.Doubt != nil:
		return fmt.Sprintf("It may have arrived all the same: attempt %d sent a request, and your server's own answer to it never came.", f.Doubt.Number)
	case f.Unread > 0:
		return "This leaves out the oldest " + display.Count(f.Unread, "attempt", "attempts") + ", so it may have arrived before."
	default:
		return ""
	}
}

// tellOpen keeps "discarded" from promising that nothing more will arrive.
func tellOpen(f story.Fate) string {
	if !f.MayBeOpen {
		return ""
	}
	return "A request that was already under way may still arrive. If your server accepts it, it counts as delivered."
}

// tellSince says what has changed since the outcome, and so what there is to do now.
func tellSince(f story.Fate) string {
	var copied, changed, moved string
	switch f.Copy.State {
	case story.CopyDelivered:
		copied = "A copy was delivered on " + display.Moment(f.Copy.At) + "."
	case story.CopyUnderWay:
		copied = "A copy is on its way."
	}
	switch f.Change {
	case story.Deleted:
		changed = "The endpoint has since been deleted."
	case story.Disabled:
		changed = "The endpoint is disabled now."
	case story.Enabled:
		changed = "The endpoint is no longer disabled."
	}
	if f.MovedTo != "" {
		moved = "The endpoint's URL has since been changed to " + f.MovedTo + "."
	}
	return display.Sentences(copied, changed, moved)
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
