package textsearch

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Folded is text without its differences of case, typography and spacing. It serves a
// search for several texts at once, for which Postgres's patterns cost ten times as much.
type Folded []byte

// Fold returns the folded form of a plain text.
func Fold(text string) Folded { return Folded(nil).Append([]byte(text)) }

// Append adds a plain text, on a line of its own.
func (f Folded) Append(text []byte) Folded { return f.append(text, false) }

// AppendJSON is Append that reads JSON's escapes, even those of JSON within a string of other JSON.
func (f Folded) AppendJSON(text []byte) Folded { return f.append(text, true) }

func (f Folded) append(text []byte, escapes bool) Folded {
	if len(f) > 0 {
		f = append(f, '\n')
	}
	start, ascii := len(f), true
	for len(text) > 0 {
		r, size := rune(text[0]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(text)
		} else if r == '\\' && escapes {
			r, size = unescape(text)
		}
		if text = text[size:]; r >= utf8.RuneSelf {
			r = plainForm(r)
		}
		switch {
		case r == 'ß':
			f = append(f, "ss"...)
		case r >= utf8.RuneSelf:
			f, ascii = utf8.AppendRune(f, r), false
		case 'A' <= r && r <= 'Z':
			f = append(f, byte(r-'A'+'a'))
		case r > ' ':
			f = append(f, byte(r))
		case len(f) == start || f[len(f)-1] != ' ':
			f = append(f, ' ')
		}
	}
	if ascii {
		return f
	}
	return append(f[:start], norm.NFC.Bytes(f[start:])...)
}

func plainForm(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case unicode.IsLetter(r):
		return unicode.ToLower(unicode.ToUpper(r)) // The way through the capital joins ς to σ.
	case strings.ContainsRune("“”„‟«»「」", r):
		return '"'
	case strings.ContainsRune("‘’‚‹›", r):
		return '\''
	case strings.ContainsRune("‐‑‒–−", r):
		return '-'
	default:
		return r
	}
}

// unescape reads what a run of backslashes and the text after it stand for.
func unescape(text []byte) (r rune, size int) {
	if r, size = codeUnit(text); size > 0 {
		if low, more := codeUnit(text[size:]); utf16.IsSurrogate(r) && more > 0 {
			return utf16.DecodeRune(r, low), size + more
		}
		return r, size
	}
	rest := bytes.TrimLeft(text, `\`)
	switch run := len(text) - len(rest); {
	case len(rest) > 0 && (rest[0] == '"' || rest[0] == '/'):
		return rune(rest[0]), run + 1
	case len(rest) > 0 && run%2 == 1:
		return ' ', run + 1
	default:
		return '\\', run
	}
}

// codeUnit reads an escape such as \u00fc, and returns no size if there is none.
func codeUnit(text []byte) (r rune, size int) {
	rest := bytes.TrimLeft(text, `\`)
	if len(rest) == len(text) || len(rest) < 5 || rest[0] != 'u' {
		return 0, 0
	}
	unit, err := strconv.ParseUint(string(rest[1:5]), 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(unit), len(text) - len(rest) + 5
}

// Contains reports whether the text stands anywhere in f.
func (f Folded) Contains(text Folded) bool { return bytes.Contains(f, text) }

// ContainsWhole is Contains but for a text inside a longer word or number: 1042 is not in 104200 or 1042.50.
func (f Folded) ContainsWhole(text Folded) bool {
	for from := 0; len(text) > 0; from++ {
		at := bytes.Index(f[from:], text)
		if at < 0 {
			break
		}
		if from += at; !f.joinedAt(from) && !f.joinedAt(from+len(text)) {
			return true
		}
	}
	return false
}

// joinedAt reports whether one word or number runs across the position.
func (f Folded) joinedAt(at int) bool {
	before, _ := utf8.DecodeLastRune(f[:at])
	after, _ := utf8.DecodeRune(f[at:])
	isDigit := func(i int) bool { return i >= 0 && i < len(f) && '0' <= f[i] && f[i] <= '9' }
	return inWord(before) && inWord(after) ||
		before == '.' && isDigit(at-2) && isDigit(at) || after == '.' && isDigit(at-1) && isDigit(at+1)
}

// inWord leaves out the scripts that put no space between a word and the next.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Digit) && r != 'ー' &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
