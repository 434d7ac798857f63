// Package display formats times, numbers, payloads and badges in the one way
// that both sites show them.
package display

import (
	"strings"
	"time"

	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
)

// Moment is how every time is shown: in UTC, and saying so.
func Moment(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") }

// FormTime is a time as a datetime-local field takes it.
func FormTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04") }

// TimeField rewrites a time from the URL for a datetime-local field, which would
// silently drop any other form.
func TimeField(text string) string {
	t, err := input.Time("", text)
	if err != nil || t.IsZero() {
		return ""
	}
	return strings.TrimSuffix(t.Format("2006-01-02T15:04:05.999"), ":00")
}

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
