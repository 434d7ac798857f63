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

	Pull       bool
	OAuth2     oauth2Fields
	TLS        tlsFields
	Signatures string
	Shape      shapeFields
	Open       folds
	Samples    []sample
	Preview    preview
	Sealed     []hiddenField
}

type oauth2Fields struct {
	TokenURL, ClientID, ClientSecret, Scopes, Audience, Remove string
	IsStored                                                   bool
}

type tlsFields struct {
	Certificate, Key, CA, Remove string
	IsStored                     bool
}

type shapeFields struct{ Format, Transform, ContentType string }

type folds struct{ OAuth2, TLS, Signatures, Shape bool }

type sample struct {
	Value, Label string
	Chosen       bool
}

type preview struct {
	IsMade            bool
	ContentType, Body string
	IsCut             bool
	Fault             string
}

type hiddenField struct{ Name, Value string }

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

		Pull: f.Pull, OAuth2: oauth2Fields(f.OAuth2), TLS: tlsFields(f.TLS), Signatures: f.Signatures, Shape: shapeFields(f.Shape),
		Open: folds(f.Open), Preview: preview(f.Preview),
		Samples: each(f.Samples, func(s pages.Sample) sample { return sample(s) }),
		Sealed:  each(f.Sealed, func(e site.Entry) hiddenField { return hiddenField(e) }),
	}}
}
