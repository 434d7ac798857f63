package display

import (
	"fmt"

	"example.com/postrider/web/story"
)

// Stretch names one attempt or several in a row, with their times if it has them.
func Stretch(s story.Stretch) string {
	switch {
	case s.First == s.Last && s.Untold:
		return fmt.Sprintf("Attempt %d", s.First)
	case s.Untold:
		return fmt.Sprintf("Attempts %d to %d", s.First, s.Last)
	case s.First == s.Last:
		return fmt.Sprintf("Attempt %d, on %s", s.First, Moment(s.From))
	default:
		return fmt.Sprintf("Attempts %d to %d, from %s to %s", s.First, s.Last, Moment(s.From), Moment(s.Until))
	}
}
