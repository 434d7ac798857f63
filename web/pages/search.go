package pages

import (
	"cmp"
	"net/url"
	"slices"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/web/query"
	"example.com/postrider/web/site"
)

// SearchLimit is the most hits of one kind that a page of a search shows.
const SearchLimit = 25

// Search is whatever a ticket quotes, what was found for it, and what was looked at.
type Search struct {
	Typed              string // as it stands in the search box
	Type, Since, Until string
	query.Query        // without the tenant's name
	Scope

	Mentions      []Mention
	Groups        []Group
	Endpoints     []endpoints.Endpoint
	MoreEndpoints bool
	Latest        []EventRow // of a tenant that is all that was asked for

	// Searched is false until events have been looked for, so that a page that was refused claims nothing.
	Searched bool
	ByName   bool             // keys, tags and correlation ids of any age were looked for
	Read     *history.Stretch // nil if no payload was read
	// These links are empty if there is no such page.
	First, More, Further string

	address url.URL
}

// Group is the events that were found for one reason.
type Group struct {
	query.Term // its Text is empty for those that have the text as a key, tag or correlation id
	Events     []EventRow
}

// ReadSearch reads the form.
func ReadSearch(v *site.Visit) Search {
	return Search{
		Typed: v.Field("q"), Query: query.Read(v.Field("q")), Scope: Scope{Tenant: v.Field("tenant")},
		Type: v.Field("type"), Since: v.Field("since"), Until: v.Field("until"), address: *v.Request().URL,
	}
}

// IsTenant reports whether a tenant is all that was asked for.
func (s Search) IsTenant() bool { return s.Text == "" && s.Tenant != "" }

// IsFirst reports whether this is the first page of the results.
func (s Search) IsFirst() bool { return s.First == "" }

// Sought returns the texts that were looked for inside events.
func (s Search) Sought() (texts []string) {
	for _, term := range s.Terms {
		if !slices.Contains(texts, term.Text) {
			texts = append(texts, term.Text)
		}
	}
	return texts
}

// EndpointText is what endpoints were searched for.
func (s Search) EndpointText() string { return cmp.Or(s.URL, s.Text) }

// With returns the address of the first page of this search, with some fields
// changed: name, value, name, value. An empty value takes the field out.
func (s Search) With(changes ...string) string {
	fields := s.address.Query()
	fields.Del("cursor")
	for change := range slices.Chunk(changes, 2) {
		if fields.Set(change[0], change[1]); change[1] == "" {
			fields.Del(change[0])
		}
	}
	return s.address.Path + "?" + fields.Encode()
}

// Find works out whose events are meant, and looks for events and endpoints.
func (s *Search) Find(v *site.Visit) (err error) {
	if err = s.resolve(v, s.Tenant); err != nil {
		return err
	}
	if v.Field("tenant") == "" && v.Field("everywhere") == "" {
		if err = s.takeTenantFromText(v); err != nil {
			return err
		}
	}
	switch {
	case s.IsTenant():
		err = s.findLatest(v)
	case s.Text != "":
		err = s.findEvents(v)
	default:
		return nil
	}
	if err != nil || !s.IsFirst() || len(s.EndpointText()) > endpoints.MaxSearch {
		return err
	}
	found, err := v.Endpoints.List(v.Ctx, v.By.Reach, endpoints.Filter{Tenant: s.Tenant, Text: s.EndpointText()}, page.First(SearchLimit))
	s.Endpoints, s.MoreEndpoints = found.Data, found.NextCursor != nil
	return err
}

func (s *Search) findLatest(v *site.Visit) error {
	span, err := page.ParseSpan(s.Since, s.Until)
	if err != nil {
		return err
	}
	events, err := v.History.Events(v.Ctx, v.By.Reach, history.EventFilter{Tenant: s.Tenant, Type: s.Type, Span: span}, page.First(SearchLimit))
	if err == nil {
		s.Latest, err = EventRows(v, events.Data)
	}
	return err
}

func (s *Search) findEvents(v *site.Visit) (err error) {
	search := history.Search{Tenant: s.Tenant, Type: s.Type, Names: s.Names}
	if search.Span, err = page.ParseSpan(s.Since, s.Until); err != nil {
		return err
	}
	for _, term := range s.Terms {
		search.Terms = append(search.Terms, history.Term(term))
	}
	cursor := v.Field("cursor")
	if cursor != "" {
		s.First = s.With()
	} else if s.Mentions, err = lookUp(v, s.IDs); err != nil {
		return err
	}
	if s.OnlyIDs && s.mentioned() != nil && v.Field("payloads") == "" {
		search.Terms = nil // An id that leads somewhere is not worth reading payloads for, unless that is asked.
	}
	found, err := v.History.Find(v.Ctx, v.By.Reach, search, cursor, SearchLimit)
	if err != nil {
		return err
	}
	s.Searched, s.ByName, s.Read = true, found.ByName, found.Read
	if found.More != "" {
		s.More = s.With("cursor", found.More)
	}
	if found.Further != "" {
		s.Further = s.With("cursor", found.Further)
	}
	return s.group(v, found.Hits)
}

func (s *Search) group(v *site.Visit, hits []history.Hit) error {
	events := make([]history.Event, len(hits))
	for i, hit := range hits {
		events[i] = hit.Event
	}
	rows, err := EventRows(v, events)
	reasons := append([]query.Term{{}}, s.Terms...)
	for i, row := range rows {
		if i == 0 || hits[i].Rank != hits[i-1].Rank {
			s.Groups = append(s.Groups, Group{Term: reasons[hits[i].Rank]})
		}
		last := &s.Groups[len(s.Groups)-1]
		last.Events = append(last.Events, row)
	}
	return err
}
