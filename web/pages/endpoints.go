package pages

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/web/site"
)

// EndpointList is one page of endpoints, and the filter that chose them.
type EndpointList struct {
	Filter    endpoints.Filter
	Endpoints []endpoints.Endpoint
	Pager     site.Pager
}

// ListEndpoints is the page of the endpoints that the query asks for.
func ListEndpoints(view View[EndpointList]) site.Handler {
	return func(v *site.Visit) error {
		request, err := v.PageRequest()
		if err != nil {
			return err
		}
		filter := endpoints.Filter{Tenant: v.Field("tenant"), State: v.Field("state"), Text: v.Field("q")}
		found, err := v.Endpoints.List(v.Ctx, v.By.Reach, filter, request)
		return v.ShowForm(view(EndpointList{filter, found.Data, v.Pager(found.NextCursor)}), err)
	}
}
