package endpoints

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/ids"
)

// Route is what publishing needs to know of an endpoint.
type Route struct {
	ID         ids.Endpoint
	State      State
	EventTypes []string
	Filter     *string
}

// Routes is some tenants' endpoints, as of one revision of postrider.routing.
type Routes struct {
	Revision int64
	ByTenant map[string][]Route
}

// ReadRoutes returns the tenants' endpoints as they are now.
func ReadRoutes(ctx context.Context, from db.Querier, tenants []string) (Routes, error) {
	routes := Routes{ByTenant: make(map[string][]Route, len(tenants))}
	var tenant string
	var route Route
	rows, _ := from.Query(ctx, `
		SELECT 0, id, tenant, state, event_types, filter FROM postrider.endpoints WHERE tenant = ANY ($1) AND state <> 'deleted'
		UNION ALL
		SELECT revision, NULL, '', '', NULL, NULL FROM postrider.routing WHERE only_row`, tenants)
	var revision int64
	if err := db.Each(rows, []any{&revision, &route.ID, &tenant, &route.State, &route.EventTypes, &route.Filter}, func() {
		if route.ID.IsZero() {
			routes.Revision = revision
		} else {
			routes.ByTenant[tenant] = append(routes.ByTenant[tenant], route)
		}
	}); err != nil {
		return Routes{}, fmt.Errorf("read the tenants' endpoints: %w", err)
	}
	return routes, nil
}

// Subscribes reports whether the endpoint wants events of the type.
func (r Route) Subscribes(eventType string) bool {
	return len(r.EventTypes) == 0 || slices.ContainsFunc(r.EventTypes, func(pattern string) bool {
		if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
			return strings.HasPrefix(eventType, prefix)
		}
		return pattern == eventType
	})
}
