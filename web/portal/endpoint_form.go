package portal

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// endpointForm has no limits and no filter, so saving it leaves those as staff set them.
type endpointForm struct{ pages.EndpointFields }

func storedEndpointForm(e endpoints.Endpoint) pages.EndpointForm {
	return &endpointForm{pages.StoredFields(e)}
}

func typedEndpointForm(v *site.Visit) pages.EndpointForm { return &endpointForm{pages.TypedFields(v)} }

type endpointFormPage struct {
	ID                                    ids.Endpoint // zero for a new one
	URL, Description, EventTypes, Headers string
	Choices                               []typeChoice
	Shown                                 string
	Clashes                               []clash
}

type clash struct{ Caption, Now string }

type typeChoice struct {
	Name, Description string
	Ticked            bool
}

func (f *endpointForm) Page() site.Page {
	title := "Edit an endpoint"
	if f.ID.IsZero() {
		title = "Add an endpoint"
	}
	return site.Page{Template: "endpoint_form", Title: title, Data: endpointFormPage{
		ID: f.ID, URL: f.URL, Description: f.Description, EventTypes: f.EventTypes, Headers: f.Headers,
		Choices: each(f.Choices, func(c pages.TypeChoice) typeChoice { return typeChoice(c) }),
		Shown:   f.Shown, Clashes: each(f.Clashes, func(c pages.Clash) clash { return clash(c) }),
	}}
}
