package dashboard

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// newEndpoint shows the form with the defaults of the tenant that the address names. Without a tenant
// those settings are left empty, as values would be sent back and win over those of whichever tenant is typed.
func newEndpoint(v *site.Visit) error {
	return pages.EndpointEditor{Stored: func(defaults endpoints.Endpoint) pages.EndpointForm {
		form := storedEndpointForm(defaults).(*endpointForm)
		if v.Field("tenant") == "" {
			form.Timeout, form.MaxConcurrency, form.RateLimit = "", "", ""
			form.Signatures, form.Shape.Format = "", ""
		}
		return form
	}}.New(v)
}

// DefaultsOf gives a template what an empty field of the tenant's endpoint stands for. A name
// that is refused has no defaults of its own, and the form that holds it must still be shown.
func (f frame) DefaultsOf(tenant string) (endpoints.Endpoint, error) {
	defaults, err := f.visit.Endpoints.DefaultsOf(f.visit.Ctx, f.visit.By.Reach, tenant)
	if site.Refusal(err) != nil {
		defaults, err = f.visit.Endpoints.InstallationDefaults(), nil
	}
	return defaults, err
}
