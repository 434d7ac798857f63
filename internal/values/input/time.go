package input

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"example.com/postrider/internal/values/problem"
)

var (
	dayAndMonth = regexp.MustCompile(`^\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}(\D|$)`)
	// A "+" that was not escaped in a URL arrives as a space.
	isoTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?( ?(?:Z|UTC)| ?([ +-])(\d\d)(?::?(\d\d))?)?)?$`)
)

// Time reads RFC 3339 and its everyday forms: a date alone, a space for the T,
// no seconds, no zone. With no zone it is UTC. Empty text is the zero time.
func Time(field, typed string) (time.Time, error) {
	typed = strings.TrimSpace(typed)
	text := strings.ToUpper(typed)
	if text == "" {
		return time.Time{}, nil
	}
	if dayAndMonth.MatchString(text) {
		return time.Time{}, problem.Invalid(field, "is ambiguous, as %q may start with the day or the month: write it as YYYY-MM-DD", Excerpt(typed))
	}
	if part := isoTime.FindStringSubmatch(text); part != nil {
		whole := part[1] + "T" + cmp.Or(part[2], "00:00") + cmp.Or(part[3], ":00") +
			cmp.Or(strings.TrimSpace(part[5]), "+") + cmp.Or(part[6], "00") + ":" + cmp.Or(part[7], "00")
		if t, err := time.Parse(time.RFC3339, whole); err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, problem.Invalid(field, "is %q, and must be a time such as 2026-03-04 or 2026-03-04T15:04:05Z", Excerpt(typed))
}

// ZonedTime is Time for a moment that must not be guessed at, and so needs its zone.
func ZonedTime(field, typed string) (time.Time, error) {
	typed = strings.TrimSpace(typed)
	text := strings.ToUpper(typed)
	if text == "" {
		return time.Time{}, nil
	}
	t, err := Time(field, typed)
	switch part := isoTime.FindStringSubmatch(text); {
	case err != nil || part[5] == " " || part[6] > "14": // only a URL loses its "+"
		return time.Time{}, problem.Invalid(field, "is %q, and must be a time with its zone, such as 2026-03-04T15:04:05Z", Excerpt(typed))
	case part[4] == "":
		return time.Time{}, problem.Invalid(field, "is %q, which has no zone: write it as 2026-03-04T15:04:05Z for UTC, or with an offset such as +02:00", typed)
	case t.Unix() <= 0:
		return time.Time{}, problem.Invalid(field, "is %q, which is how programs write a time that was never set: leave it out", text)
	}
	return t, nil
}
