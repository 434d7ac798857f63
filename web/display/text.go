package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/postrider/internal/endpoints"
)

// Count gives a whole number, of any integer type, its noun: "1 attempt", "1,200 attempts".
func Count(n any, one, many string) string {
	digits := fmt.Sprint(n)
	if digits == "1" {
		return "1 " + one
	}
	return Thousands(digits) + " " + many
}

// Thousands puts commas into a whole number.
func Thousands(digits string) string {
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Sentence gives a message a capital and a full stop.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	return Capital(strings.TrimSuffix(text, ".")) + "."
}

// Capital starts a text with a capital.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Sentences joins those that are not empty.
func Sentences(each ...string) string {
	return strings.Join(slices.DeleteFunc(each, func(sentence string) bool { return sentence == "" }), " ")
}

// Payload indents a payload without parsing its values, so that every number
// and escape stays as it was sent. Of a large one it gives the start.
func Payload(payload []byte) (text string, cut bool) {
	const limit = 64 << 10
	var indented bytes.Buffer
	if len(payload) <= limit && json.Indent(&indented, payload, "", "  ") == nil && indented.Len() <= 4*limit {
		return indented.String(), false
	}
	return strings.ToValidUTF8(string(payload[:min(len(payload), limit)]), ""), len(payload) > limit
}

// FailureRate says how many of an endpoint's latest attempts failed, or nothing if none did.
func FailureRate(recent *endpoints.RecentFailures) string {
	switch {
	case recent == nil:
		return ""
	case recent.Attempts == 1:
		return "its last attempt failed"
	default:
		return fmt.Sprintf("%d of its last %d attempts failed", recent.Failed, recent.Attempts)
	}
}

// RecentFailures is FailureRate as a sentence, with the time of the last failure.
func RecentFailures(recent *endpoints.RecentFailures) string {
	if recent == nil {
		return ""
	}
	when := " on "
	if recent.Failed > 1 {
		when = ", most recently on "
	}
	return Sentence(FailureRate(recent) + when + Moment(recent.LastAt))
}
