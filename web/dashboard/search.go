package dashboard

import (
	"example.com/postrider/delivery/outbox"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// shownTenants is the most tenants that a search lists.
const shownTenants = 5

type searchPage struct {
	pages.Search
	Refusals     []outbox.Refusal
	MoreRefusals bool
	Tenants      page.Of[tenants.Tenant] // whose names hold the text
	ByTenantName bool                    // names were looked at
}

// search also looks among the refused events and tenants' names, which only staff see.
func search(v *site.Visit) error {
	p := searchPage{Search: pages.ReadSearch(v)}
	err := p.Find(v)
	if err == nil && p.IsFirst() && (p.IsTenant() || len(p.Terms) > 0) {
		var list page.Of[outbox.Refusal]
		list, err = v.Refusals.List(v.Ctx, v.By.Reach, outbox.Filter{Tenant: p.Tenant, Words: p.Sought()}, page.First(pages.SearchLimit))
		p.Refusals, p.MoreRefusals = list.Data, list.NextCursor != nil
	}
	_, noName := input.Name("q", p.Typed) // No name could hold a whole ticket.
	if p.ByTenantName = err == nil && noName == nil && p.Typed != "" && p.IsFirst() && v.Field("tenant") == ""; p.ByTenantName {
		p.Tenants, err = v.Tenants.List(v.Ctx, v.By.Reach, tenants.Filter{Text: p.Typed, OnlyNames: true}, page.First(shownTenants))
	}
	results := site.Page{Template: "search", Title: "Search", Data: p, Query: p.Typed}
	if len(p.Refusals)+len(p.Tenants.Data) > 0 {
		return v.ShowForm(results, err)
	}
	return p.Answer(v, results, err)
}
