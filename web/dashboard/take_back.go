package dashboard

import (
	"html/template"
	"net/http"
	"net/url"
	"slices"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// sampleSize is how many of the matching events a preview lists.
const sampleSize = 10

// takeBackForm selects events, counts them, and starts a recall or an erasure once that is confirmed.
type takeBackForm struct{ erases bool }

type takeBackPage struct {
	Erases bool
	// Selection has its times in UTC, so that the confirming form means what was counted in any zone.
	Selection resend.EventSelection
	Preview   *resend.Run // nil until a selection has been counted
	Sample    []pages.EventRow
	// StillSending is set if deliveries are pending, and no pause covers the newest event.
	StillSending bool
	Note         string
}

// Shown is the confirming form's note of what it counted.
func (p takeBackPage) Shown() string { return pages.ShownOf(*p.Preview) }

// Hidden carries the selection that was counted.
func (p takeBackPage) Hidden() (fields []site.Entry) {
	s := p.Selection
	fields = []site.Entry{
		{Name: "tenant", Value: s.Tenant}, {Name: "type", Value: s.Type}, {Name: "tag", Value: s.Tag},
		{Name: "correlation_id", Value: s.CorrelationID}, {Name: "since", Value: s.Since}, {Name: "until", Value: s.Until}, {Name: "q", Value: s.Text},
	}
	for _, id := range s.IDs {
		fields = append(fields, site.Entry{Name: "id", Value: id.String()})
	}
	return slices.DeleteFunc(fields, func(field site.Entry) bool { return field.Value == "" })
}

func (f takeBackForm) preview(v *site.Visit) error { return f.show(v, nil) }

func (f takeBackForm) start(v *site.Visit) error {
	p, err := f.read(v)
	if err == nil {
		err = pages.StartRun(v, f.starter(v, p.Selection))
	}
	if err != nil {
		return f.show(v, err)
	}
	return nil
}

func (f takeBackForm) show(v *site.Visit, refused error) error {
	p, err := f.read(v)
	switch {
	case err != nil:
	case len(p.Hidden()) > 0:
		err = f.count(v, &p)
	case v.Field("count") != "" || refused != nil:
		err = problem.New(http.StatusBadRequest, "missing_field", "fill in at least one filter, so that no slip takes every event")
	}
	if err == nil {
		err = refused
	}
	title := "Recall events"
	if f.erases {
		title = "Erase events"
	}
	return v.ShowForm(site.Page{Template: "take_back", Title: title, Data: p}, err)
}

func (f takeBackForm) read(v *site.Visit) (takeBackPage, error) {
	p := takeBackPage{Erases: f.erases, Note: v.Text("note"), Selection: resend.EventSelection{
		Tenant: v.Field("tenant"), Type: v.Field("type"), Tag: v.Field("tag"), CorrelationID: v.Field("correlation_id"),
		Since: v.Field("since"), Until: v.Field("until"), Text: v.Field("q"),
	}}
	for _, text := range v.Fields("id") {
		var id ids.Event
		if err := input.ID("id", text, &id); err != nil {
			return p, err
		}
		p.Selection.IDs = append(p.Selection.IDs, id)
	}
	return p, nil
}

func (f takeBackForm) starter(v *site.Visit, selection resend.EventSelection) pages.Starter {
	start := v.Resends.Recall
	if f.erases {
		start = v.Resends.Erase
	}
	return func(options resend.Options) (resend.Run, error) { return start(v.Ctx, v.By, selection, options) }
}

func (f takeBackForm) count(v *site.Visit, p *takeBackPage) error {
	preview, err := pages.CountRun(v, f.starter(v, p.Selection))
	if err != nil {
		return err
	}
	events, err := sampleOf(v, p.Selection)
	if err != nil {
		return err
	}
	if preview.Matched.Pending > 0 && len(events) > 0 {
		pauses, err := v.History.PausesOver(v.Ctx, v.By.Reach, events[0])
		if err != nil {
			return err
		}
		p.StillSending = len(pauses) == 0
	}
	p.Preview = &preview
	p.Sample, err = pages.EventRows(v, events)
	return err
}

func sampleOf(v *site.Visit, s resend.EventSelection) (events []history.Event, err error) {
	if len(s.IDs) == 0 {
		filter := history.EventFilter{Tenant: s.Tenant, Type: s.Type, Tag: s.Tag, CorrelationID: s.CorrelationID, Text: s.Text}
		if filter.Span, err = page.ParseSpan(s.Since, s.Until); err != nil {
			return nil, err
		}
		found, err := v.History.Events(v.Ctx, v.By.Reach, filter, page.First(sampleSize))
		// Postrider's own alerts are selected only by their tenant's name.
		return slices.DeleteFunc(found.Data, func(e history.Event) bool { return s.Tenant == "" && e.Tenant == access.SystemTenant }), err
	}
	for _, id := range s.IDs[:min(len(s.IDs), sampleSize)] {
		if found, err := v.History.Event(v.Ctx, v.By.Reach, id); err == nil {
			events = append(events, found.Event)
		} else if !site.IsNotFound(err) {
			return nil, err
		}
	}
	return events, nil
}

// selectionOf gives a list's filter as the query of these forms. A search is no filter, so it stands
// for what it found exactly: a tag, a correlation id or a key. It is empty if there is no such thing.
func selectionOf(list pages.EventList) template.URL {
	query := url.Values{}
	for name, text := range map[string]string{"tenant": list.Filter.Tenant, "type": list.Filter.Type, "since": list.Since, "until": list.Until} {
		if text != "" {
			query.Set(name, text)
		}
	}
	if search := list.Search; search.Text != "" {
		if len(search.Groups) == 0 || search.Groups[0].Text != "" {
			return ""
		}
		switch first := search.Groups[0].Events[0]; {
		case slices.Contains(first.Tags, search.Text):
			query.Set("tag", search.Text)
		case first.CorrelationID == search.Text:
			query.Set("correlation_id", search.Text)
		default:
			query = url.Values{}
			for _, event := range search.Groups[0].Events {
				query.Add("id", event.ID.String())
			}
		}
	}
	return template.URL(query.Encode()) // Encode has escaped it.
}
