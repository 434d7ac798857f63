package brand

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxURL = 2000

// ParseURL checks the address of a page in the sender's product. An empty one passes.
func ParseURL(text string) (string, error) {
	text = strings.TrimSpace(text)
	address, err := url.Parse(text)
	switch {
	case text == "":
		return "", nil
	case len(text) > maxURL:
		return "", fmt.Errorf("must be at most %d bytes long", maxURL)
	case err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "":
		return "", errors.New("must be a whole URL that starts with https:// or http://")
	case !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		return "", errors.New("must have no spaces or control characters: write a space as %20")
	case address.User != nil:
		return "", errors.New("must have no user name or password, as customers see it")
	}
	return text, nil
}

// originForm is what a content security policy can name. A wildcard needs two labels after it.
var originForm = regexp.MustCompile(`^https?://(?:\*\.[a-z0-9-]+\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::([0-9]{1,5}))?$`)

// ParseOrigin checks an origin of the sender's product, which may put the portal in a frame.
func ParseOrigin(text string) (string, error) {
	origin := strings.ToLower(strings.TrimSuffix(text, "/"))
	found := originForm.FindStringSubmatch(origin)
	if found == nil {
		return "", errors.New("must be https:// or http:// and a host in ASCII, with no path; a * can only stand for the subdomains of a domain")
	}
	if port, err := strconv.Atoi(found[1]); err == nil && (port < 1 || port > 65535) {
		return "", errors.New("must have a port from 1 to 65535")
	}
	return origin, nil
}
