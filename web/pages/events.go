package pages

import (
	"slices"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// EventList is one page of events, and the filter that chose them.
type EventList struct {
	Filter       history.EventFilter
	Since, Until string // as they were typed
	Events       []EventRow
	Pager        site.Pager
	// Search has the tenant that was meant. If there is a text, it also has the results, in place of Events.
	Search Search
}

// EventRow is an event in a list, with how its deliveries stand.
type EventRow struct {
	history.Event
	Badges []display.Badge
}

// ListEvents is the page of the events that the query asks for.
func ListEvents(view View[EventList]) site.Handler {
	return func(v *site.Visit) error {
		list := EventList{
			Filter: history.EventFilter{Tenant: v.Field("tenant"), Type: v.Field("type"), Text: v.Field("q")},
			Since:  v.Field("since"), Until: v.Field("until"), Search: ReadSearch(v),
		}
		err := list.load(v)
		return v.ShowForm(view(list), err)
	}
}

func (list *EventList) load(v *site.Visit) error {
	if err := list.Search.resolve(v, list.Filter.Tenant); err != nil {
		return err
	}
	if list.Filter.Tenant = list.Search.Tenant; list.Search.Text != "" {
		return list.Search.findEvents(v)
	}
	list.Filter.Text = "" // It held nothing that can be seen.
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	if list.Filter.Span, err = page.ParseSpan(list.Since, list.Until); err != nil {
		return err
	}
	events, err := v.History.Events(v.Ctx, v.By.Reach, list.Filter, request)
	if err != nil {
		return err
	}
	list.Pager = v.Pager(events.NextCursor)
	list.Events, err = EventRows(v, events.Data)
	return err
}

// EventRows says of each event how its deliveries stand.
func EventRows(v *site.Visit, events []history.Event) ([]EventRow, error) {
	deliveries, err := v.History.DeliveriesOf(v.Ctx, v.By.Reach, events)
	byEvent := map[ids.Event][]history.Delivery{}
	for _, d := range deliveries {
		byEvent[d.Event] = append(byEvent[d.Event], d)
	}
	rows := make([]EventRow, len(events))
	for i, event := range events {
		rows[i] = EventRow{event, display.EventBadges(event, byEvent[event.ID])}
		if event.Recalled && !v.By.Reach.IsCustomer() && !slices.Contains(rows[i].Badges, display.Recalled) {
			rows[i].Badges = append(rows[i].Badges, display.Recalled)
		}
	}
	return rows, err
}
