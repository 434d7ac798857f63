// Package publicurl reads the address at which people reach Postrider, and knows the path in it.
//
// Routes, handlers and templates are written as if there were no path. The router
// takes it off each request, and package site puts it on each link, redirect and cookie.
package publicurl

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const maxPathLength = 200

// plainPath needs no escaping in a URL, a page, a cookie or a shell.
var plainPath = regexp.MustCompile(`^(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*$`)

// ownPaths are where the routes of every role start. A test compares them with the router's.
var ownPaths = []string{
	"/access", "/account", "/api/v1", "/assets", "/audit", "/bulk", "/catalogue", "/deliveries", "/endpoints", "/erase", "/events",
	"/healthz", "/inbox", "/mail", "/metrics", "/openapi.yaml", "/pauses", "/portal", "/readyz", "/recall", "/refusals", "/runs",
	"/search", "/sign-in", "/sign-on", "/sign-out", "/statistics", "/suspects", "/tenants", "/time-zone", "/v1",
}

// Parse checks a public URL, and returns it without a trailing slash. An empty one stays empty.
func Parse(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	text = strings.TrimRight(text, "/")
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", errors.New("must be http:// or https://, a host and perhaps a path")
	}
	if address.User != nil || strings.ContainsAny(text, "?#") {
		return "", errors.New("must have no user, password, query or fragment")
	}
	path := address.EscapedPath()
	return address.Scheme + "://" + address.Host + path, checkPath(path)
}

func checkPath(path string) error {
	// A request for such a path could be one that a proxy has passed on whole, or one that it has shortened.
	clash := slices.IndexFunc(ownPaths, func(own string) bool { return isUnder(path, own) || isUnder(own, path) })
	switch {
	case path == "":
		return nil
	case len(path) > maxPathLength:
		return fmt.Errorf("must have a path of at most %d characters", maxPathLength)
	case !plainPath.MatchString(path):
		return errors.New("must have a path of letters, digits and - _ . ~ between single slashes, with no dot after a slash")
	case clash >= 0:
		return fmt.Errorf("has a path that cannot be told from Postrider's own %s", ownPaths[clash])
	case strings.HasSuffix(path, "/v1"):
		return errors.New("must not end in /v1, which clients add")
	}
	return nil
}

func isUnder(path, root string) bool { return strings.HasPrefix(path+"/", root+"/") }

// Split returns the origin and the path of a URL that [Parse] has returned.
func Split(publicURL string) (origin string, path Path) {
	scheme, rest, _ := strings.Cut(publicURL, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host, Path(rest[len(host):])
}

// Path is the path of the public URL, such as "/webhooks". It is empty if there is none.
type Path string

// PathOf returns the path of a URL that [Parse] has returned.
func PathOf(publicURL string) Path {
	_, path := Split(publicURL)
	return path
}

// Before puts the path before an address that starts at the root. An address with a host stays as it is.
func (p Path) Before(address string) string {
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") {
		return address
	}
	return string(p) + address
}

// Cut takes the path off a URL, and reports whether the URL was under it.
func (p Path) Cut(address *url.URL) bool {
	rest, found := strings.CutPrefix(address.EscapedPath(), string(p))
	if !found || rest != "" && rest[0] != '/' {
		return false
	}
	address.Path, address.RawPath = address.Path[len(p):], rest
	if rest == "" {
		address.Path = "/"
	}
	return true
}
