package endpoints

import (
	"fmt"
	"slices"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// A restricted type reaches an endpoint only if the sender has granted it. The sender grants
// a name by adding it to the event types. Any type may be restricted later, so an endpoint
// keeps all the names that its customer added. Sending such a name back does not grant it,
// as forms and programs send back the whole list; only [Change.GrantTypes] does.

// applyGrants keeps the customer's names that stay subscribed, and that the change does not grant.
func (c Change) applyGrants(t *Target, before Target) error {
	if len(c.GrantTypes) > maxEventTypes {
		return problem.Invalid("grant_types", "has %d entries, and the limit is %d", len(c.GrantTypes), maxEventTypes)
	}
	granted := make([]string, len(c.GrantTypes))
	for i, name := range c.GrantTypes {
		if granted[i] = strings.Trim(name, " "); isPrefix(granted[i]) || !slices.Contains(t.EventTypes, granted[i]) {
			return problem.Invalid(fmt.Sprintf("grant_types[%d]", i), "is %q, and must be a full name among the endpoint's event types", input.Excerpt(name))
		}
	}
	t.CustomerTypes = slices.DeleteFunc(slices.Clone(before.CustomerTypes), func(name string) bool {
		return !slices.Contains(t.EventTypes, name) || slices.Contains(granted, name)
	})
	return nil
}

// noteCustomerTypes decides from what was stored alone, so nothing that a customer sends can grant a name.
func (e *Endpoint) noteCustomerTypes(by access.Actor, before Endpoint) {
	if !by.Reach.IsCustomer() {
		return
	}
	e.CustomerTypes = slices.DeleteFunc(slices.Clone(e.EventTypes), func(name string) bool { return isPrefix(name) || before.IsGranted(name) })
}

// IsGranted reports whether the sender has subscribed the endpoint to the type by its full name.
func (e Endpoint) IsGranted(eventType string) bool {
	return slices.Contains(e.EventTypes, eventType) && !slices.Contains(e.CustomerTypes, eventType) && !slices.Contains(e.withheldTypes, eventType)
}

// newlyGranted returns the customer's names that an edit has granted.
func newlyGranted(before, after Endpoint) []string {
	return slices.DeleteFunc(slices.Clone(before.CustomerTypes), func(name string) bool { return !after.IsGranted(name) })
}

func isPrefix(pattern string) bool { return strings.HasSuffix(pattern, "*") }
