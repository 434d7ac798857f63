package dashboard

import (
	"slices"
	"strings"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type searchPage struct {
	pages.Search
	Refusals []outbox.Refusal
}

// search also looks among the refused events, which only staff see.
func search(v *site.Visit) (err error) {
	var p searchPage
	if p.Search, err = pages.ReadSearch(v); err != nil {
		return err
	}
	if err = p.Find(v); err == nil && p.Text != "" {
		p.Refusals, err = findRefusals(v, p.Search)
	}
	results := site.Page{Template: "search", Title: "Search", Data: p, Query: p.Typed}
	if len(p.Refusals) > 0 {
		return v.ShowForm(results, err)
	}
	return p.Answer(v, results, err)
}

// findRefusals returns the hits of the first spelling that has any. Refusals
// match on part of a text, so a last word counts alone only if it is a number.
func findRefusals(v *site.Visit, s pages.Search) ([]outbox.Refusal, error) {
	if s.IsTenant {
		list, err := v.Refusals.List(v.Ctx, v.By.Reach, outbox.Filter{Tenant: s.Text}, page.First(pages.SearchLimit))
		return list.Data, err
	}
	joined, last := pages.Spellings(s.Text)
	texts := []string{s.Text, joined}
	if strings.Trim(last, "0123456789") == "" {
		texts = append(texts, last)
	}
	for _, text := range slices.Compact(texts) {
		if strings.TrimSpace(text) == "" { // It would match all.
			continue
		}
		list, err := v.Refusals.List(v.Ctx, v.By.Reach, outbox.Filter{Tenant: s.Tenant, Text: text}, page.First(pages.SearchLimit))
		if err != nil || len(list.Data) > 0 {
			return list.Data, err
		}
	}
	return nil, nil
}
