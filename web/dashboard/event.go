package dashboard

import (
	"fmt"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
	"example.com/postrider/web/tell"
)

func eventsView(list pages.EventList) site.Page {
	return site.Page{Template: "events", Title: "Events", Data: list}
}

type eventPage struct {
	pages.Event
	Twice   tell.Twice
	Summary string
}

func eventView(event pages.Event) site.Page {
	told := voice.Twice(event.Twice)
	return site.Page{Template: "event", Title: event.Type + " for " + event.Tenant, Data: eventPage{event, told, summarize(event, told)}}
}

// summarize writes the page as plain text for a ticket. Tickets are passed around, so it masks the tokens in URLs.
func summarize(e pages.Event, told tell.Twice) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Event %s (%s, key %s) for %s was published on %s.", e.ID, e.Type, e.IdempotencyKey, e.Tenant, display.Moment(e.CreatedAt))
	if e.CopyOf != nil {
		fmt.Fprintf(&text, " It is a copy of %s.", e.CopyOf)
	}
	if e.OrderingKey != nil {
		fmt.Fprintf(&text, " Its ordering key is %s.", *e.OrderingKey)
	}
	if len(e.Channels) > 0 {
		fmt.Fprintf(&text, " Its channels are %s.", strings.Join(e.Channels, ", "))
	}
	if e.DeliverAt != nil {
		fmt.Fprintf(&text, " It was scheduled for %s.", display.Moment(*e.DeliverAt))
	}
	text.WriteString("\n")
	for _, recall := range e.Recalls {
		fmt.Fprintf(&text, "- %s\n", voice.Recall(recall))
	}
	for _, d := range e.Deliveries {
		name := display.Address(d.URL, d.Endpoint)
		if d.AttemptCount == 0 {
			name = nameEndpoint(d.Endpoint, d.URL, d.Deleted)
		}
		fmt.Fprintf(&text, "- %s: %s\n", name, voice.Fate(d.Fate))
		for _, line := range voice.Attempts(d.Attempts) {
			fmt.Fprintf(&text, "  - %s\n", line)
		}
	}
	for _, passed := range e.PassedOver {
		fmt.Fprintf(&text, "- %s: %s\n", nameEndpoint(passed.Endpoint, passed.URL, passed.Deleted), tell.PassedOver(passed, e.Type))
	}
	if len(e.Deliveries)+len(e.PassedOver)+e.DeliveryCount == 0 {
		text.WriteString("- Not sent anywhere: the tenant had no endpoints.\n")
	}
	if e.Erased {
		text.WriteString("- Its payload has been erased.\n")
	}
	if e.PayloadRemovedAt != nil {
		text.WriteString("- Retention has removed its payload and the stored answers.\n")
	}
	for _, c := range e.Copies {
		fmt.Fprintf(&text, "- %s\n", voice.Copy(c))
	}
	if e.OlderCopies > 0 {
		fmt.Fprintf(&text, "- Not listed: %s.\n", display.Count(e.OlderCopies, "older copy", "older copies"))
	}
	if len(told.Reasons) > 0 {
		fmt.Fprintf(&text, "Could it have arrived twice? %s\n", told.Answer)
	}
	for _, reason := range told.Reasons {
		fmt.Fprintf(&text, "- %s: %s\n", reason.Heading, reason.Text)
	}
	return endpoints.MaskURLsIn(text.String()) + e.Address
}

// nameEndpoint is for an endpoint with no attempt on record, whose URL at the time is therefore not known.
func nameEndpoint(id ids.Endpoint, url string, deleted bool) string {
	if url == "" {
		return display.Address(url, id)
	}
	if deleted {
		return "The deleted endpoint last at " + url
	}
	return "The endpoint now at " + url
}
