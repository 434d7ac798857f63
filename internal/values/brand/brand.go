// Package brand is how the sender looks to its customers, in the portal, the catalogue and mail.
package brand

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Brand is the sender's. Every part may be empty.
type Brand struct {
	Name  string
	Color string // as #rrggbb
	// URL is where a customer signs in to the sender's product.
	URL string
	// Logo is an image of the media type LogoType.
	Logo     []byte
	LogoType string
}

const maxName = 60

// ParseName checks a name that must fit in a page's title and a mail's subject.
func ParseName(text string) (string, error) {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) || utf8.RuneCountInString(text) > maxName {
		return "", fmt.Errorf("must be one line of up to %d characters", maxName)
	}
	return text, nil
}

var colorForm = regexp.MustCompile(`^([0-9a-f]{3}){1,2}$`)

// ParseColor returns a colour as #rrggbb. The # may be left out, as it starts a comment in many files of settings.
func ParseColor(text string) (string, error) {
	digits := strings.ToLower(strings.TrimPrefix(text, "#"))
	switch {
	case text == "":
		return "", nil
	case !colorForm.MatchString(digits):
		return "", errors.New("must be a colour of three or six hexadecimal digits")
	case len(digits) == 3:
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	return "#" + digits, nil
}
