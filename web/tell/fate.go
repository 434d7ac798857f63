package tell

import (
	"fmt"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// Fate answers "did it arrive?" in sentences that can go into a ticket.
func (v Voice) Fate(f story.Fate) string {
	return display.Sentences(v.outcome(f), tooLate(f), v.wait(f.Wait), expiry(f), earlierSuccess(f.EarlierSuccess), v.doubt(f), v.open(f), since(f), v.hold(f))
}

func (v Voice) outcome(f story.Fate) string {
	when, attempts, failure := display.Moment(f.At), display.Count(f.Attempts, "attempt", "attempts"), v.failure(f.LastFailure)
	switch f.Outcome {
	case story.Delivered:
		return fmt.Sprintf("Delivered on %s, at attempt %d. %s %s.", when, f.Accepted.Number, v.subject(), accepted(story.Request{Attempt: f.Accepted}.Status()))
	case story.DeliveredUnrecorded:
		return "Delivered on " + when + "."
	case story.AlreadyHad:
		return fmt.Sprintf("Delivered. %s answered 409 (“we already have this”) on %s, at attempt %d.", v.subject(), when, f.Accepted.Number) + v.check(f)
	case story.PossiblyLost:
		return fmt.Sprintf("Possibly lost. %s answered 409 (“we already have this”) on %s, at attempt %d, "+
			"but it had never accepted an earlier attempt.", v.subject(), when, f.Accepted.Number) + v.adviseOnSuspect(f)
	case story.NotSentYet:
		return "No attempt is on record yet." // One may be open, whatever the delivery seems to wait for.
	case story.Retrying:
		return fmt.Sprintf("Not delivered yet, after %s. The last one failed because %s.", attempts, failure)
	case story.BeingResent:
		if f.By != nil {
			return fmt.Sprintf("Queued to be sent again. That was asked for by %s on %s.", v.Person(*f.By), when)
		}
		return "Queued to be sent again."
	case story.Exhausted:
		return fmt.Sprintf("Not delivered. Given up on %s, after %s. The last one failed because %s.", when, attempts, failure)
	case story.Rejected:
		return fmt.Sprintf("Not delivered. It was rejected on %s: %s, which is not retried.", when, failure)
	case story.Gone:
		return fmt.Sprintf("Not delivered. %s answered 410 (“gone for good”) on %s, which disables the endpoint.", v.subject(), when)
	case story.Blocked:
		verdict := "Not delivered."
		if f.Attempts == 1 && f.Doubt == nil {
			verdict = "Not sent."
		}
		return fmt.Sprintf("%s On %s the URL led to a private address, which %s call.", verdict, when, v.WeDoNot)
	case story.TransformFailed:
		return fmt.Sprintf("Not delivered. On %s the endpoint's transform failed on this event, so there was nothing to send.", when)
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
		return "Discarded" + v.by(f.By) + " on " + when + "." + v.note(f.Note)
	case story.Recalled:
		return v.recalled(f)
	case story.Expired:
		return "It expired on " + display.Moment(f.ExpiresAt) + ", while it was waiting, so it will not be sent."
	default:
		return ""
	}
}

func (v Voice) wait(w story.Wait) string {
	until := display.Relative(w.Until, w.Now) + ", on " + display.Moment(w.Until)
	switch w.Reason {
	case story.SendingNow:
		return "It is being sent now, so " + v.Receiver + " may have it already."
	case story.AboutToDie:
		return "The endpoint is switched off, so it is about to " + v.Die + "."
	case story.AboutToBeDiscarded:
		return "A bulk discard has it on its list, so it is about to be discarded."
	case story.ForItsTime:
		return "It is scheduled, and falls due " + until + "."
	case story.ForPauseToEnd:
		return v.pauses(w.Pauses)
	case story.ForDeadLetter:
		return "It is held behind a dead letter" + withKey(w.Key) + ", until that is resent or discarded."
	case story.ForResume:
		return "The endpoint is paused, and it will be sent when the endpoint is resumed."
	case story.ForRecovery:
		return "It waits for its turn in a recovery."
	case story.ForHoldToEnd:
		return v.subject() + " asked us to wait, so sending goes on " + until + "."
	case story.ForProbe:
		return "The endpoint keeps failing, so one webhook at a time is tried. This one follows once the endpoint answers again."
	case story.ForRetry:
		return "Retrying " + until + "."
	case story.ForEarlier:
		if w.Key != "" {
			return "It waits behind an earlier delivery" + withKey(w.Key) + "."
		}
		return "The endpoint takes webhooks in order, and earlier ones go first."
	case story.ForPull:
		return "It waits to be pulled or acknowledged, so " + v.Receiver + " may have it already."
	case story.ForBacklog:
		return "It is one of " + display.Count(w.Backlog, "delivery", "deliveries") + " waiting for this endpoint."
	default:
		return ""
	}
}

// earlierSuccess keeps a failed resend from hiding that the webhook once arrived.
func earlierSuccess(a *history.Attempt) string {
	if a == nil {
		return ""
	}
	return fmt.Sprintf("That was a resend: attempt %d had been delivered on %s.", a.Number, display.Moment(a.StartedAt))
}

func (v Voice) check(f story.Fate) string {
	if f.By == nil {
		return ""
	}
	return " It was suspect, and " + v.Person(*f.By) + " marked it as checked."
}

func (v Voice) adviseOnSuspect(f story.Fate) string {
	switch {
	case f.Copy.StandsIn():
		return ""
	case f.CanCopy:
		return " " + v.FindOut + "; if not, " + v.GetCopy + "."
	default:
		return " " + v.FindOut + "."
	}
}

// doubt keeps "not delivered" from denying a request that may have arrived.
func (v Voice) doubt(f story.Fate) string {
	switch {
	case f.Doubt != nil && f.Doubt.IsCrash():
		return "It may have arrived all the same: one of " + v.Our + " servers stopped while it may have been sending it."
	case f.Doubt != nil && f.Doubt.IsPull():
		return fmt.Sprintf("It may have arrived all the same: attempt %d %s.", f.Doubt.Number, pulledArrival(*f.Doubt))
	case f.Doubt != nil:
		return fmt.Sprintf("It may have arrived all the same: attempt %d sent a request, and %s's own answer to it never came.", f.Doubt.Number, v.Receiver)
	case f.Unread > 0:
		return "This leaves out the oldest " + display.Count(f.Unread, "attempt", "attempts") + ", so it may have arrived before."
	default:
		return ""
	}
}

// open keeps "discarded" from promising that nothing more will arrive.
func (v Voice) open(f story.Fate) string {
	if !f.MayBeOpen {
		return ""
	}
	return "A request that was already under way may still arrive. If " + v.Receiver + " accepts it, it counts as delivered."
}

// since says what has changed since the outcome, and so what there is to do now.
func since(f story.Fate) string {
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

// failure returns a clause that can follow "because".
func (v Voice) failure(failure cause.Cause) string {
	switch {
	case failure == "":
		return "something unknown went wrong"
	case failure.Status() != 0:
		return v.Receiver + " answered " + failure.Advise().Title
	case failure == cause.Nacked:
		return v.Receiver + " pulled it, and turned it down"
	case failure == cause.LeaseExpired:
		return v.Receiver + " pulled it, and did not acknowledge it in time"
	case failure == cause.Timeout:
		return v.Receiver + " did not answer in time"
	case failure == cause.ConnectionRefused:
		return "nothing is listening at that address"
	default:
		return failure.Phrase()
	}
}

// PassedOver says why an endpoint has no delivery of the event to show.
func PassedOver(passed history.PassedOver, eventType string) string {
	switch passed.Reason {
	case history.Expired:
		return "It had a delivery, which finished longer ago than history is kept. Its record has been removed."
	case history.NotSubscribed:
		return "Not sent, because this endpoint was not subscribed to “" + eventType + "” when the event was published."
	case history.FilteredOut:
		return "Not sent, because this endpoint's filter left the event out."
	case history.Abandoned:
		text := "Not sent, because this endpoint had been disabled for longer than history is kept."
		if passed.Recoverable {
			text += " A recovery that includes the events it never had sends this one."
		}
		return text
	default:
		return "Not sent, because " + passed.Detail + "."
	}
}
