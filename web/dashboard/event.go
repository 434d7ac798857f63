package dashboard

import (
	"fmt"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

func eventsView(list pages.EventList) site.Page {
	return site.Page{Template: "events", Title: "Events", Data: list}
}

type eventPage struct {
	pages.Event
	Summary string
}

func eventView(event pages.Event) site.Page {
	return site.Page{Template: "event", Title: event.Type + " for " + event.Tenant, Data: eventPage{event, summarize(event)}}
}

// summarize writes the page as plain text for a ticket. Tickets are passed around, so it masks the tokens in URLs.
func summarize(e pages.Event) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Event %s (%s, key %s) for %s was published on %s.\n", e.ID, e.Type, e.IdempotencyKey, e.Tenant, display.Moment(e.CreatedAt))
	for _, d := range e.Deliveries {
		fmt.Fprintf(&text, "- %s: %s\n", d.EndpointURL, tellFate(d.Fate))
	}
	for _, passed := range e.PassedOver {
		fmt.Fprintf(&text, "- %s: %s\n", passed.URL, tellPassedOver(passed, e.Type))
	}
	if len(e.Deliveries)+len(e.PassedOver) == 0 {
		text.WriteString("- Not sent anywhere: the tenant had no endpoints.\n")
	}
	if e.Erased {
		text.WriteString("- Its payload has been erased.\n")
	}
	for _, repeat := range e.Repeats {
		told := tellRepeat(repeat)
		fmt.Fprintf(&text, "- %s: %s\n", told.Heading, told.Text)
	}
	return endpoints.MaskURLsIn(text.String()) + e.Address
}
