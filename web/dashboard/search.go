package dashboard

import (
	"strings"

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
	if err == nil && p.IsFirst() && v.Field("tenant") == "" {
		p.Tenants, err = tenantsCalled(v, p.Typed)
	}
	results := site.Page{Template: "search", Title: "Search", Data: p, Query: p.Typed}
	if len(p.Refusals)+len(p.Tenants.Data) > 0 {
		return v.ShowForm(results, err)
	}
	return p.Answer(v, results, err)
}

// tenantsCalled finds nothing for a text that no name could hold, such as a whole ticket.
func tenantsCalled(v *site.Visit, typed string) (page.Of[tenants.Tenant], error) {
	if text, err := input.Name("q", strings.TrimSpace(typed)); err == nil && text != "" {
		return v.Tenants.List(v.Ctx, v.By.Reach, tenants.Filter{Text: text, OnlyNames: true}, page.First(shownTenants))
	}
	return page.Of[tenants.Tenant]{}, nil
}
