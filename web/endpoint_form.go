package web

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// endpointForm is an endpoint's settings as they are typed.
type endpointForm struct {
	ID                                            ids.Endpoint // zero for a new one
	Tenant, URL, Description, EventTypes, Headers string
	Timeout, MaxConcurrency, RateLimit, Filter    string
	Choices                                       []typeChoice
	Ordered                                       bool
}

func formOf(e endpoints.Endpoint) endpointForm {
	f := endpointForm{
		ID: e.ID, Tenant: e.Tenant, URL: e.URL, Description: e.Description, EventTypes: strings.Join(e.EventTypes, "\n"),
		Timeout: e.Timeout.String(), MaxConcurrency: strconv.Itoa(e.MaxConcurrency), Ordered: e.Ordered,
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		f.Headers += fmt.Sprintf("%s: %s\n", name, e.Headers[name])
	}
	if e.Filter != nil {
		f.Filter = *e.Filter
	}
	if e.RateLimit != nil {
		f.RateLimit = strconv.FormatFloat(*e.RateLimit, 'f', -1, 64)
	}
	return f
}

func (v *visit) endpointForm() endpointForm {
	return endpointForm{
		Tenant: v.field("tenant"), URL: v.field("url"), Description: v.text("description"),
		EventTypes: v.eventTypes(), Filter: v.text("filter"), Headers: v.text("headers"), Timeout: v.field("timeout"),
		MaxConcurrency: v.field("max_concurrency"), RateLimit: v.field("rate_limit"), Ordered: v.field("ordered") != "",
	}
}

// change reads the form. A field that is left empty gets its default. A
// subscriber's form has no limits and no filter, so those stay as they are.
func (f endpointForm) change(by access.Actor) (c endpoints.Change, err error) {
	c = endpoints.Change{
		Tenant: f.Tenant, URL: input.Set(f.URL), Description: input.Set(f.Description),
		EventTypes: input.Set(lines(f.EventTypes)),
	}
	headers := map[string]string{}
	for _, line := range lines(f.Headers) {
		name, value, ok := strings.Cut(line, ":")
		if _, twice := headers[name]; !ok || twice {
			return c, problem.Invalid("headers", "must be one “Name: value” a line, each name once")
		}
		headers[name] = value
	}
	c.Headers = input.Set(headers)
	if by.Subscriber {
		return c, nil
	}
	c.Ordered, c.Filter = input.Set(f.Ordered), input.Set(f.Filter)
	return c, cmp.Or(
		optional(&c.MaxConcurrency, "max_concurrency", f.MaxConcurrency, "a whole number", strconv.Atoi),
		optional(&c.RateLimit, "rate_limit", f.RateLimit, "a number", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }),
		optional(&c.Timeout, "timeout", f.Timeout, "a length of time such as 15s", func(text string) (duration.Duration, error) {
			length, err := duration.Parse(text)
			return duration.Duration(length), err
		}),
	)
}

func optional[T any](into *input.Optional[T], field, text, form string, parse func(string) (T, error)) error {
	if into.Given = true; text == "" {
		return nil
	}
	value, err := parse(text)
	if err != nil {
		return problem.Invalid(field, "must be %s", form)
	}
	into.Value = &value
	return nil
}

func lines(text string) (found []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			found = append(found, line)
		}
	}
	return found
}

func (s *site) showEndpointForm(v *visit, form endpointForm, refused error) error {
	if err := s.offerTypes(v, &form); err != nil {
		return err
	}
	title := "Edit an endpoint"
	if form.ID.IsZero() {
		title = "Add an endpoint"
	}
	return s.renderRefusal(v, "endpoint_form", title, form, refused)
}

func (s *site) newEndpoint(v *visit) error {
	form := formOf(endpoints.Defaults())
	form.Tenant = v.field("tenant")
	return s.showEndpointForm(v, form, nil)
}

func (s *site) createEndpoint(v *visit) error {
	form := v.endpointForm()
	change, err := form.change(v.by)
	var saved endpoints.Saved
	if err == nil {
		saved, err = s.Endpoints.Create(v.ctx, v.by, change)
	}
	if err != nil {
		return s.showEndpointForm(v, form, err)
	}
	return s.redirect(v, "/endpoints/"+saved.ID.String(), "created")
}

func (s *site) editEndpoint(v *visit) error {
	endpoint, err := s.findEndpoint(v)
	if err != nil {
		return err
	}
	return s.showEndpointForm(v, formOf(endpoint), nil)
}

func (s *site) saveEndpoint(v *visit) error {
	endpoint, err := s.findEndpoint(v)
	if err != nil {
		return err
	}
	form := v.endpointForm()
	form.ID, form.Tenant = endpoint.ID, endpoint.Tenant
	change, err := form.change(v.by)
	if err == nil {
		_, err = s.Endpoints.Edit(v.ctx, v.by, endpoint.ID, change)
	}
	if err != nil {
		return s.showEndpointForm(v, form, err)
	}
	return s.redirect(v, "/endpoints/"+endpoint.ID.String(), "saved")
}

func (s *site) deleteEndpoint(v *visit) error {
	var id ids.Endpoint
	if err := pathID(v, &id); err != nil {
		return err
	}
	if err := s.Endpoints.Delete(v.ctx, v.by, id); err != nil {
		return err
	}
	return s.redirect(v, "/endpoints", "deleted")
}
