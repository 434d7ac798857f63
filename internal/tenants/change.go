package tenants

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// mostBacklog is the highest max_backlog, as it is for the installation's.
const mostBacklog = 1_000_000_000_000

// Change is what a caller sends to write a record. A field that is left out
// stays as it is, null empties it, and a value replaces the whole of it.
type Change struct {
	Name             input.Optional[string]            `json:"name"`
	Metadata         input.Optional[map[string]string] `json:"metadata"`
	Contacts         input.Optional[[]string]          `json:"contacts"`
	EndpointDefaults input.Optional[input.Raw]         `json:"endpoint_defaults"`
	MaxBacklog       input.Optional[int64]             `json:"max_backlog"`
}

// apply returns the record with the change checked and written onto it.
func (c Change) apply(t Tenant) (_ Tenant, err error) {
	c.Name.Apply(&t.Name, "")
	if t.Name, err = input.Name("name", t.Name); err != nil {
		return t, err
	}
	c.Metadata.Apply(&t.Metadata, nil)
	if t.Metadata, err = input.Metadata("metadata", t.Metadata); err != nil {
		return t, err
	}
	c.Contacts.Apply(&t.Contacts, nil)
	if t.Contacts, err = checkContacts(t.Contacts); err != nil {
		return t, err
	}
	if c.EndpointDefaults.Given {
		if t.EndpointDefaults, err = checkDefaults(c.EndpointDefaults.Value); err != nil {
			return t, err
		}
	}
	if c.MaxBacklog.Given {
		t.MaxBacklog = c.MaxBacklog.Value
	}
	if limit := t.MaxBacklog; limit != nil && (*limit < 1 || *limit > mostBacklog) {
		return t, problem.Invalid("max_backlog", "is %d, and must be from 1 to %d", *limit, mostBacklog)
	}
	return t, nil
}

// checkContacts drops an address that repeats, in any case.
func checkContacts(given []string) ([]string, error) {
	if len(given) > mail.MaxContacts {
		return nil, problem.Invalid("contacts", "has %d addresses, and the limit is %d", len(given), mail.MaxContacts)
	}
	contacts := []string{}
	for i, text := range given {
		address, err := mail.CheckContact(fmt.Sprintf("contacts[%d]", i), text)
		if err != nil {
			return nil, err
		}
		if !hasAddress(contacts, address) {
			contacts = append(contacts, address)
		}
	}
	return contacts, nil
}

func hasAddress(contacts []string, address string) bool {
	return slices.ContainsFunc(contacts, func(contact string) bool { return strings.EqualFold(contact, address) })
}

// without returns the contacts that are not among the others.
func without(contacts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(contacts), func(address string) bool { return hasAddress(others, address) })
}

func checkDefaults(given *input.Raw) (endpoints.Preset, error) {
	switch {
	case given == nil:
		return endpoints.Preset{}, nil
	case given.Kind() != '{':
		return endpoints.Preset{}, problem.Invalid("endpoint_defaults", `must be an object, such as {"retry_statuses": [401, 404]}`)
	}
	return endpoints.ParsePreset("endpoint_defaults.", *given)
}

// checkBoundEdit keeps a key that is bound to the tenant from what touches others:
// the tenant's share of the backlog, and mail to an address that has not agreed to it.
func checkBoundEdit(by access.Actor, before, after Tenant) error {
	if _, bound := by.Reach.Bound(); !bound {
		return nil
	}
	if limitOf(before) != limitOf(after) {
		return problem.Forbidden("max_backlog can be changed only by a key that is not bound to a tenant")
	}
	if added := without(after.Contacts, before.Contacts); len(added) > 0 {
		return problem.Forbidden("a key that is bound to a tenant can remove contacts, and cannot add %s: invite it in the portal", added[0])
	}
	return nil
}

// limitOf returns the tenant's own max_backlog, or zero.
func limitOf(t Tenant) int64 { return *cmp.Or(t.MaxBacklog, new(int64)) }
