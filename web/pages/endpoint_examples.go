package pages

import (
	"slices"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// examplesFor returns the types whose example the visitor may send to the endpoint.
func examplesFor(v *site.Visit, e endpoints.Endpoint) ([]catalogue.EventType, error) {
	offered, err := v.Catalogue.Offered(v.Ctx, v.By.Reach)
	return slices.DeleteFunc(offered, func(t catalogue.EventType) bool {
		return len(t.Example) == 0 || t.Restricted && !e.IsGranted(t.Name)
	}), err
}

// chosenSample is the example of the type that the form names, or else the plain test.
func chosenSample(v *site.Visit, e endpoints.Endpoint) (publish.Sample, error) {
	name := v.Field("type")
	if name == "" {
		return publish.Sample{}, nil
	}
	types, err := examplesFor(v, e)
	if err != nil {
		return publish.Sample{}, err
	}
	for _, t := range types {
		if t.Name == name {
			return publish.Sample{Type: name, Payload: input.Raw(t.Example)}, nil
		}
	}
	return publish.Sample{}, problem.Invalid("type", "has no example that can be sent here: choose one from the list")
}
