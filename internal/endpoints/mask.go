package endpoints

import (
	"regexp"
	"slices"
	"strings"

	"example.com/postrider/internal/values/problem"
)

// A URL has three forms. The whole one is encrypted, and only sent to. Those who
// may edit the endpoint see it without its password. Everyone else, and every
// table, has it masked: without its tokens too.

const mask = "****"

func isMask(text string) bool { return len(text) >= 3 && strings.Trim(text, "*") == "" }

// MaskURL is [URL.Masked] for a stored URL in any of its forms.
func MaskURL(text string) string {
	if !strings.Contains(text, "://") { // an erased tenant's is empty
		return text
	}
	return splitURL(text).Masked()
}

// urlInText ends at a space, and leaves out the punctuation of the sentence around it.
var urlInText = regexp.MustCompile("https?://\\S*[^\\s,.:;`]")

// MaskURLsIn masks each URL in sentences of ours, for text that is kept or passed around.
func MaskURLsIn(text string) string { return urlInText.ReplaceAllStringFunc(text, MaskURL) }

// Masked hides the password, the query's values, and whatever else may be a token.
func (u URL) Masked() string {
	u = u.withoutPassword()
	if user, _, _ := strings.Cut(u.credentials, ":"); isToken(user) {
		u.credentials = mask + ":" + mask
	}
	u.target = mapTarget(u.target, func(p piece) string {
		if p.isSecret() {
			return mask
		}
		return p.text
	})
	return u.String()
}

// withoutPassword also hides a user name that stands alone, as that is the password.
func (u URL) withoutPassword() URL {
	if user, password, _ := strings.Cut(u.credentials, ":"); password != "" {
		u.credentials = user + ":" + mask
	} else if u.credentials != "" {
		u.credentials = mask
	}
	return u
}

// piece is a segment of a path, or a name or a value in a query.
type piece struct {
	place
	text string
}

// place finds the same piece in another form of the URL.
type place struct {
	inQuery bool
	isValue bool
	name    string // of the parameter, for a value
	number  int    // among the segments, the names, or the values of that name
}

func (p piece) isSecret() bool { return p.isValue && p.text != "" || isToken(p.text) }

// mapTarget rewrites each piece of a path and query, and keeps what joins them.
func mapTarget(target string, change func(piece) string) string {
	path, query, hasQuery := strings.Cut(target, "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = change(piece{place{number: i}, segment})
	}
	if path = strings.Join(segments, "/"); !hasQuery {
		return path
	}
	parameters, seen := strings.Split(query, "&"), map[string]int{}
	for i, parameter := range parameters {
		name, value, hasValue := strings.Cut(parameter, "=")
		if parameters[i] = change(piece{place{inQuery: true, number: i}, name}); hasValue {
			name = parameters[i] // a masked name is known again once it is restored
			parameters[i] += "=" + change(piece{place{inQuery: true, isValue: true, name: name, number: seen[name]}, value})
			seen[name]++
		}
	}
	return path + "?" + strings.Join(parameters, "&")
}

// tokens returns the pieces of the path and query that Masked hides.
func (u URL) tokens() (found []piece) {
	mapTarget(u.target, func(p piece) string {
		if p.isSecret() {
			found = append(found, p)
		}
		return p.text
	})
	return found
}

// unmask puts back what a URL, read and sent again, has masked. A secret was
// meant for the origin that it was typed with, so it follows to no other.
func (u URL) unmask(before string) (URL, error) {
	stored, masks, restored := splitURL(before), 0, 0
	restore := func(text, secret string) string {
		if !isMask(text) {
			return text
		}
		if masks++; secret != "" {
			restored++
		}
		return secret
	}

	storedUser, storedPassword, _ := strings.Cut(stored.credentials, ":")
	if user, password, both := strings.Cut(u.credentials, ":"); both {
		if storedPassword == "" && password != "" {
			storedUser = "" // it stood alone as the password, and beside one it would be shown
		}
		u.credentials = restore(user, storedUser) + ":" + restore(password, storedPassword)
	} else {
		u.credentials = restore(user, stored.credentials)
	}
	tokens := stored.tokens()
	if u.target != stored.target {
		u.target = mapTarget(u.target, func(p piece) string {
			if at := slices.IndexFunc(tokens, func(token piece) bool { return token.place == p.place }); at >= 0 {
				return restore(p.text, tokens[at].text)
			}
			return restore(p.text, "")
		})
	}

	switch {
	case masks > restored:
		return u, problem.Invalid("url", "has a part masked as ****, and nothing is stored for it: type the real one")
	case masks > 0 && u.origin() != stored.origin():
		return u, problem.Invalid("url", "now leads to another host, port or scheme, so what is masked in it as **** must be typed again or removed")
	}
	return u, nil
}
