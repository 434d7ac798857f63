package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
)

func (s *site) templateFuncs() template.FuncMap {
	assets := assetURLs()
	return template.FuncMap{
		"portal":    func() bool { return s.portal },
		"asset":     func(name string) string { return assets[name] },
		"moment":    moment,
		"relative":  func(t time.Time) string { return relative(t, time.Now()) },
		"span":      func(d duration.Duration) string { return span(time.Duration(d)) },
		"since":     func(t time.Time) string { return span(time.Since(t)) },
		"number":    func(n any) string { return thousands(fmt.Sprint(n)) },
		"count":     func(n any, one, many string) string { return counted(fmt.Sprint(n), one, many) },
		"sentence":  sentence,
		"person":    person,
		"join":      strings.Join,
		"valid":     func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") },
		"field":     timeField,
		"pathOf":    func(text string) string { return mentionIn(text).Path },
		"complaint": s.complain,
		"deed":      deed,
		"badge":     deliveryBadge,
		"health":    endpointBadge,
	}
}

// moment is how every time is shown: in UTC, and saying so.
func moment(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") }

// formTime is a time as a datetime-local field takes it.
func formTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04") }

// timeField rewrites a time from the URL for such a field, which would silently
// drop any other form.
func timeField(text string) string {
	t, err := input.Time("", text)
	if err != nil || t.IsZero() {
		return ""
	}
	return strings.TrimSuffix(t.Format("2006-01-02T15:04:05.999"), ":00")
}

func relative(t, now time.Time) string {
	switch wait := t.Sub(now); {
	case wait.Abs() < time.Second:
		return "just now"
	case wait > 0:
		return "in " + span(wait)
	default:
		return span(-wait) + " ago"
	}
}

// span rounds a length of time to what a person would say.
func span(d time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{duration.Day, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}} {
		if d >= 2*unit.length {
			return count(int64(d.Round(unit.length)/unit.length), unit.name, unit.name+"s")
		}
	}
	return count(int64(max(d, 0).Round(time.Second).Seconds()), "second", "seconds")
}

func count[N int | int64](n N, one, many string) string {
	return counted(strconv.FormatInt(int64(n), 10), one, many)
}

func counted(digits, one, many string) string {
	if digits == "1" {
		return "1 " + one
	}
	return thousands(digits) + " " + many
}

func thousands(digits string) string {
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// sentence gives a message a capital and a full stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// person turns an actor's stored name into words.
func person(actor string) string {
	switch kind, name, _ := strings.Cut(actor, ":"); kind {
	case "user":
		return name
	case "key":
		return "the API key “" + name + "”"
	case "portal":
		return "the customer (portal link " + name + ")"
	case access.SenderSide:
		return "our team"
	case access.SubscriberSide:
		return "your team"
	case "postrider":
		return "Postrider"
	default:
		return actor
	}
}

// readable indents a payload without parsing its values, so that every number
// and escape stays as it was sent. Of a large one it gives the start.
func readable(payload []byte) (text string, cut bool) {
	const limit = 64 << 10
	var indented bytes.Buffer
	if len(payload) <= limit && json.Indent(&indented, payload, "", "  ") == nil && indented.Len() <= 4*limit {
		return indented.String(), false
	}
	return strings.ToValidUTF8(string(payload[:min(len(payload), limit)]), ""), len(payload) > limit
}
