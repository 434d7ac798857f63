package pages

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// SearchLimit is the most hits of one kind that a search shows.
const SearchLimit = 25

// payloadSpan is how far back payloads are searched when no start is given.
const payloadSpan = 7 * duration.Day

// Search is whatever a ticket quotes, and what was found for it.
type Search struct {
	Typed                      string // as it stands in the search box
	Text, Tenant, Since, Until string
	Events                     []EventRow
	Endpoints                  []endpoints.Endpoint
	Mention                    Mention
	IsTenant                   bool // the text names a tenant
	InPayloads                 bool // payloads were searched too
	More                       bool // there are more events than are shown
}

// ReadSearch reads the query, and looks up the id in it if there is one.
func ReadSearch(v *site.Visit) (s Search, err error) {
	s = Search{Typed: v.Field("q"), Tenant: v.Field("tenant"), Since: v.Field("since"), Until: v.Field("until")}
	s.Text = strings.Trim(s.Typed, "\"'`“”‘’<>")
	s.Mention, err = lookUp(v, s.Text)
	return s, err
}

// Answer goes straight to the one clear answer if there is one, and else shows
// the results. It takes the error that Find returned.
func (s *Search) Answer(v *site.Visit, results site.Page, err error) error {
	// A pasted log can be refused as too long to search for, and still hold an id.
	if path := s.onlyAnswer(); path != "" && v.Field("tenant") == "" && (err == nil || site.Refusal(err) != nil) {
		return v.SeeOther(path)
	}
	return v.ShowForm(results, err)
}

// onlyAnswer returns the page of the one thing that the text can mean, or "".
func (s *Search) onlyAnswer() string {
	oneEvent := len(s.Events) == 1 && len(s.Endpoints) == 0
	switch {
	case s.IsTenant:
		return ""
	case s.Mention.Exists && len(s.Events)+len(s.Endpoints) == 0:
		return s.Mention.Path
	case s.InPayloads:
		return ""
	case oneEvent && (!s.Mention.Exists || s.namesOnly(s.Events[0].Event)):
		return "/events/" + s.Events[0].ID.String()
	case len(s.Endpoints) == 1 && len(s.Events) == 0 && strings.Contains(s.Text, "/"):
		return "/endpoints/" + s.Endpoints[0].ID.String()
	default:
		return ""
	}
}

// namesOnly reports whether the text is the event's key or tag, and merely contains an id.
func (s *Search) namesOnly(event history.Event) bool {
	return !strings.EqualFold(s.Text, s.Mention.ID) && (event.IdempotencyKey == s.Text || slices.Contains(event.Tags, s.Text))
}

// Find looks for events and endpoints.
func (s *Search) Find(v *site.Visit) (err error) {
	if s.Text, err = input.Line("the search", s.Text, 4096); err != nil || s.Text == "" {
		return err
	}
	reach := v.By.Reach
	if s.Tenant == "" {
		if s.IsTenant, err = v.History.KnowsTenant(v.Ctx, reach, s.Text); err != nil {
			return err
		}
	}
	// "acme 1042" looks for 1042 in what acme was sent.
	if first, rest, _ := strings.Cut(s.Text, " "); s.Tenant == "" && rest != "" && !s.IsTenant {
		if known, err := v.History.KnowsTenant(v.Ctx, reach, first); err != nil {
			return err
		} else if known {
			s.Tenant, s.Text = first, strings.TrimSpace(rest)
		}
	}
	if reach, err = reach.Within(s.Tenant); err != nil {
		return err
	}
	s.Tenant, _ = reach.Bound()

	filter := endpoints.Filter{Tenant: s.Tenant, Text: s.Text}
	if s.IsTenant {
		filter = endpoints.Filter{Tenant: s.Text}
	}
	found, err := v.Endpoints.List(v.Ctx, v.By.Reach, filter, page.First(SearchLimit))
	if err != nil {
		return err
	}
	events, err := s.findEvents(v, reach)
	if err != nil {
		return err
	}
	s.Endpoints, s.More = found.Data, len(events) > SearchLimit
	s.Events, err = eventRows(v, events[:min(len(events), SearchLimit)])
	return err
}

// Spellings is for a ticket that says "Order 1042" or "#1042" where the tag is order-1042, or 1042.
func Spellings(text string) (joined, last string) {
	joined = strings.ToLower(strings.NewReplacer(" #", "-", " ", "-").Replace(strings.TrimRight(text, ".,")))
	return joined, strings.Trim(text[strings.LastIndexByte(text, ' ')+1:], "#.,")
}

func (s *Search) findEvents(v *site.Visit, reach access.Reach) ([]history.Event, error) {
	joined, last := Spellings(s.Text)
	names := []string{s.Text, strings.ReplaceAll(s.Text, " ", "-"), joined, last}
	if strings.Trim(s.Text, "#0123456789") == "" {
		names = append(names, "order-"+last)
	}
	events, err := v.History.Named(v.Ctx, reach, names, SearchLimit+1)
	if err != nil || s.Tenant == "" && !s.IsTenant {
		return events, err
	}

	filter := history.EventFilter{Tenant: s.Text}
	if !s.IsTenant {
		s.InPayloads, s.Since = true, cmp.Or(s.Since, display.FormTime(time.Now().Add(-payloadSpan)))
		filter = history.EventFilter{Tenant: s.Tenant, Text: s.Text}
	}
	if filter.Span, err = page.ParseSpan(s.Since, s.Until); err != nil {
		return nil, err
	}
	more, err := v.History.Events(v.Ctx, v.By.Reach, filter, page.First(SearchLimit+1))
	for _, event := range more.Data {
		if !slices.ContainsFunc(events, func(named history.Event) bool { return named.ID == event.ID }) {
			events = append(events, event)
		}
	}
	return events, err
}
