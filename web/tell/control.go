package tell

import (
	"fmt"

	"example.com/postrider/internal/history"
	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// Paused names what a pause covers.
func Paused(p history.Pause) string {
	switch {
	case p.Tenant != nil && p.Type != nil:
		return "the type " + *p.Type + " of the tenant " + *p.Tenant
	case p.Tenant != nil:
		return "the tenant " + *p.Tenant
	case p.Type != nil:
		return "the type " + *p.Type
	default:
		return "everything"
	}
}

// pauses names the widest, if the reader may know of any.
func (v Voice) pauses(all []history.Pause) string {
	if len(all) == 0 {
		return v.SendingPaused + ", and it waits until that ends."
	}
	p := all[0]
	text := fmt.Sprintf("It waits, as %s paused sending for %s on %s.", v.Person(p.CreatedBy), Paused(p), display.Moment(p.CreatedAt))
	if len(all) > 1 {
		text += " It is also covered by " + display.Count(len(all)-1, "other pause", "other pauses") + "."
	}
	return text
}

// Recall says who took an event back, and when.
func (v Voice) Recall(r history.Recall) string {
	if r.Erases {
		return "The event is being erased, as asked" + v.by(r.By) + "."
	}
	return "The event was recalled" + v.by(r.By) + " on " + display.Moment(r.At) + "." + v.note(r.Note)
}

// recalled is for a delivery that a recall has stopped.
func (v Voice) recalled(f story.Fate) string {
	switch {
	case f.Recall == nil:
		return "Recalled, so it will not be sent."
	case f.Recall.Erases:
		return "It is being erased, so it will not be sent."
	}
	return "Recalled" + v.by(f.Recall.By) + " on " + display.Moment(f.Recall.At) + ", so it will not be sent."
}

// tooLate is for a delivery that a recall could not stop.
func tooLate(f story.Fate) string {
	switch {
	case f.Recall == nil || f.Recall.Erases || f.Outcome == story.Recalled:
		return ""
	case f.ArrivedBeforeRecall():
		return "It arrived before the recall."
	default:
		return "It was already on its way at the recall."
	}
}

func expiry(f story.Fate) string {
	switch {
	case f.ExpiresAt.IsZero(), f.Outcome == story.Expired, f.Outcome == story.Recalled:
		return ""
	case f.HasExpired:
		return "The event expired on " + display.Moment(f.ExpiresAt) + ", so it cannot be resent."
	case f.Wait.Reason != story.NotPending:
		return "It expires on " + display.Moment(f.ExpiresAt) + ", and is not sent after that."
	default:
		return ""
	}
}

// hold says what a dead letter holds back, and how to free that.
func (v Voice) hold(f story.Fate) string {
	if f.Hold.Held == 0 {
		return ""
	}
	text := "It holds back " + display.Count(f.Hold.Held, "later delivery", "later deliveries")
	if f.Hold.Key != nil {
		text += withKey(*f.Hold.Key)
	}
	if f.Unsendable {
		return text + ". To let sending go on without it, " + v.GetDiscarded + " it."
	}
	return text + ". Resend it, or " + v.GetDiscarded + " it to let sending go on without it."
}

func withKey(key string) string {
	if key == "" {
		return ""
	}
	return " with the ordering key “" + key + "”"
}

func (v Voice) by(actor *string) string {
	if actor == nil {
		return ""
	}
	return " by " + v.Person(*actor)
}

func (v Voice) note(note *string) string {
	if note == nil || !v.QuotesNotes {
		return ""
	}
	return " Note: “" + *note + "”"
}
