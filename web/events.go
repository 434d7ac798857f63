package web

import (
	"slices"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
)

type eventsPage struct {
	Filter       history.EventFilter
	Since, Until string
	Events       []eventRow
	Pager        pager
}

func (s *site) listEvents(v *visit) error {
	p := eventsPage{
		Filter: history.EventFilter{Tenant: v.field("tenant"), Type: v.field("type"), Text: v.field("q")},
		Since:  v.field("since"), Until: v.field("until"),
	}
	err := s.loadEvents(v, &p)
	return s.renderRefusal(v, "events", "Events", p, err)
}

func (s *site) loadEvents(v *visit, p *eventsPage) error {
	request, err := v.page()
	if err != nil {
		return err
	}
	if p.Filter.Span, err = page.ParseSpan(p.Since, p.Until); err != nil {
		return err
	}
	events, err := s.History.Events(v.ctx, v.by.Reach, p.Filter, request)
	if err != nil {
		return err
	}
	p.Pager = v.pager(events.NextCursor)
	p.Events, err = s.eventRows(v, events.Data)
	return err
}

// eventRow is an event in a list, with how its deliveries stand.
type eventRow struct {
	history.Event
	Badges []badge
}

func (s *site) eventRows(v *visit, events []history.Event) ([]eventRow, error) {
	deliveries, err := s.History.DeliveriesOf(v.ctx, v.by.Reach, events)
	badges := map[ids.Event][]badge{}
	for _, d := range deliveries {
		if b := deliveryBadge(d); !slices.Contains(badges[d.Event], b) {
			badges[d.Event] = append(badges[d.Event], b)
		}
	}
	rows := make([]eventRow, len(events))
	for i, event := range events {
		switch rows[i] = (eventRow{event, badges[event.ID]}); {
		case rows[i].Badges != nil:
		case event.DeliveryCount > 0:
			rows[i].Badges = []badge{expiredBadge}
		default:
			rows[i].Badges = []badge{{"Not sent", quiet}}
		}
	}
	return rows, err
}
