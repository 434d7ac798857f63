package signon

import (
	"encoding/json"
	"slices"
	"strings"
)

// claims are what an ID token or the userinfo endpoint says about a person.
type claims map[string]json.RawMessage

// text returns a claim that is a string, and nothing for any other.
func (c claims) text(name string) (text string) {
	_ = json.Unmarshal(c[name], &text)
	return strings.TrimSpace(text)
}

// names returns what the person may be called, best first. An address that is not verified may be someone else's.
func (c claims) names() []string {
	names := []string{c.text("email"), c.text("preferred_username"), c.text("name")}
	if strings.Trim(string(c["email_verified"]), `"`) == "false" {
		names = append(names[1:], names[0])
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// groups reads a claim that is one group or a list of them. A name with dots is
// the claim of that very name if there is one, and otherwise a path into objects.
func (c claims) groups(name string) (groups []string, found bool) {
	if one := c.text(name); one != "" {
		return []string{one}, true
	}
	if json.Unmarshal(c[name], &groups) == nil && groups != nil {
		return groups, true
	}
	var inner claims
	if outer, rest, nested := strings.Cut(name, "."); nested && json.Unmarshal(c[outer], &inner) == nil {
		return inner.groups(rest)
	}
	return nil, false
}
