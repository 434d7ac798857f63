package tenants

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/pg/textsearch"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// MaxSearch is the length in bytes of the longest text that a list looks for.
const MaxSearch = input.MaxName

const selectTenants = `
	SELECT id, first_use, name, metadata, contacts, endpoint_defaults, max_backlog, updated_at, app_id, ` + uidSQL + `,
		(SELECT count(*) FROM postrider.endpoints WHERE tenant = tenants.id AND state <> 'deleted')
	FROM postrider.tenants`

func scanFor(reach access.Reach) pgx.RowToFunc[Tenant] {
	return func(row pgx.CollectableRow) (t Tenant, err error) {
		var appID, uid *string
		err = row.Scan(&t.ID, &t.firstUse, &t.Name, &t.Metadata, &t.Contacts, &t.EndpointDefaults, &t.MaxBacklog, &t.UpdatedAt,
			&appID, &uid, &t.Endpoints)
		t.CreatedAt, t.Application = t.firstUse.Time(), applicationOf(t, appID, uid)
		if reach.IsCustomer() {
			t.Private, t.withheld = Private{}, true
		}
		return t, err
	}
}

// Get returns a tenant's record.
func (s *Store) Get(ctx context.Context, reach access.Reach, id string) (Tenant, error) {
	id, err := reach.StoredTenant(id)
	if err != nil {
		return Tenant{}, err
	}
	return find(ctx, s.pools.General, reach, id, "")
}

func find(ctx context.Context, from db.Querier, reach access.Reach, id, lock string) (Tenant, error) {
	found, err := db.Collect(ctx, from, scanFor(reach), selectTenants+` WHERE id = $1 `+lock, id)
	if err != nil {
		return Tenant{}, fmt.Errorf("read tenant: %w", err)
	}
	if len(found) == 0 {
		return Tenant{}, problem.New(http.StatusNotFound, "not_found", "there is no tenant %q", id)
	}
	return found[0], nil
}

// Filter narrows a list. A zero field matches everything.
type Filter struct {
	Text string // in the id, the name, or what Svix's API has stored as its id and uid, in any case
	// OnlyNames leaves ids out of the search for Text. A uid that is not the id counts as a name.
	OnlyNames bool
	Span      page.Span
}

// List returns the tenants in reach, newest first.
func (s *Store) List(ctx context.Context, reach access.Reach, f Filter, request page.Request) (page.Of[Tenant], error) {
	query := page.Query[Tenant]{Select: selectTenants, Key: "first_use", Scan: scanFor(reach), ID: func(t Tenant) [16]byte { return t.firstUse }}
	text, err := input.Line("q", strings.TrimSpace(f.Text), MaxSearch)
	if err == nil {
		err = reach.Narrow(&query.Where, "id", "")
	}
	if err != nil {
		return page.Of[Tenant]{}, err
	}
	searched := `concat_ws(E'\n', id, name, uid, app_id)`
	if reach.IsCustomer() { // or searches could spell the name out
		searched = "id"
	} else if f.OnlyNames {
		searched = `concat_ws(E'\n', name, nullif(uid, id))`
	}
	query.Where.AndIf(text != "", searched+" ~ ?", textsearch.InText(text))
	f.Span.Narrow(&query.Where, "first_use")
	return query.Read(ctx, s.pools.General, request)
}

// Names returns the name of each of the tenants that has one. A customer's reach gets none.
func (s *Store) Names(ctx context.Context, reach access.Reach, tenants ...string) (map[string]string, error) {
	names := map[string]string{}
	if reach.IsCustomer() {
		return names, nil
	}
	var id, name string
	rows, _ := s.pools.General.Query(ctx, `SELECT id, name FROM postrider.tenants WHERE id = ANY ($1) AND id = coalesce($2, id) AND name <> ''`, tenants, reach)
	if err := db.Each(rows, []any{&id, &name}, func() { names[id] = name }); err != nil {
		return nil, fmt.Errorf("read tenants' names: %w", err)
	}
	return names, nil
}
