package endpoints

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// Many receivers take the URL itself as the password, as Slack's do. No list of
// them could be whole, so a part of a URL is a token unless it reads as words.

const (
	shortestToken = 6  // characters that belong to no word; v1 and T01 have fewer
	longestNumber = 9  // digits, enough for a date or an account's number
	longestWord   = 15 // letters
)

var (
	// words is one or more of them, as in orders, paymentEvents, ERP or oauth2.
	words = regexp.MustCompile(`^(\p{Lu}?[\p{Ll}\p{Lo}]{2,})*((\p{Lu}?[\p{Ll}\p{Lo}]{3,}|\p{Lu}{3,})[0-9]{0,4})?$`)
	word  = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+`)
	// Random letters soon give a run of consonants that no language has.
	unspeakable = regexp.MustCompile(`(?i)[b-df-hj-np-tv-xz]{6}`)
)

func isToken(escaped string) bool {
	text, err := url.PathUnescape(escaped)
	if err != nil {
		text = escaped
	}
	odd, digits := 0, 0
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if strings.Trim(part, "0123456789") == "" {
			digits += len(part)
		} else if !readsAsWords(part) {
			odd += len(part)
		}
	}
	return odd >= shortestToken || digits > longestNumber
}

func readsAsWords(part string) bool {
	if !words.MatchString(part) || unspeakable.MatchString(part) {
		return false
	}
	each := word.FindAllString(part, -1)
	for _, one := range each {
		if len([]rune(one)) > longestWord {
			return false
		}
	}
	return len(each) < 3 || len(part) >= 4*len(each) // many short ones in a row are chance
}
