package pages

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// shownTypes bounds the tick boxes. A type beyond them can still be typed.
const shownTypes = 500

// EndpointFields are the settings that anyone who edits an endpoint may set, as they are typed.
// A setting that is only for staff belongs in the dashboard's form.
type EndpointFields struct {
	ID                       ids.Endpoint // zero for a new one
	Tenant, URL, Description string
	EventTypes, Headers      string // one a line
	Choices                  []TypeChoice
}

// TypeChoice is the tick box of an event type in the catalogue.
type TypeChoice struct {
	Name, Description string
	Ticked            bool
}

// StoredFields fills the fields in from an endpoint.
func StoredFields(e endpoints.Endpoint) EndpointFields {
	f := EndpointFields{ID: e.ID, Tenant: e.Tenant, URL: e.URL, Description: e.Description, EventTypes: strings.Join(e.EventTypes, "\n")}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		f.Headers += fmt.Sprintf("%s: %s\n", name, e.Headers[name])
	}
	return f
}

// TypedFields reads the fields from the form that was sent.
func TypedFields(v *site.Visit) EndpointFields {
	return EndpointFields{
		Tenant: v.Field("tenant"), URL: v.Field("url"), Description: v.Text("description"),
		EventTypes: typedEventTypes(v), Headers: v.Text("headers"),
	}
}

// Fields gives the editor these fields of a form that embeds them.
func (f *EndpointFields) Fields() *EndpointFields { return f }

// Change sets these fields, and leaves every other setting as it is.
func (f *EndpointFields) Change() (endpoints.Change, error) {
	headers := map[string]string{}
	for _, line := range lines(f.Headers) {
		name, value, ok := strings.Cut(line, ":")
		if _, twice := headers[name]; !ok || twice {
			return endpoints.Change{}, problem.Invalid("headers", "must be one “Name: value” a line, each name once")
		}
		headers[name] = value
	}
	return endpoints.Change{
		Tenant: f.Tenant, URL: input.Set(f.URL), Description: input.Set(f.Description),
		EventTypes: input.Set(lines(f.EventTypes)), Headers: input.Set(headers),
	}, nil
}

// offerTypes gives each type in the catalogue a tick box, and leaves the rest
// of the subscription, such as prefixes, as free text.
func (f *EndpointFields) offerTypes(v *site.Visit) error {
	listed, err := v.Catalogue.List(v.Ctx, page.Span{}, page.First(shownTypes))
	if err != nil {
		return err
	}
	rest := lines(f.EventTypes)
	for _, entry := range listed.Data {
		f.Choices = append(f.Choices, TypeChoice{entry.Name, entry.Description, slices.Contains(rest, entry.Name)})
		rest = slices.DeleteFunc(rest, func(name string) bool { return name == entry.Name })
	}
	slices.SortFunc(f.Choices, func(a, b TypeChoice) int { return strings.Compare(a.Name, b.Name) })
	f.EventTypes = strings.Join(rest, "\n")
	return nil
}

// typedEventTypes reads the ticked types and the typed ones, and returns them one
// a line. People type lists with commas and semicolons too.
func typedEventTypes(v *site.Visit) string {
	typed := strings.FieldsFunc(v.Text("event_types"), func(r rune) bool { return strings.ContainsRune(",;，；、\r\n\u2028\u2029", r) })
	return strings.Join(slices.Concat(v.Fields("event_type"), lines(strings.Join(typed, "\n"))), "\n")
}

func lines(text string) (found []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			found = append(found, line)
		}
	}
	return found
}
