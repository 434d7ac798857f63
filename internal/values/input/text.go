package input

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// MaxName is the length in bytes of a tenant, type, key, tag or name.
const MaxName = 255

// MaxNote is the length in bytes of what a person may say about an action.
const MaxNote = 2000

// Name checks one line of text that ends up in headers, logs and indexes, and
// trims the spaces around it. An empty name passes.
func Name(field, text string) (string, error) { return Line(field, text, MaxName) }

// RequiredName is Name for a field that may not be empty.
func RequiredName(field, text, mend string) (string, error) {
	name, err := Name(field, text)
	if err == nil && name == "" {
		return "", problem.Missing(field, mend)
	}
	return name, err
}

// Line is Name with a limit of the caller's choice.
func Line(field, text string, limit int) (string, error) {
	text = strings.Trim(text, " ")
	return text, check(field, text, limit, func(r rune) bool {
		return unicode.IsControl(r) || r == '\u2028' || r == '\u2029'
	})
}

// Prose checks text that may run over several lines, such as a note.
func Prose(field, text string, limit int) (string, error) {
	text = strings.TrimSpace(text)
	return text, check(field, text, limit, func(r rune) bool {
		return unicode.IsControl(r) && !unicode.IsSpace(r)
	})
}

func check(field, text string, limit int, forbidden func(rune) bool) error {
	if len(text) > limit {
		return problem.Invalid(field, "is %d bytes long, and the limit is %d", len(text), limit)
	}
	if !utf8.ValidString(text) {
		return problem.Invalid(field, "is not valid UTF-8")
	}
	if at := strings.IndexFunc(text, forbidden); at >= 0 {
		r, _ := utf8.DecodeRuneInString(text[at:])
		return problem.Invalid(field, "holds the control character or line break %U: remove it", r)
	}
	return nil
}

// Choice returns the one of choices that text names, in any case.
func Choice[T ~string](field, text string, choices ...T) (T, error) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(text), string(choice)) {
			return choice, nil
		}
		names[i] = string(choice)
	}
	return "", problem.Invalid(field, "is %q, and must be one of %s", Excerpt(text), strings.Join(names, ", "))
}

// Excerpt shortens a caller's text for quoting in a message.
func Excerpt(text string) string {
	const limit = 80
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Bool reads true or false in their usual spellings.
func Bool(field, text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	}
	return false, problem.Invalid(field, "is %q, and must be true or false", Excerpt(text))
}

// ID reads an id that a field gives.
func ID[K ids.Kind](field, text string, into *ids.ID[K]) error {
	if err := into.UnmarshalText([]byte(text)); err != nil {
		return problem.Invalid(field, "%v", err)
	}
	return nil
}
