package dashboard

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// newEndpoint shows the form with the defaults of the tenant that the address names. Without a tenant
// the limits are left empty, as values would be sent back and win over those of whichever tenant is typed.
func newEndpoint(v *site.Visit) error {
	tenant := v.Field("tenant")
	defaults, err := v.Endpoints.DefaultsOf(v.Ctx, v.By.Reach, tenant)
	if err != nil {
		return err
	}
	return pages.EndpointEditor{Stored: func(endpoints.Endpoint) pages.EndpointForm {
		form := storedEndpointForm(defaults).(*endpointForm)
		if tenant == "" {
			form.Timeout, form.MaxConcurrency, form.RateLimit = "", "", ""
		}
		return form
	}}.New(v)
}
