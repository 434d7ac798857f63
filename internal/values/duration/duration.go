// Package duration reads and writes lengths of time as people give them in
// settings and JSON: Go's notation, with "d" for days of 24 hours.
package duration

import (
	"errors"
	"math"
	"strings"
	"time"
)

// Day is 24 hours, whatever the calendar does.
const Day = 24 * time.Hour

var errSyntax = errors.New(`must be a duration with a unit, such as "500ms", "15s", "6h" or "30d"`)

// Duration is a time.Duration that is text in JSON and in settings.
type Duration time.Duration

// Parse reads "500ms", "1h30m", "30d" or "1d12h". It refuses negative values.
func Parse(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.ContainsAny(text, "+-") {
		return 0, errSyntax
	}
	count, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		return parseGo(text)
	}
	hours, err := parseGo(count + "h")
	if err != nil || strings.Trim(count, "0123456789.") != "" {
		return 0, errSyntax
	}
	var remainder time.Duration
	if rest != "" {
		if remainder, err = parseGo(rest); err != nil {
			return 0, err
		}
	}
	if hours > (math.MaxInt64-remainder)/24 {
		return 0, errSyntax
	}
	return hours*24 + remainder, nil
}

func parseGo(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0, errSyntax
	}
	return d, nil
}

// String gives the short form: "6h", not "6h0m0s". Days start at a week, so
// that 24h and 72h read as they are usually written.
func (d Duration) String() string {
	length := time.Duration(d)
	if length >= 7*Day && length%Day == 0 {
		return strings.TrimSuffix((length/24).String(), "h0m0s") + "d"
	}
	text := length.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	length, err := Parse(string(text))
	*d = Duration(length)
	return err
}
