package endpoints

import (
	"html"
	"regexp"
	"strconv"
	"strings"
)

// shortestStump is how much of a secret counts as one at the end of a text, as
// only the start of a long answer is kept.
const shortestStump = 10

// anEscape is one of JSON, at any depth, of HTML or of a URL, or the start of one that was cut off.
var anEscape = regexp.MustCompile(`\\+(u[[:xdigit:]]{4}|[/"])|&#?\w{1,8};|%[[:xdigit:]]{2}|[\\&%][#\w]{0,5}$`)

// escapedText is a text beside what it reads as. Each library escapes other
// characters, so a secret is sought in the reading.
type escapedText struct {
	source, plain string
	offsets       []int // in source, of each byte of plain and of its end; nil if the two are the same
}

func readEscapes(source string) escapedText {
	if !strings.ContainsAny(source, `\&%`) {
		return escapedText{source: source, plain: source}
	}
	var plain strings.Builder
	offsets, done, last := make([]int, 0, len(source)+1), 0, len(source)
	copyUpTo := func(end int) {
		for plain.WriteString(source[done:end]); done < end; done++ {
			offsets = append(offsets, done)
		}
	}
	for _, span := range anEscape.FindAllStringIndex(source, -1) {
		copyUpTo(span[0])
		written, _ := plain.WriteString(meaningOf(source[span[0]:span[1]]))
		for range written {
			offsets = append(offsets, span[0])
		}
		if done = span[1]; written == 0 && done == len(source) {
			last = span[0] // what only looks cut off, such as &next, must stay
		}
	}
	copyUpTo(len(source))
	return escapedText{source: source, plain: plain.String(), offsets: append(offsets, last)}
}

// meaningOf returns nothing for an escape that was cut off.
func meaningOf(escape string) string {
	switch rest := strings.TrimLeft(escape, `\`); {
	case strings.HasSuffix(escape, ";"):
		return html.UnescapeString(escape)
	case escape[0] == '%' && unescaped(escape) != escape:
		return unescaped(escape)
	case rest == "/" || rest == `"`:
		return rest
	default:
		meaning, _ := strconv.Unquote(`"\` + rest + `"`)
		return meaning
	}
}

func (t escapedText) offset(inPlain int) int {
	if t.offsets == nil {
		return inPlain
	}
	return t.offsets[inPlain]
}

// replace returns the source without the stretches that read as the secret, or end the text as its stump.
func (t escapedText) replace(secret, with string) string {
	var replaced strings.Builder
	start, done := secret[:min(len(secret), shortestStump)], 0
	for at := 0; at < len(t.plain); {
		skipped := strings.Index(t.plain[at:], start)
		if skipped < 0 {
			break
		}
		at += skipped
		end := min(at+len(secret), len(t.plain))
		if !strings.HasPrefix(secret, t.plain[at:end]) {
			at++
			continue
		}
		replaced.WriteString(t.source[done:t.offset(at)] + with)
		at, done = end, t.offset(end)
	}
	if done == 0 {
		return t.source
	}
	return replaced.String() + t.source[done:]
}
