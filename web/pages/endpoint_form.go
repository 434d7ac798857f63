package pages

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/web/site"
)

// EndpointForm is a site's form for an endpoint. It embeds [EndpointFields], and may add its own.
type EndpointForm interface {
	Fields() *EndpointFields
	Change() (endpoints.Change, error)
	Page() site.Page
}

// EndpointEditor adds and edits endpoints through a site's form.
type EndpointEditor struct {
	Stored func(endpoints.Endpoint) EndpointForm
	Typed  func(*site.Visit) EndpointForm
}

// New shows the form with the defaults.
func (e EndpointEditor) New(v *site.Visit) error {
	form := e.Stored(endpoints.Defaults())
	form.Fields().Tenant = v.Field("tenant")
	return showEndpointForm(v, form, nil)
}

// Create adds the endpoint that was typed.
func (e EndpointEditor) Create(v *site.Visit) error {
	form := e.Typed(v)
	change, err := form.Change()
	var saved endpoints.Saved
	if err == nil {
		saved, err = v.Endpoints.Create(v.Ctx, v.By, change)
	}
	if err != nil {
		return showEndpointForm(v, form, err)
	}
	return v.Done("/endpoints/"+saved.ID.String(), Created)
}

// Edit shows the form for the endpoint that the path names.
func (e EndpointEditor) Edit(v *site.Visit) error {
	endpoint, err := FindEndpoint(v)
	if err != nil {
		return err
	}
	return showEndpointForm(v, e.Stored(endpoint), nil)
}

// Save changes the endpoint that the path names to what was typed.
func (e EndpointEditor) Save(v *site.Visit) error {
	endpoint, err := FindEndpoint(v)
	if err != nil {
		return err
	}
	form := e.Typed(v)
	form.Fields().ID, form.Fields().Tenant = endpoint.ID, endpoint.Tenant
	change, err := form.Change()
	if err == nil {
		_, err = v.Endpoints.Edit(v.Ctx, v.By, endpoint.ID, change)
	}
	if err != nil {
		return showEndpointForm(v, form, err)
	}
	return v.Done("/endpoints/"+endpoint.ID.String(), Saved)
}

func showEndpointForm(v *site.Visit, form EndpointForm, refused error) error {
	if err := form.Fields().offerTypes(v); err != nil {
		return err
	}
	return v.ShowForm(form.Page(), refused)
}
