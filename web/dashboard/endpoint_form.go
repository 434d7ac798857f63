package dashboard

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// endpointForm adds the settings that only staff may change, as they are typed.
type endpointForm struct {
	pages.EndpointFields
	Timeout, MaxConcurrency, RateLimit, Filter string
	Channels, Metadata, Grants                 string // one a line
	Order                                      string
	HoldOnDead                                 string // "on" or empty, as a tick box sends it
}

// The choices of order. They are words, as a clash of edits shows them.
const (
	noOrder    = "none"
	orderByKey = "by key"
	wholeOrder = "whole endpoint"
)

func storedEndpointForm(e endpoints.Endpoint) pages.EndpointForm {
	f := &endpointForm{
		EndpointFields: pages.StoredFields(e),
		Timeout:        e.Timeout.String(), MaxConcurrency: strconv.Itoa(e.MaxConcurrency), Order: noOrder,
		Channels: strings.Join(e.Channels, "\n"),
	}
	for _, key := range slices.Sorted(maps.Keys(e.Metadata)) {
		f.Metadata += key + "=" + e.Metadata[key] + "\n"
	}
	if e.Ordered {
		f.Order = wholeOrder
	} else if e.OrderByKey {
		f.Order = orderByKey
	}
	if e.HoldOnDead {
		f.HoldOnDead = "on"
	}
	if e.Filter != nil {
		f.Filter = *e.Filter
	}
	if e.RateLimit != nil {
		f.RateLimit = strconv.FormatFloat(*e.RateLimit, 'f', -1, 64)
	}
	return f
}

func typedEndpointForm(v *site.Visit) pages.EndpointForm {
	return &endpointForm{
		EndpointFields: pages.TypedFields(v),
		Timeout:        v.Field("timeout"), MaxConcurrency: v.Field("max_concurrency"), RateLimit: v.Field("rate_limit"),
		Filter: v.Text("filter"), Order: cmp.Or(v.Field("order"), noOrder), HoldOnDead: v.Field("hold_on_dead"),
		Channels: v.Text("channels"), Metadata: v.Text("metadata"), Grants: strings.Join(v.Fields("grant_types"), "\n"),
	}
}

// Settings gives a field that is left empty its default.
func (f *endpointForm) Settings() []pages.Setting {
	return append(f.EndpointFields.Settings(), []pages.Setting{
		{Name: "grant_types", Text: &f.Grants, Apply: func(c *endpoints.Change) error {
			c.GrantTypes = splitAt(f.Grants, "\n")
			return nil
		}},
		{Name: "channels", Text: &f.Channels, Apply: func(c *endpoints.Change) error {
			c.Channels = input.Set(splitAt(f.Channels, ",\r\n"))
			return nil
		}},
		{Name: "metadata", Text: &f.Metadata, Apply: func(c *endpoints.Change) error {
			labels, err := typedTenantMetadata(f.Metadata, f.StoredMetadata)
			c.Metadata = input.Set(labels)
			return err
		}},
		{Name: "filter", Text: &f.Filter, Apply: func(c *endpoints.Change) error {
			c.Filter = input.Set(f.Filter)
			return nil
		}},
		{Name: "order", Text: &f.Order, Apply: func(c *endpoints.Change) error {
			order, err := input.Choice("order", f.Order, noOrder, orderByKey, wholeOrder)
			c.Ordered, c.OrderByKey = input.Set(order == wholeOrder), input.Set(order == orderByKey)
			return err
		}},
		{Name: "hold_on_dead", Text: &f.HoldOnDead, Apply: func(c *endpoints.Change) error {
			c.HoldOnDead = input.Set(f.HoldOnDead != "")
			return nil
		}},
		{Name: "max_concurrency", Text: &f.MaxConcurrency, Apply: func(c *endpoints.Change) error {
			return optional(&c.MaxConcurrency, "max_concurrency", f.MaxConcurrency, "a whole number", strconv.Atoi)
		}},
		{Name: "rate_limit", Text: &f.RateLimit, Apply: func(c *endpoints.Change) error {
			return optional(&c.RateLimit, "rate_limit", f.RateLimit, "a number", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
		}},
		{Name: "timeout", Text: &f.Timeout, Apply: func(c *endpoints.Change) error {
			return optional(&c.Timeout, "timeout", f.Timeout, "a length of time such as 15s", func(text string) (duration.Duration, error) {
				length, err := duration.Parse(text)
				return duration.Duration(length), err
			})
		}},
	}...)
}

// Granting reports whether the type's box was ticked in the form that was sent.
func (f *endpointForm) Granting(eventType string) bool {
	return slices.Contains(splitAt(f.Grants, "\n"), eventType)
}

// splitAt splits text at any of the separators, and leaves out what is blank.
func splitAt(text, separators string) []string {
	split := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	for i := range split {
		split[i] = strings.TrimSpace(split[i])
	}
	return slices.DeleteFunc(split, func(entry string) bool { return entry == "" })
}

func (f *endpointForm) Page() site.Page {
	title := "Edit an endpoint"
	if f.ID.IsZero() {
		title = "Add an endpoint"
	}
	return site.Page{Template: "endpoint_form", Title: title, Data: f}
}

// optional parses a field into a setting. Empty text asks for the setting's default.
func optional[T any](into *input.Optional[T], field, text, expected string, parse func(string) (T, error)) error {
	if into.Given = true; text == "" {
		return nil
	}
	value, err := parse(text)
	if err != nil {
		return problem.Invalid(field, "must be %s", expected)
	}
	into.Value = &value
	return nil
}
