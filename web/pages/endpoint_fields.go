package pages

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// EndpointFields are the settings that anyone who edits an endpoint may set, as they are typed.
// A setting that is only for staff belongs in the dashboard's form.
type EndpointFields struct {
	ID                       ids.Endpoint // zero for a new one
	Tenant, URL, Description string
	EventTypes, Headers      string // one a line
	Choices                  []TypeChoice
	Pull                     bool
	OAuth2                   OAuth2Fields
	TLS                      TLSFields
	Signatures               string // with spaces between them, or empty for the tenant's default
	Shape                    ShapeFields
	Open                     Folds
	Samples                  []Sample
	Preview                  Preview
	// Sealed are the hidden fields that keep the secrets that were typed.
	Sealed []site.Entry
	// Ungranted are the restricted types that the customer has added, for staff to grant.
	Ungranted []string
	// StoredMetadata tells where a typed key ends, if it holds a "=" itself.
	StoredMetadata map[string]string
	// Shown names the stored values that the form was filled from.
	Shown   string
	Clashes []Clash
	// Version and State are the stored endpoint's, for the buttons that delete and disable it.
	Version etag.Tag
	State   endpoints.State

	edits  endpoints.Edits
	sample string
	// lost is the refusal of a form that has lost a secret which was typed into it.
	lost error
}

// StoredFields fills the fields in from an endpoint.
func StoredFields(e endpoints.Endpoint) EndpointFields {
	f := EndpointFields{
		ID: e.ID, Tenant: e.Tenant, URL: e.URL, Description: e.Description, EventTypes: strings.Join(e.EventTypes, "\n"),
		Version: e.ETag(), State: e.State, edits: e.Edits,
		Pull: e.Pull, OAuth2: storedOAuth2(e.OAuth2), TLS: storedTLS(e.TLS), Signatures: strings.Join(e.Signatures, " "), Shape: storedShape(e),
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		f.Headers += fmt.Sprintf("%s: %s\n", name, e.Headers[name])
	}
	return f
}

// TypedFields reads the fields from the form that was sent.
func TypedFields(v *site.Visit) EndpointFields {
	f := EndpointFields{
		Tenant: v.Field("tenant"), URL: v.Field("url"), Description: v.Text("description"),
		EventTypes: typedEventTypes(v), Headers: v.Text("headers"), Shown: v.Field("shown"),
		Pull: v.Field("pull") != "", Signatures: v.Field("signatures"), sample: v.Field("sample"),
		Shape: ShapeFields{Format: v.Field("format"), Transform: v.Text("transform"), ContentType: v.Field("content_type")},
	}
	f.readCredentials(v)
	return f
}

// belongTo gives typed fields what only the stored endpoint can say.
func (f *EndpointFields) belongTo(v *site.Visit, e endpoints.Endpoint) {
	f.ID, f.Tenant, f.Version, f.State, f.Pull = e.ID, e.Tenant, e.ETag(), e.State, e.Pull
	f.StoredMetadata, f.Ungranted = e.Metadata, ungranted(v, e)
	f.OAuth2.IsStored, f.TLS.IsStored = e.OAuth2 != nil, e.TLS != nil
}

// Fields gives the editor these fields of a form that embeds them.
func (f *EndpointFields) Fields() *EndpointFields { return f }

// Settings lists the fields that can be edited.
func (f *EndpointFields) Settings() []Setting {
	return slices.Concat(f.pushSettings(), f.Shape.settings(), []Setting{
		{Name: "signatures", Text: &f.Signatures, Apply: func(c *endpoints.Change) error {
			if f.Signatures != "" {
				c.Signatures = input.Set(strings.Fields(f.Signatures))
			}
			return nil
		}},
		{Name: "description", Text: &f.Description, Apply: func(c *endpoints.Change) error {
			c.Description = input.Set(f.Description)
			return nil
		}},
		{Name: "event_types", Text: &f.EventTypes, entries: splitTypes, Apply: func(c *endpoints.Change) error {
			c.EventTypes = input.Set(lines(f.EventTypes))
			return nil
		}},
		{Name: "headers", Text: &f.Headers, edits: f.edits.Headers, entries: lines, Apply: f.applyHeaders},
	})
}

// pushSettings are those that a pull endpoint does not have. Ticking its box hides their fields.
func (f *EndpointFields) pushSettings() []Setting {
	if f.Pull {
		return nil
	}
	return []Setting{
		{Name: "url", Text: &f.URL, edits: f.edits.URL, Apply: func(c *endpoints.Change) error {
			c.URL = input.Set(f.URL)
			return nil
		}},
		f.OAuth2.setting(f.edits.OAuth2), f.TLS.setting(f.edits.TLS),
	}
}

func (f *EndpointFields) applyHeaders(c *endpoints.Change) error {
	headers := map[string]string{}
	for _, line := range lines(f.Headers) {
		name, value, ok := strings.Cut(line, ":")
		if _, twice := headers[name]; !ok || twice {
			return problem.Invalid("headers", "must be one “Name: value” a line, each name once")
		}
		headers[name] = value
	}
	c.Headers = input.Set(headers)
	return nil
}

// typedEventTypes reads the ticked types and the typed ones, and returns them one a line.
func typedEventTypes(v *site.Visit) string {
	return strings.Join(slices.Concat(v.Fields("event_type"), splitTypes(v.Text("event_types"))), "\n")
}

// splitTypes takes commas and semicolons too, as people type lists with them.
func splitTypes(text string) []string {
	typed := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;，；、\r\n\u2028\u2029", r) })
	return lines(strings.Join(typed, "\n"))
}

func lines(text string) (found []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			found = append(found, line)
		}
	}
	return found
}
