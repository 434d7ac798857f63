// Package textsearch turns what a person searches for into a pattern for
// Postgres's "~". The pattern lists each character's spellings, so a search does
// not depend on the database's locale or encoding, as lower() and ILIKE do.
// [Folded] does the same for text that has been read from the database.
package textsearch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxLength is the length in bytes of the longest text to search for.
const MaxLength = 1024

// InText matches text in any case, with its accents composed or apart.
func InText(text string) string {
	return pattern(text, func(r rune) string { return regexp.QuoteMeta(string(r)) })
}

// InJSON is InText that also matches every escape of JSON, even in JSON that
// stands in a string of other JSON.
func InJSON(text string) string { return pattern(text, inJSON) }

// AnyWhole is InText for one of several texts, which must not be inside a longer word or number.
func AnyWhole(texts []string) string {
	var choices []string
	for _, text := range texts {
		choices = append(choices, InText(text))
	}
	return `(?:^|[^0-9A-Za-z])` + anyOf(choices) + `(?:$|[^0-9A-Za-z])`
}

func pattern(text string, spell func(rune) string) string {
	var all strings.Builder
	for _, r := range norm.NFC.String(text) {
		var choices []string
		for _, form := range forms(r) {
			var choice strings.Builder
			for _, r := range form {
				choice.WriteString(spell(r))
			}
			choices = append(choices, choice.String())
		}
		all.WriteString(anyOf(choices))
	}
	return all.String()
}

// forms returns the texts that a reader takes for the same letter, such as ü, Ü and u with two dots after it.
func forms(r rune) (same []string) {
	letters := []rune{r, unicode.ToLower(r), unicode.ToUpper(r)}
	for other := unicode.SimpleFold(r); other != r && r > unicode.MaxASCII; other = unicode.SimpleFold(other) {
		letters = append(letters, other)
	}
	folded := cases.Fold().String(string(r)) // ß gives ss
	same = append(same, folded, strings.ToUpper(folded))
	for _, letter := range letters {
		same = append(same, string(letter), norm.NFD.String(string(letter)))
	}
	slices.Sort(same)
	return slices.Compact(same)
}

var shortEscapes = map[rune]string{'"': `"`, '/': `/`, '\\': `\\`, '\t': `t`, '\n': `n`, '\r': `r`}

func inJSON(r rune) string {
	const backslashes = `\\+`
	var escape strings.Builder
	for _, unit := range utf16.AppendRune(nil, r) {
		escape.WriteString(backslashes + "u")
		for _, digit := range fmt.Sprintf("%04x", unit) {
			escape.WriteString("[" + string(digit) + string(unicode.ToUpper(digit)) + "]")
		}
	}
	choices := []string{regexp.QuoteMeta(string(r)), escape.String()}
	if short, ok := shortEscapes[r]; ok {
		choices = append(choices, backslashes+short)
	}
	return anyOf(choices)
}

// anyOf uses no brackets, as in SQL_ASCII those would hold bytes and not characters.
func anyOf(choices []string) string { return "(?:" + strings.Join(choices, "|") + ")" }
