package portal

import (
	"fmt"

	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// tellAttempts gives a delivery's history, a line for each stretch. It is empty if the fate says it all.
func tellAttempts(all story.Attempts) (lines []string) {
	if all.IsPlain() {
		return nil
	}
	for _, s := range all {
		lines = append(lines, tellStretch(s))
	}
	return lines
}

func tellStretch(s story.Stretch) string {
	line := display.Stretch(s)
	if s.Untold {
		return line + ": not told here, but listed under Attempts."
	}
	if s.EarlierURL != "" {
		line += ", to the earlier URL " + s.EarlierURL
	}
	if s.AskedBy != nil {
		line += ", asked for by " + person(*s.AskedBy)
	}
	switch {
	case s.Failure == "":
		return fmt.Sprintf("%s: your server answered %d.", line, s.Status)
	case s.MayHaveArrived:
		return line + ": " + tellFailure(s.Failure) + ". It may have arrived."
	default:
		return line + ": " + tellFailure(s.Failure) + "."
	}
}

func tellCopy(c story.Copy) string {
	kind, by := "A copy", ""
	if c.Indirect {
		kind = "A copy of a copy"
	} else if c.Unchanged {
		kind = "An unchanged copy"
	}
	if c.AskedBy != nil {
		by = " by " + person(*c.AskedBy)
	}
	sentences := []string{fmt.Sprintf("%s was made%s on %s, as %s.", kind, by, display.Moment(c.CreatedAt), c.ID)}
	for _, d := range c.Deliveries {
		switch d.State {
		case story.CopyDelivered:
			sentences = append(sentences, fmt.Sprintf("It was delivered to %s on %s.", d.URL, display.Moment(d.At)))
		case story.CopyUnderWay:
			sentences = append(sentences, "It is still pending for "+d.URL+".")
		default:
			sentences = append(sentences, "It is not known to have been accepted at "+d.URL+".")
		}
	}
	if c.Removed > 0 {
		sentences = append(sentences, "The record of "+display.Count(c.Removed, "delivery", "deliveries")+" of it is no longer kept.")
	}
	return display.Sentences(sentences...)
}
