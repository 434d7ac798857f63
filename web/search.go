package web

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
)

const (
	searchLimit = 25
	textSpan    = 7 * duration.Day // searched when no span is given
)

type searchPage struct {
	Text, Tenant, Since, Until string
	Events                     []eventRow
	Endpoints                  []endpoints.Endpoint
	Refusals                   []outbox.Refusal
	Mention                    mention
	IsTenant                   bool // the text names a tenant
	InPayloads                 bool // payloads were searched too
	More                       bool
}

// search takes whatever a ticket quotes. With one clear answer it goes straight there.
func (s *site) search(v *visit) (err error) {
	p := searchPage{Text: strings.Trim(v.field("q"), "\"'`“”‘’<>"), Tenant: v.field("tenant"), Since: v.field("since"), Until: v.field("until")}
	if p.Mention, err = s.lookUp(v, p.Text); err != nil {
		return err
	}
	err = s.find(v, &p)
	// A pasted log can be too long to search for, and still hold an id.
	if path := p.onlyAnswer(); path != "" && v.field("tenant") == "" && (err == nil || refusal(err) != nil) {
		return s.redirect(v, path, "")
	}
	return s.renderRefusal(v, "search", "Search", p, err)
}

// onlyAnswer returns the page of the one thing that the text can mean, or "".
func (p searchPage) onlyAnswer() string {
	oneEvent := len(p.Events) == 1 && len(p.Endpoints) == 0
	switch {
	case p.IsTenant || len(p.Refusals) > 0:
		return ""
	case p.Mention.Exists && len(p.Events)+len(p.Endpoints) == 0:
		return p.Mention.Path
	case p.InPayloads:
		return ""
	case oneEvent && (!p.Mention.Exists || p.namesOnly(p.Events[0].Event)):
		return "/events/" + p.Events[0].ID.String()
	case len(p.Endpoints) == 1 && len(p.Events) == 0 && strings.Contains(p.Text, "/"):
		return "/endpoints/" + p.Endpoints[0].ID.String()
	default:
		return ""
	}
}

// namesOnly reports whether the text is the event's key or tag, and merely contains an id.
func (p searchPage) namesOnly(event history.Event) bool {
	return !strings.EqualFold(p.Text, p.Mention.ID) && (event.IdempotencyKey == p.Text || slices.Contains(event.Tags, p.Text))
}

func (s *site) find(v *visit, p *searchPage) (err error) {
	if p.Text, err = input.Line("the search", p.Text, 4096); err != nil || p.Text == "" {
		return err
	}
	reach := v.by.Reach
	if p.Tenant == "" {
		if p.IsTenant, err = s.History.KnowsTenant(v.ctx, reach, p.Text); err != nil {
			return err
		}
	}
	// "acme 1042" looks for 1042 in what acme was sent.
	if first, rest, _ := strings.Cut(p.Text, " "); p.Tenant == "" && rest != "" && !p.IsTenant {
		if known, err := s.History.KnowsTenant(v.ctx, reach, first); err != nil {
			return err
		} else if known {
			p.Tenant, p.Text = first, strings.TrimSpace(rest)
		}
	}
	if reach, err = reach.Within(p.Tenant); err != nil {
		return err
	}
	p.Tenant, _ = reach.Bound()

	filter := endpoints.Filter{Tenant: p.Tenant, Text: p.Text}
	if p.IsTenant {
		filter = endpoints.Filter{Tenant: p.Text}
	}
	found, err := s.Endpoints.List(v.ctx, v.by.Reach, filter, page.First(searchLimit))
	if err != nil {
		return err
	}
	events, err := s.findEvents(v, reach, p)
	if err != nil {
		return err
	}
	if p.Refusals, err = s.findRefusals(v, p); err != nil {
		return err
	}
	p.Endpoints, p.More = found.Data, len(events) > searchLimit
	p.Events, err = s.eventRows(v, events[:min(len(events), searchLimit)])
	return err
}

// spellings is for a ticket that says "Order 1042" or "#1042" where the tag is order-1042, or 1042.
func spellings(text string) (joined, last string) {
	joined = strings.ToLower(strings.NewReplacer(" #", "-", " ", "-").Replace(strings.TrimRight(text, ".,")))
	return joined, strings.Trim(text[strings.LastIndexByte(text, ' ')+1:], "#.,")
}

func (s *site) findEvents(v *visit, reach access.Reach, p *searchPage) ([]history.Event, error) {
	joined, last := spellings(p.Text)
	names := []string{p.Text, strings.ReplaceAll(p.Text, " ", "-"), joined, last}
	if strings.Trim(p.Text, "#0123456789") == "" {
		names = append(names, "order-"+last)
	}
	events, err := s.History.Named(v.ctx, reach, names, searchLimit+1)
	if err != nil || p.Tenant == "" && !p.IsTenant {
		return events, err
	}

	filter := history.EventFilter{Tenant: p.Text}
	if !p.IsTenant {
		p.InPayloads, p.Since = true, cmp.Or(p.Since, formTime(time.Now().Add(-textSpan)))
		filter = history.EventFilter{Tenant: p.Tenant, Text: p.Text}
	}
	if filter.Span, err = page.ParseSpan(p.Since, p.Until); err != nil {
		return nil, err
	}
	more, err := s.History.Events(v.ctx, v.by.Reach, filter, page.First(searchLimit+1))
	for _, event := range more.Data {
		if !slices.ContainsFunc(events, func(named history.Event) bool { return named.ID == event.ID }) {
			events = append(events, event)
		}
	}
	return events, err
}
