package dashboard

import (
	"example.com/postrider/delivery/outbox"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type searchPage struct {
	pages.Search
	Refusals     []outbox.Refusal
	MoreRefusals bool
}

// search also looks among the refused events, which only staff see.
func search(v *site.Visit) error {
	p := searchPage{Search: pages.ReadSearch(v)}
	err := p.Find(v)
	if err == nil && p.IsFirst() && (p.IsTenant() || len(p.Terms) > 0) {
		var list page.Of[outbox.Refusal]
		list, err = v.Refusals.List(v.Ctx, v.By.Reach, outbox.Filter{Tenant: p.Tenant, Words: p.Sought()}, page.First(pages.SearchLimit))
		p.Refusals, p.MoreRefusals = list.Data, list.NextCursor != nil
	}
	results := site.Page{Template: "search", Title: "Search", Data: p, Query: p.Typed}
	if len(p.Refusals) > 0 {
		return v.ShowForm(results, err)
	}
	return p.Answer(v, results, err)
}
