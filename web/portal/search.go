package portal

import (
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type searchPage struct {
	Text, Since, Until string
	Events             []eventRow
	Endpoints          []endpointRow
	Mention            mention
	IsTenant, More     bool
}

type mention struct {
	ID, Noun, Path string
	Exists         bool
}

func search(v *site.Visit) error {
	s, err := pages.ReadSearch(v)
	if err != nil {
		return err
	}
	err = s.Find(v)
	return s.Answer(v, searchView(s), err)
}

func searchView(s pages.Search) site.Page {
	return site.Page{Template: "search", Title: "Search", Query: s.Typed, Data: searchPage{
		Text: s.Text, Since: s.Since, Until: s.Until,
		Events: each(s.Events, newEventRow), Endpoints: each(s.Endpoints, newEndpointRow),
		Mention:  mention{ID: s.Mention.ID, Noun: s.Mention.Noun, Path: s.Mention.Path, Exists: s.Mention.Exists},
		IsTenant: s.IsTenant, More: s.More,
	}}
}
