package endpoints

import (
	"context"
	"fmt"
	"net/http"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Named returns the tenant's endpoint that has the text as its id, its imported id or its name. Its health is left out.
func (s *Store) Named(ctx context.Context, reach access.Reach, tenant, text string) (Endpoint, error) {
	t, err := s.findNamed(ctx, s.pools.General, reach, tenant, text, "")
	return t.shownTo(reach), err
}

func (s *Store) findNamed(ctx context.Context, from db.Querier, reach access.Reach, tenant, text, lock string) (Target, error) {
	missing := problem.New(http.StatusNotFound, "not_found", "this application has no endpoint %q", input.Excerpt(text))
	if _, err := input.Name("name", text); err != nil {
		return Target{}, missing
	}
	var id ids.Endpoint
	_ = id.UnmarshalText([]byte(text)) // Any other text leaves it zero, which matches nothing.
	found, err := db.Collect(ctx, from, s.scan, selectTargets+`
		WHERE tenant = $1 AND tenant = coalesce($2, tenant) AND state <> 'deleted' AND (id = $3 OR imported_id = $4 OR name = $4)
		ORDER BY name IS NOT DISTINCT FROM $4 LIMIT 1 `+lock, tenant, reach, id, text)
	if err != nil {
		return Target{}, fmt.Errorf("find endpoint: %w", err)
	}
	if len(found) == 0 {
		return Target{}, missing
	}
	return found[0], nil
}

// Walk returns a stretch of a tenant's endpoints, without their health.
func (s *Store) Walk(ctx context.Context, reach access.Reach, tenant string, walk page.Walk) ([]Endpoint, error) {
	query := page.Query[Endpoint]{Select: selectTargets, Key: "id", Scan: s.scanFor(reach)}
	query.Where.And("state <> 'deleted'")
	if err := reach.Narrow(&query.Where, "tenant", tenant); err != nil {
		return nil, err
	}
	return query.Walk(ctx, s.pools.General, walk)
}

// ImportedIDs returns the id that each of the endpoints had at Svix, for those that had one. Deleted ones count.
func (s *Store) ImportedIDs(ctx context.Context, reach access.Reach, wanted []ids.Endpoint) (map[ids.Endpoint]string, error) {
	imported := map[ids.Endpoint]string{}
	var id ids.Endpoint
	var text string
	rows, _ := s.pools.General.Query(ctx, `
		SELECT id, imported_id FROM postrider.endpoints WHERE id = ANY ($1) AND tenant = coalesce($2, tenant) AND imported_id IS NOT NULL`, wanted, reach)
	if err := db.Each(rows, []any{&id, &text}, func() { imported[id] = text }); err != nil {
		return nil, fmt.Errorf("read endpoints' imported ids: %w", err)
	}
	return imported, nil
}
