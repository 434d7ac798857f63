package endpoints

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/input"
	"example.com/postrider/internal/problem"
)

const maxEventTypes = 500

// Route is what publishing needs to know of an endpoint.
type Route struct {
	ID         ids.Endpoint
	Tenant     string
	State      State
	EventTypes []string
	Filter     *string
}

// Routes returns the tenants' endpoints, by tenant.
func Routes(ctx context.Context, from db.Querier, tenants []string) (map[string][]Route, error) {
	routes, err := db.Collect(ctx, from, pgx.RowToStructByPos[Route],
		`SELECT id, tenant, state, event_types, filter FROM postrider.endpoints WHERE tenant = ANY ($1) AND state <> 'deleted'`, tenants)
	if err != nil {
		return nil, fmt.Errorf("read the tenants' endpoints: %w", err)
	}
	byTenant := make(map[string][]Route, len(tenants))
	for _, route := range routes {
		byTenant[route.Tenant] = append(byTenant[route.Tenant], route)
	}
	return byTenant, nil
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

func checkEventTypes(patterns []string) ([]string, error) {
	if len(patterns) > maxEventTypes {
		return nil, problem.Invalid("event_types", "has %d entries, and the limit is %d: use prefixes such as invoice.*", len(patterns), maxEventTypes)
	}
	checked := []string{}
	for i, pattern := range patterns {
		field := fmt.Sprintf("event_types[%d]", i)
		pattern, err := input.Name(field, pattern)
		if err != nil {
			return nil, err
		}
		if pattern == "" || pattern != "*" && strings.Contains(strings.TrimSuffix(pattern, ".*"), "*") {
			return nil, problem.Invalid(field, "is %q, and must be a name such as invoice.paid or a prefix such as invoice.*", pattern)
		}
		if !slices.Contains(checked, pattern) {
			checked = append(checked, pattern)
		}
	}
	return checked, nil
}
