package endpoints

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Route is what publishing needs to know of an endpoint.
type Route struct {
	ID         ids.Endpoint
	Tenant     string
	State      State
	eventTypes subscription
	restricted map[string]bool // every restricted type; routes share it
	channels   []string
	Filter     *string

	// These change with no new stamp, so they are as old as the reading.
	DisabledFor      time.Duration // by the database's clock; zero unless it is disabled
	FilterFailures   int           // since the filter last worked
	FilterFailedType string        // of the event on which they began
}

// Routes is some tenants' endpoints, as of one stamp of postrider.routing.
type Routes struct {
	Stamp    int64
	ByTenant map[string][]Route
}

// RouteReader reads routes. The zero value is ready.
type RouteReader struct {
	long         longLists
	restrictions restrictionMemory
}

// Read returns the tenants' endpoints as they are now. A long list of event types,
// or the restrictions, may be newer than the stamp, which is then out of date already.
func (r *RouteReader) Read(ctx context.Context, from db.Querier, tenants []string) (Routes, error) {
	routes := Routes{ByTenant: make(map[string][]Route, len(tenants))}
	// A long list comes as NULL. Telling it by how it is stored does not unpack it.
	const isShort = `pg_column_compression(event_types) IS NULL AND pg_column_size(event_types) <= 1024`
	rows, _ := from.Query(ctx, `
		SELECT 0, id, tenant, state,
			CASE WHEN `+isShort+` THEN event_types END, CASE WHEN `+isShort+` THEN nullif(customer_types, '{}') END, nullif(channels, '{}'),
			subscribed_at, filter, coalesce(now() - disabled_at, '0'), filter_failures, coalesce(filter_failed_type, '')
		FROM postrider.endpoints WHERE tenant = ANY ($1) AND state <> 'deleted'
		UNION ALL
		SELECT revision AS stamp, NULL, '', '', NULL, NULL, NULL, restrictions_at, NULL, '0', 0, '' FROM postrider.routing WHERE only_row`, tenants)
	var (
		stamp               int64
		route               Route
		patterns, customers []string
		changedAt           time.Time // of an endpoint's subscription, or of the restrictions
		restrictionsAt      time.Time
		restricted          map[string]bool
		unread              []ids.Endpoint
	)
	columns := []any{&stamp, &route.ID, &route.Tenant, &route.State, &patterns, &customers, &route.channels, &changedAt, &route.Filter,
		&route.DisabledFor, &route.FilterFailures, &route.FilterFailedType}
	err := db.Each(rows, columns, func() {
		if route.ID.IsZero() {
			routes.Stamp, restrictionsAt = stamp, changedAt
			return
		}
		if patterns != nil {
			route.eventTypes = subscriptionTo(patterns, customers)
		} else if kept, found := r.long.find(route.ID, changedAt); found {
			route.eventTypes = kept
		} else {
			unread = append(unread, route.ID)
		}
		routes.ByTenant[route.Tenant] = append(routes.ByTenant[route.Tenant], route)
	})
	if err == nil && unread != nil {
		err = r.addLongLists(ctx, from, routes, unread)
	}
	if err == nil {
		restricted, err = r.restrictions.asOf(ctx, from, restrictionsAt)
	}
	if err != nil {
		return Routes{}, fmt.Errorf("read the tenants' endpoints: %w", err)
	}
	for _, own := range routes.ByTenant {
		for i := range own {
			own[i].restricted = restricted
		}
	}
	return routes, nil
}

func (r *RouteReader) addLongLists(ctx context.Context, from db.Querier, routes Routes, unread []ids.Endpoint) error {
	lists, err := r.long.read(ctx, from, unread)
	for _, own := range routes.ByTenant {
		for i := range own {
			if list, found := lists[own[i].ID]; found {
				own[i].eventTypes = list
			}
		}
	}
	return err
}

// Abandoned reports whether the endpoint has been disabled for that long. Zero is never.
func (r Route) Abandoned(after time.Duration) bool { return after > 0 && r.DisabledFor >= after }

// Subscribes reports whether the endpoint wants events of the type.
func (r Route) Subscribes(eventType string) bool { return r.eventTypes.has(eventType) }

// LacksGrant reports whether the type is restricted, and not for this endpoint.
func (r Route) LacksGrant(eventType string) bool {
	return r.restricted[eventType] && !r.eventTypes.isGranted(eventType)
}

// Hears reports whether the endpoint has no channels, or one of these.
func (r Route) Hears(channels []string) bool {
	return len(r.channels) == 0 || slices.ContainsFunc(channels, func(name string) bool { return slices.Contains(r.channels, name) })
}

// Bytes is about how much memory the route holds.
func (r Route) Bytes() int {
	bytes := 256 + r.eventTypes.bytes
	for _, name := range r.channels {
		bytes += len(name)
	}
	if r.Filter != nil {
		bytes += len(*r.Filter)
	}
	return bytes
}
