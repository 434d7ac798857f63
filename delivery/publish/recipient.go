package publish

import (
	"context"
	"slices"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// recipient finds the one endpoint that a copy or a test is for. Those skip its event types and filter, but no restriction.
func (p *Publisher) recipient(ctx context.Context, from db.Querier, tenant, eventType string, id ids.Endpoint) (endpoints.Route, error) {
	routes, err := p.reader.Read(ctx, from, []string{tenant})
	if err != nil {
		return endpoints.Route{}, err
	}
	at := slices.IndexFunc(routes.ByTenant[tenant], func(route endpoints.Route) bool { return route.ID == id })
	if at < 0 {
		return endpoints.Route{}, problem.Invalid("endpoint", "%s is not an endpoint of the event's tenant", id)
	}
	route := routes.ByTenant[tenant][at]
	if route.LacksGrant(eventType) {
		return route, problem.Conflict("type_restricted", "the type %q is restricted, and this endpoint has not been granted it", eventType)
	}
	return route, nil
}
