package dashboard

import (
	"cmp"
	"net/url"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/web/site"
)

// shownEndpoints is the most endpoints that a tenant's page lists.
const shownEndpoints = 25

func tenantRoutes() []site.Route {
	viewer, admin := signedIn(users.Viewer), signedIn(users.Admin)
	return []site.Route{
		site.Get("/tenants", viewer, listTenants),
		site.Get("/tenants/:id", viewer, showTenant),
		site.Get("/tenants/:id/edit", admin, editTenant),
		site.Post("/tenants/:id/edit", admin, saveTenant),
	}
}

// tenantPath is the address of a tenant's page.
func tenantPath(id string) string {
	if id == "." || id == ".." { // A browser would take these for steps. The space is trimmed again.
		id += " "
	}
	return "/tenants/" + url.PathEscape(id)
}

func findTenant(v *site.Visit) (tenants.Tenant, error) {
	id, _ := url.PathUnescape(v.Param("id")) // net/http has checked the escapes
	return v.Tenants.Get(v.Ctx, v.By.Reach, id)
}

type tenantList struct {
	Text    string
	Tenants []tenants.Tenant
	Pager   site.Pager
}

func listTenants(v *site.Visit) error {
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	text := v.Field("q")
	found, err := v.Tenants.List(v.Ctx, v.By.Reach, tenants.Filter{Text: text}, request)
	return v.ShowForm(site.Page{Template: "tenants", Title: "Tenants", Data: tenantList{text, found.Data, v.Pager(found.NextCursor)}}, err)
}

type tenantPage struct {
	tenants.Tenant
	Backlog  history.Backlog
	Limit    int64 // its own, or the installation's
	Latest   page.Of[endpoints.Endpoint]
	Defaults endpoints.Endpoint // its own over the installation's
	HasOwn   bool               // defaults
	IsSystem bool
	Mails    bool
}

func showTenant(v *site.Visit) error {
	tenant, err := findTenant(v)
	if err != nil {
		return err
	}
	p := tenantPage{
		Tenant: tenant, Limit: *cmp.Or(tenant.MaxBacklog, new(v.Tenants.DefaultMaxBacklog())),
		HasOwn: len(tenant.EndpointDefaults.Values()) > 0, IsSystem: tenant.ID == access.SystemTenant, Mails: v.Mail.Enabled(),
	}
	reach, err := v.By.Reach.Within(tenant.ID)
	if err != nil {
		return err
	}
	if p.Backlog, err = v.History.Backlog(v.Ctx, reach); err != nil {
		return err
	}
	if p.Latest, err = v.Endpoints.List(v.Ctx, reach, endpoints.Filter{}, page.First(shownEndpoints)); err != nil {
		return err
	}
	if p.Defaults, err = v.Endpoints.DefaultsOf(v.Ctx, reach, tenant.ID); err != nil {
		return err
	}
	return v.Show(site.Page{Template: "tenant", Title: cmp.Or(tenant.Name, tenant.ID), Data: p})
}
