package endpoints

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Route is what publishing needs to know of an endpoint.
type Route struct {
	ID         ids.Endpoint
	Tenant     string
	State      State
	EventTypes []string
	Filter     *string

	// These change with no new stamp, so they are as old as the reading.
	DisabledFor      time.Duration // by the database's clock; zero unless it is disabled
	FilterFailures   int           // since the filter last worked
	FilterFailedType string        // of the event on which they began
}

// Routes is some tenants' endpoints, as of one stamp of postrider.routing.
type Routes struct {
	Stamp int64
	ByTenant map[string][]Route
}

// ReadRoutes returns the tenants' endpoints as they are now.
func ReadRoutes(ctx context.Context, from db.Querier, tenants []string) (Routes, error) {
	routes := Routes{ByTenant: make(map[string][]Route, len(tenants))}
	var route Route
	rows, _ := from.Query(ctx, `
		SELECT 0, id, tenant, state, event_types, filter,
			coalesce(now() - disabled_at, '0'), filter_failures, coalesce(filter_failed_type, '')
		FROM postrider.endpoints WHERE tenant = ANY ($1) AND state <> 'deleted'
		UNION ALL
		SELECT revision AS stamp, NULL, '', '', NULL, NULL, '0', 0, '' FROM postrider.routing WHERE only_row`, tenants)
	var stamp int64
	columns := []any{&stamp, &route.ID, &route.Tenant, &route.State, &route.EventTypes, &route.Filter,
		&route.DisabledFor, &route.FilterFailures, &route.FilterFailedType}
	if err := db.Each(rows, columns, func() {
		if route.ID.IsZero() {
			routes.Stamp = stamp
		} else {
			routes.ByTenant[route.Tenant] = append(routes.ByTenant[route.Tenant], route)
		}
	}); err != nil {
		return Routes{}, fmt.Errorf("read the tenants' endpoints: %w", err)
	}
	return routes, nil
}

// Abandoned reports whether the endpoint has been disabled for that long. Zero is never.
func (r Route) Abandoned(after time.Duration) bool { return after > 0 && r.DisabledFor >= after }

// Subscribes reports whether the endpoint wants events of the type.
func (r Route) Subscribes(eventType string) bool {
	return len(r.EventTypes) == 0 || slices.ContainsFunc(r.EventTypes, func(pattern string) bool {
		if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
			return strings.HasPrefix(eventType, prefix)
		}
		return pattern == eventType
	})
}
