package catalogue

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/pattern"
	"example.com/postrider/internal/values/input"
)

// patterns is the library's engine for regular expressions while it compiles one schema.
type patterns struct {
	meter    *meter.Meter
	compiled map[string]*schemaPattern
	refused  error
}

func newPatterns(m *meter.Meter) *patterns {
	return &patterns{meter: m, compiled: map[string]*schemaPattern{}}
}

// schemaPattern is a compiled pattern, with the source as the schema spelled it.
type schemaPattern struct {
	*pattern.Pattern
	source string
}

func (p *schemaPattern) String() string { return p.source }

// MatchString is for the library's validator. Payloads are matched under their own meter.
func (p *schemaPattern) MatchString(text string) (matches bool) {
	m := meter.ForPayload(len(text))
	matcher := pattern.NewMatcher(m)
	return m.Run(func() { matches = matcher.Matches(p.Pattern, text) }) == nil && matches
}

func (p *patterns) compile(source string) (jsonschema.Regexp, error) {
	if known := p.compiled[source]; known != nil {
		return known, nil
	}
	const stepsPerTranslatedByte = 100
	p.meter.Spend(stepsPerTranslatedByte * len(source))
	compiled, err := pattern.Compile(fromECMA(source), p.meter)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		p.refused = fmt.Errorf("has the pattern %s, which is refused (%s: %s). Patterns are ECMA-262 as far as RE2 can run it, "+
			"so with no lookahead, lookbehind, backreference or count over 1000: use allOf, not, minLength or maxLength for those",
			input.Excerpt(source), fault.Code, input.Excerpt(fault.Expr))
	}
	if err != nil {
		return nil, err
	}
	p.compiled[source] = &schemaPattern{compiled, source}
	return p.compiled[source], nil
}

// What ECMA-262 means by \s, \S and the dot, as the insides of classes.
const (
	spaces     = `\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	notSpaces  = `\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	notNewline = `^\n\r\x{2028}\x{2029}`
	everything = `\x00-\x{10ffff}`
)

var (
	// escape matches the whole of an escape that is longer than two characters, or else two.
	escape = regexp.MustCompile(`^\\(?s:u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|` +
		`c[a-zA-Z]|[pP]\{(?:Script|sc|General_Category|gc)=|Q.*?(?:\\E|$)|.|$)`)
	posixClass = regexp.MustCompile(`^\[:\^?[a-z]+:\]`)
	dotFlag    = regexp.MustCompile(`\(\?[imU]*s`)
)

// fromECMA spells an ECMA-262 pattern in RE2's syntax. What only RE2 knows, such as (?i), is left as it is.
func fromECMA(source string) string {
	var out strings.Builder
	inClass, ownDot := false, dotFlag.MatchString(source)
	for rest := source; rest != ""; {
		read, written := rest[:1], rest[:1]
		switch {
		case read == `\`:
			read = escape.FindString(rest)
			written = escapeFromECMA(read, inClass)
			// RE2 reads the hyphen of [\s-x] as itself, and it must not come to join a range.
			if inClass && strings.EqualFold(read, `\s`) && strings.HasPrefix(rest[len(read):], "-") {
				read, written = read+"-", written+`\-`
			}
		case read == "." && !inClass && !ownDot:
			written = "[" + notNewline + "]"
		case read == "[" && !inClass:
			read, written, inClass = openClass(rest)
		case read == "[" && posixClass.MatchString(rest):
			read = posixClass.FindString(rest)
			written = read
		case read == "]":
			inClass = false
		}
		out.WriteString(written)
		rest = rest[len(read):]
	}
	return out.String()
}

// openClass reads the start of a class. ECMA-262 takes [] for nothing and [^] for
// anything. RE2 takes that bracket for a member, which is kept if another closes the class.
func openClass(rest string) (read, written string, open bool) {
	read, whole := "[]", "[^"+everything+"]"
	if strings.HasPrefix(rest, "[^") {
		read, whole = "[^]", "["+everything+"]"
	}
	after, empty := strings.CutPrefix(rest, read)
	if !empty {
		return "[", "[", true
	}
	for i := 0; i < len(after) && after[i] != '['; i++ {
		switch after[i] {
		case '\\':
			i++
		case ']':
			return read, read, true
		}
	}
	return read, whole, false
}

func escapeFromECMA(escape string, inClass bool) string {
	character := func(r rune) string { return fmt.Sprintf(`\x{%x}`, r) }
	hex := func(digits string) rune {
		n, _ := strconv.ParseInt(digits, 16, 32) // too large comes back as the largest, which RE2 refuses
		return rune(n)
	}
	switch {
	case escape == `\s` && inClass:
		return spaces
	case escape == `\S` && inClass:
		return notSpaces
	case escape == `\s`:
		return "[" + spaces + "]"
	case escape == `\S`:
		return "[^" + spaces + "]"
	case escape == `\b` && inClass:
		return character('\b')
	case len(escape) <= len(`\u`):
		return escape
	case strings.HasPrefix(escape, `\u{`):
		return character(hex(escape[3 : len(escape)-1]))
	case escape[1] == 'u' && len(escape) == len(`\ud83d\ude00`):
		return character(utf16.DecodeRune(hex(escape[2:6]), hex(escape[8:])))
	case escape[1] == 'u':
		return character(hex(escape[2:]))
	case escape[1] == 'c':
		return character(rune(escape[2] % 32))
	case escape[1] == 'p' || escape[1] == 'P':
		return escape[:3] // \p{Script=Greek} is \p{Greek}
	}
	return escape
}
