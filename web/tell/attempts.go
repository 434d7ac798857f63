package tell

import (
	"fmt"

	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// Attempts gives a delivery's history, a line for each stretch. It is empty if the fate says it all.
func (v Voice) Attempts(all story.Attempts) (lines []string) {
	if all.IsPlain() {
		return nil
	}
	for _, s := range all {
		lines = append(lines, v.stretch(s))
	}
	return lines
}

func (v Voice) stretch(s story.Stretch) string {
	line := display.Stretch(s)
	if s.Untold {
		return line + ": " + v.Untold + "."
	}
	if s.EarlierURL != "" {
		line += ", to the earlier URL " + s.EarlierURL
	}
	if s.AskedBy != nil {
		line += ", asked for by " + v.Person(*s.AskedBy)
	}
	switch {
	case s.Failure == "":
		return fmt.Sprintf("%s: %s %s.", line, v.Receiver, accepted(s.Status))
	case s.MayHaveArrived:
		return line + ": " + v.failure(s.Failure) + ". It may have arrived."
	default:
		return line + ": " + v.failure(s.Failure) + "."
	}
}

// Copy says who made a copy, and how it fared.
func (v Voice) Copy(c story.Copy) string {
	kind, by := "A copy", ""
	if c.Indirect {
		kind = "A copy of a copy"
	} else if c.Unchanged {
		kind = "An unchanged copy"
	}
	if c.AskedBy != nil {
		by = " by " + v.Person(*c.AskedBy)
	}
	sentences := []string{fmt.Sprintf("%s was made%s on %s, as %s.", kind, by, display.Moment(c.CreatedAt), c.ID)}
	for _, d := range c.Deliveries {
		switch d.State {
		case story.CopyDelivered:
			sentences = append(sentences, fmt.Sprintf("It was delivered to %s on %s.", place(d.URL), display.Moment(d.At)))
		case story.CopyUnderWay:
			sentences = append(sentences, "It is still pending for "+place(d.URL)+".")
		default:
			sentences = append(sentences, "It is not known to have been accepted at "+place(d.URL)+".")
		}
	}
	switch {
	case c.Removed > 0:
		sentences = append(sentences, "The record of "+display.Count(c.Removed, "delivery", "deliveries")+" of it is no longer kept.")
	case len(c.Deliveries) == 0:
		sentences = append(sentences, "It was for no endpoint.")
	}
	return display.Sentences(sentences...)
}
