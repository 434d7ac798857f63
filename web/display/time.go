// Package display formats times, numbers, payloads and badges in the one way
// that both sites show them.
package display

import (
	"time"

	"example.com/postrider/internal/values/duration"
)

const (
	momentLayout = "2 Jan 2006, 15:04:05"
	// momentMark is one of the code points that Unicode keeps for a program's own
	// use. It tells our times from one that stands in a payload or a note.
	momentMark = "\uFDD0"
)

// Moment is how every time is written into a page. It is in UTC and marked, and
// [Zone.Localize] puts it into the reader's zone as the page is sent. So no
// sentence needs to know who reads it. It is not for text that is stored.
func Moment(t time.Time) string { return momentMark + Zone{}.Format(t, momentLayout) }

// FormTime is a time, to the minute, as a link or a form carries it.
func FormTime(t time.Time) string { return t.UTC().Truncate(time.Minute).Format(time.RFC3339) }

// Relative says how far a time lies from now, as in "3 hours ago".
func Relative(t, now time.Time) string {
	switch wait := t.Sub(now); {
	case wait.Abs() < time.Second:
		return "just now"
	case wait > 0:
		return "in " + Span(wait)
	default:
		return Span(-wait) + " ago"
	}
}

// Span rounds a length of time to what a person would say.
func Span(d time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{duration.Day, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}} {
		if d >= 2*unit.length {
			return Count(int64(d.Round(unit.length)/unit.length), unit.name, unit.name+"s")
		}
	}
	return Count(int64(max(d, 0).Round(time.Second).Seconds()), "second", "seconds")
}
