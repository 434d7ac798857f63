package dashboard

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
)

// namedTenant is what the parts "tenant" and "tenant-cell" show.
type namedTenant struct{ ID, Name string }

type namedEndpoint struct {
	endpoints.Endpoint
	Owner namedTenant
}

// Named gives a template a tenant with its name.
func (f frame) Named(tenant string) namedTenant {
	return namedTenant{tenant, f.namesOf(tenant)[tenant]}
}

// WithOwners gives a template the endpoints with their tenants' names.
func (f frame) WithOwners(list []endpoints.Endpoint) []namedEndpoint {
	names := f.namesOf(db.Column(list, func(e endpoints.Endpoint) string { return e.Tenant })...)
	return db.Column(list, func(e endpoints.Endpoint) namedEndpoint {
		return namedEndpoint{e, namedTenant{e.Tenant, names[e.Tenant]}}
	})
}

// namesOf returns none if they cannot be read, as a page is of use with the ids alone.
func (f frame) namesOf(tenants ...string) map[string]string {
	names, _ := f.visit.Tenants.Names(f.visit.Ctx, f.visit.By.Reach, tenants...)
	return names
}
