package endpoints

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const maxURL = 4096

// URL is an endpoint's address in the pieces that it was typed in. They are
// never decoded and encoded again: receivers sign and compare their own URLs.
type URL struct {
	scheme      string
	credentials string // before the "@", still escaped
	host        string
	target      string // path and query
}

// ParseURL checks an address. The only changes it makes are to trim it, to
// drop a fragment, and to escape what cannot stand in a request line.
func ParseURL(field, text string, allowHTTP bool) (URL, error) {
	text, err := input.Line(field, strings.TrimSpace(text), maxURL)
	if err != nil {
		return URL{}, err
	}
	if text == "" {
		return URL{}, problem.Missing(field, "say where webhooks go, such as https://example.com/webhooks")
	}
	u := splitURL(text)
	switch {
	case u.scheme == "http" && !allowHTTP:
		return URL{}, problem.Invalid(field, "must start with https://, as POSTRIDER_ALLOW_HTTP is off").Breaking(problem.RuleHTTPSOnly)
	case u.scheme != "http" && u.scheme != "https":
		return URL{}, problem.Invalid(field, "must start with https://")
	case len(u.String()) > maxURL:
		return URL{}, problem.Invalid(field, "is %d bytes long once escaped, and the limit is %d", len(u.String()), maxURL)
	}
	if err := u.check(); err != nil {
		return URL{}, problem.Invalid(field, "%v", err)
	}
	return u, nil
}

func splitURL(text string) (u URL) {
	text, _, _ = strings.Cut(text, "#")
	scheme, rest, _ := strings.Cut(text, "://")
	u.scheme, u.host = strings.ToLower(scheme), rest
	if end := strings.IndexAny(rest, "/?"); end >= 0 {
		path, query, hasQuery := strings.Cut(rest[end:], "?")
		u.host, u.target = rest[:end], escape(path, "\"<>\\^`{|}")
		if hasQuery {
			u.target += "?" + escape(query, "")
		}
	}
	if at := strings.LastIndexByte(u.host, '@'); at >= 0 {
		u.credentials, u.host = escape(u.host[:at], "\"<>\\^`{|}[]"), u.host[at+1:]
	}
	return u
}

// escape percent-encodes spaces, bytes beyond ASCII, and those in also.
func escape(text, also string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || strings.IndexByte(also, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

// check's errors never quote the URL, which may hold a password.
func (u URL) check() error {
	parsed, err := url.Parse(u.String())
	if _, ok := errors.AsType[url.EscapeError](err); ok {
		return errors.New("holds a % that does not start an escape: write it as %25")
	}
	if err != nil {
		return errors.New("has no valid host and port; in a password, write / ? and # as %2F, %3F and %23")
	}
	if port := parsed.Port(); port != "" {
		if n, err := strconv.Atoi(port); err != nil || n < 1 || n > 65535 {
			return errors.New("has a port that is not from 1 to 65535")
		}
	}
	if !validHost(parsed.Hostname()) {
		return errors.New("has no valid host name, such as example.com")
	}
	return nil
}

func validHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	// As net/http does, apply IDNA only beyond ASCII: it forbids the
	// underscores that container names have.
	if strings.ContainsFunc(host, func(r rune) bool { return r > '~' }) {
		var err error
		if host, err = idna.Lookup.ToASCII(host); err != nil {
			return false
		}
	}
	for label := range strings.SplitSeq(strings.TrimSuffix(strings.ToLower(host), "."), ".") {
		if label == "" || len(label) > 63 || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return false
		}
	}
	return len(host) <= 254
}

// String is the whole URL, credentials included.
func (u URL) String() string {
	if u.credentials == "" {
		return u.scheme + "://" + u.host + u.target
	}
	return u.scheme + "://" + u.credentials + "@" + u.host + u.target
}

func originOf(stored string) string { return splitURL(stored).origin() }

// origin is who gets a request: the scheme, the host and the port, each in one spelling.
func (u URL) origin() string {
	address := url.URL{Host: u.host}
	host := strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	port := cmp.Or(strings.TrimLeft(address.Port(), "0"), map[string]string{"http": "80", "https": "443"}[u.scheme])
	return u.scheme + "://" + net.JoinHostPort(host, port)
}
