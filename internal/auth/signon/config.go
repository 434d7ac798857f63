// Package signon asks an OpenID Connect provider who a person is, and which role their groups give them.
package signon

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/values/publicurl"
)

// The dashboard's two routes for signing on.
const (
	StartPath    = "/sign-on"
	CallbackPath = StartPath + "/callback"
)

// Config names the provider. Without an issuer there is no single sign-on.
type Config struct {
	Issuer                 string // as ParseIssuer returns it
	ClientID, ClientSecret string
	Roles                  Roles
	GroupsClaim            string
	Scopes                 []string       // empty for those that the provider offers
	RedirectURL            string         // empty for the callback under the public URL
	RootCAs                *x509.CertPool // nil for the system's
	// Timeout bounds all that one page asks of the provider.
	Timeout time.Duration
}

// Defaults returns every setting that has a default.
func Defaults() Config { return Config{GroupsClaim: "groups", Timeout: 10 * time.Second} }

// ParseIssuer takes an issuer with or without its last slash, or the address of its discovery document.
func ParseIssuer(text string) (string, error) {
	text = strings.TrimRight(strings.TrimSuffix(text, "/.well-known/openid-configuration"), "/")
	address, err := parsePlainURL(text)
	if err != nil {
		return "", err
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	if address.Scheme == "http" && !ip.IsLoopback() && address.Hostname() != "localhost" {
		return "", errors.New("must start with https://, unless it is on loopback")
	}
	return text, nil
}

// ParseRedirectURL takes the callback's whole address, or nothing. Only its origin is free,
// as pages and cookies lie under the public URL's path on every host.
func ParseRedirectURL(text string, under publicurl.Path) (string, error) {
	if text == "" {
		return "", nil
	}
	address, err := parsePlainURL(text)
	if err != nil {
		return "", err
	}
	if path := under.Before(CallbackPath); address.EscapedPath() != path {
		return "", fmt.Errorf("must have the path %s, which is that of POSTRIDER_PUBLIC_URL and %s", path, CallbackPath)
	}
	return text, nil
}

func parsePlainURL(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http" ||
		address.User != nil || strings.ContainsAny(text, "?#") {
		return nil, errors.New("must be https://, a host and perhaps a path")
	}
	return address, nil
}

// Roles maps groups to roles. A group's name must match exactly.
type Roles map[string]users.Role

// roleEntry ends its group at the last "=", so only a group with a comma needs the quotes.
var roleEntry = regexp.MustCompile(`^(?:"([^"]+)"\s*|([^,"\n]+))=[ \t]*([^,=\s]*)[ \t\r]*(?:[,\n]|$)`)

// ParseRoles reads GROUP=ROLE entries, between commas or on lines of their own.
func ParseRoles(text string) (Roles, error) {
	const between = ", \t\r\n"
	roles := Roles{}
	for text = strings.TrimLeft(text, between); text != ""; text = strings.TrimLeft(text, between) {
		entry := roleEntry.FindStringSubmatch(text)
		if entry == nil {
			return nil, fmt.Errorf("%q does not start with GROUP=ROLE", text)
		}
		group, role := entry[1]+strings.TrimSpace(entry[2]), users.Role(strings.ToLower(entry[3]))
		if !slices.Contains(users.Roles(), role) {
			return nil, fmt.Errorf("%q is not viewer, support or admin (a group with a comma in its name goes in double quotes)", entry[3])
		}
		if role.Includes(roles[group]) {
			roles[group] = role
		}
		text = text[len(entry[0]):]
	}
	if len(roles) == 0 {
		return nil, errors.New("names no group, so nobody could sign in")
	}
	return roles, nil
}

// highest returns the best role that the groups give and a group that gives it, or neither.
func (r Roles) highest(groups []string) (best users.Role, by string) {
	for _, group := range groups {
		if role := r[group]; !best.Includes(role) {
			best, by = role, group
		}
	}
	return best, by
}
