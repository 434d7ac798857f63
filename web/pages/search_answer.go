package pages

import (
	"slices"
	"strings"

	"example.com/postrider/web/site"
)

// Answer goes straight to a result if nothing else could have been meant, and
// else shows them all. It takes the error that Find returned.
func (s *Search) Answer(v *site.Visit, results site.Page, err error) error {
	if err == nil && s.Searched && s.IsFirst() && s.More == "" && v.Field("tenant")+v.Field("everywhere")+v.Field("payloads") == "" {
		if path := s.onlyAnswer(); path != "" {
			return v.SeeOther(path)
		}
	}
	return v.ShowForm(results, err)
}

// onlyAnswer returns the page of the one thing that the text can mean, or "".
func (s *Search) onlyAnswer() string {
	// An event that has 104200 is no rival to one that has 1042.
	var events []EventRow
	for _, group := range s.Groups {
		if !group.Partial {
			events = append(events, group.Events...)
		}
	}
	mention := s.mentioned()
	switch {
	case len(s.OtherTenants) > 0:
		return ""
	case len(s.Endpoints) > 0:
		if len(s.Endpoints) == 1 && len(events)+len(s.Mentions) == 0 && s.Text == s.URL {
			return "/endpoints/" + s.Endpoints[0].ID.String()
		}
	case len(events) == 1 && s.Groups[0].Text == "" && s.meansOnly(events[0]):
		return "/events/" + events[0].ID.String()
	case mention != nil && (s.OnlyIDs || mention.ofEvent):
		if !slices.ContainsFunc(events, func(e EventRow) bool { return !slices.Contains(mention.alsoShows, e.ID.String()) }) {
			return mention.Path
		}
	}
	return ""
}

// mentioned returns the mention whose page tells of every id in the text, if there is one.
func (s *Search) mentioned() *Mention {
	if i := slices.IndexFunc(s.Mentions, func(m Mention) bool { return m.covers(s.Mentions) }); i >= 0 {
		return &s.Mentions[i]
	}
	return nil
}

// meansOnly reports whether an event that was found by name is beyond doubt.
func (s *Search) meansOnly(event EventRow) bool {
	isKey := s.Text == event.IdempotencyKey || s.Text == event.CorrelationID
	switch {
	case len(s.IDs) > 0: // The name may merely contain an id, as retry-of-evt_… does.
		return !strings.EqualFold(s.Text, s.IDs[0]) && (isKey || slices.Contains(event.Tags, s.Text))
	case s.Tenant != "" || s.Read == nil:
		return false
	case isKey && len(s.Sought()) == 1 && strings.Trim(s.Text, "0123456789") != "":
		return true
	default: // Another tenant's order with that number may be among what was not read.
		return s.Further == "" && s.Read.Erased+s.Read.Removed == 0
	}
}
