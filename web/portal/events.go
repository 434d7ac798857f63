package portal

import (
	"time"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type eventsPage struct {
	Type, Text, Since, Until string
	Events                   []eventRow
	Pager                    site.Pager
	Search                   searchPage
}

func eventsView(list pages.EventList) site.Page {
	return site.Page{Template: "events", Title: "Events", Data: eventsPage{
		Type: list.Filter.Type, Text: list.Filter.Text, Since: list.Since, Until: list.Until,
		Events: each(list.Events, newEventRow), Pager: list.Pager, Search: newSearchPage(list.Search),
	}}
}

type eventRow struct {
	ID                   ids.Event
	Type, IdempotencyKey string
	Tags                 []string
	Badges               []display.Badge
	CreatedAt            time.Time
}

func newEventRow(e pages.EventRow) eventRow {
	return eventRow{ID: e.ID, Type: e.Type, IdempotencyKey: e.IdempotencyKey, Tags: e.Tags, Badges: e.Badges, CreatedAt: e.CreatedAt}
}
