package query

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// tidy undoes what mail programs, chats and word processors do to a text.
func tidy(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r) || r == utf8.RuneError:
			return ' '
		case r == '\u200c' || r == '\u200d': // These joiners are part of the spelling in some scripts.
			return r
		case unicode.Is(unicode.Cf, r):
			return -1
		case strings.ContainsRune("“”„‟«»「」", r):
			return '"'
		case strings.ContainsRune("‘’‚‹›", r):
			return '\''
		case strings.ContainsRune("‐‑‒–−", r):
			return '-'
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		default:
			return r
		}
	}, text)
	return strings.Join(strings.Fields(norm.NFC.String(text)), " ")
}

// trim takes the punctuation from around a text, unless there is nothing else.
func trim(text string) string {
	if address := trimURL(text); address != "" && urlForm.FindString(address) == address {
		return address
	}
	return cmp.Or(strings.TrimFunc(text, func(r rune) bool {
		return r != '_' && unicode.IsPunct(r) || strings.ContainsRune(" <>`|~=№\u200c\u200d", r)
	}), text)
}

// trimURL spares the marks that a URL may well end in, such as a slash or a mask's stars.
func trimURL(text string) string { return strings.Trim(text, " \"'`<>()[]{}.,;:!?") }

// Cases returns the text as it is, in small letters, in capitals, and with one capital.
// An index finds only exact spellings, and these are the likely ones.
func Cases(text string) (spellings []string) {
	lower := strings.ToLower(text)
	_, first := utf8.DecodeRuneInString(lower)
	for _, spelling := range []string{text, lower, strings.ToUpper(text), strings.ToUpper(lower[:first]) + lower[first:]} {
		spellings = addOnce(spellings, spelling)
	}
	return spellings
}

// Alike reports whether two texts differ in no more than their case and their typography.
func Alike(a, b string) bool { return fold(a) == fold(b) }

// Among returns the texts that are alike one of the wanted.
func Among(texts, wanted []string) (found []string) {
	folded := map[string]bool{}
	for _, text := range wanted {
		folded[fold(text)] = true
	}
	for _, text := range texts {
		if folded[fold(text)] {
			found = append(found, text)
		}
	}
	return found
}

func fold(text string) string { return cases.Fold().String(tidy(text)) }

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
