package portal

import (
	"net/url"
	"time"

	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type searchPage struct {
	Text, Type, Since, Until string
	Mentions                 []mention
	Groups                   []group
	Endpoints                []endpointRow
	Latest                   []eventRow

	Searched, ByName bool
	Sought           []string
	Unused           []word
	Read             *stretch

	// These links are empty if there is no such page.
	First, More, Further string
	AllTimes, InPayloads string
	MoreEndpoints        string
}

type mention struct {
	ID, Noun, Path string
	Exists         bool
}

type group struct {
	Text    string
	Partial bool
	Events  []eventRow
}

// word links to a search for itself.
type word struct{ Text, Link string }

type stretch struct {
	Events, Erased, Removed int
	Oldest, Newest          time.Time
}

func search(v *site.Visit) error {
	s := pages.ReadSearch(v)
	err := s.Find(v)
	return s.Answer(v, searchView(s), err)
}

func searchView(s pages.Search) site.Page {
	return site.Page{Template: "search", Title: "Search", Query: s.Typed, Data: newSearchPage(s)}
}

func newSearchPage(s pages.Search) searchPage {
	p := searchPage{
		Text: s.Text, Type: s.Type, Since: s.Since, Until: s.Until,
		Mentions:  each(s.Mentions, func(m pages.Mention) mention { return mention{m.ID, m.Noun, m.Path, m.Exists} }),
		Groups:    each(s.Groups, func(g pages.Group) group { return group{g.Text, g.Partial, each(g.Events, newEventRow)} }),
		Endpoints: each(s.Endpoints, newEndpointRow), Latest: each(s.Latest, newEventRow),
		Searched: s.Searched, ByName: s.ByName, Sought: s.Sought(),
		Unused: each(s.Unused, func(text string) word { return word{text, s.With("q", text)} }),
		First:  s.First, More: s.More, Further: s.Further,
		AllTimes: s.With("since", "", "until", ""), InPayloads: s.With("payloads", "1"),
	}
	if s.Read != nil {
		p.Read = &stretch{s.Read.Events, s.Read.Erased, s.Read.Removed, s.Read.Oldest.Time(), s.Read.Newest.Time()}
	}
	if s.MoreEndpoints {
		p.MoreEndpoints = "/endpoints?q=" + url.QueryEscape(s.EndpointText())
	}
	return p
}
