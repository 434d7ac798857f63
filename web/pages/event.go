package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
	"example.com/postrider/web/story"
)

// shownAttempts keeps a page small. The first and the latest tell the story.
const shownAttempts = 40

// Event is an event with all that became of it.
type Event struct {
	history.Event
	Deliveries []Delivery // those that need a person come first
	PassedOver []history.PassedOver
	Copies     []ids.Event
	Repeats    []story.Repeat
	Payload    string
	PayloadCut bool
	Address    string // of this page, in full
	// Live changes when the page would. It is empty if nothing is pending.
	Live string
}

// Delivery is an event's way to one endpoint.
type Delivery struct {
	history.Delivery
	Fate  story.Fate
	Badge display.Badge
	// ToMend is the cause to give advice on. It is empty if there is nothing to do.
	ToMend   cause.Cause
	Deleted  bool // its endpoint is
	Disabled bool // its endpoint is, so a resend would be refused
	Held     bool // the visitor may not reopen its endpoint
	Timeline []Attempt
	Hidden   int // attempts left out of the timeline
}

// Attempt is an attempt with the headers that it was sent with.
type Attempt struct {
	history.Attempt
	Badge display.Badge
	Sent  []resend.Header
}

// ShowEvent is the page of the event that the path names.
func ShowEvent(view View[Event]) site.Handler {
	return func(v *site.Visit) error {
		event, err := loadEvent(v)
		if err != nil {
			return err
		}
		return v.Show(view(event))
	}
}

// FindEvent reads the event that the path names.
func FindEvent(v *site.Visit) (history.EventDetail, error) {
	var id ids.Event
	if err := site.PathID(v, &id); err != nil {
		return history.EventDetail{}, err
	}
	return v.History.Event(v.Ctx, v.By.Reach, id)
}

func loadEvent(v *site.Visit) (Event, error) {
	stored, err := FindEvent(v)
	if err != nil {
		return Event{}, err
	}
	payload, err := v.History.Payload(v.Ctx, v.By.Reach, stored.ID)
	if p := site.Refusal(err); p != nil && p.Status == http.StatusGone {
		stored.Erased = true // That may have happened since the event was read.
	} else if err != nil {
		return Event{}, err
	}

	event := Event{
		Event: stored.Event, PassedOver: stored.PassedOver, Copies: stored.Copies,
		Address: v.PublicURL + v.Root + "/events/" + stored.ID.String(),
	}
	event.Payload, event.PayloadCut = display.Payload(payload)
	var details []history.DeliveryDetail
	for _, d := range stored.Deliveries {
		delivery, detail, err := loadDelivery(v, d)
		if err != nil {
			return Event{}, err
		}
		if event.Erased {
			delivery.ToMend = "" // The advice would be to resend.
		}
		delivery.Timeline, delivery.Hidden = timeline(v, event.Event, payload, detail)
		event.Deliveries, details = append(event.Deliveries, delivery), append(details, detail)
		if d.Status == history.Pending {
			event.Live += fmt.Sprint(d.ID, d.AttemptCount, " ")
		}
	}
	slices.SortStableFunc(event.Deliveries, func(a, b Delivery) int { return display.ByUrgency(a.Badge, b.Badge) })
	event.Repeats, err = findRepeats(v, stored, details)
	return event, err
}

// loadDelivery reads a delivery's attempts and its endpoint, and works out its fate. It leaves the timeline empty.
func loadDelivery(v *site.Visit, d history.Delivery) (Delivery, history.DeliveryDetail, error) {
	detail, err := v.History.WithAttempts(v.Ctx, v.By.Reach, d)
	if err != nil {
		return Delivery{}, detail, err
	}
	delivery := Delivery{Delivery: detail.Delivery, Badge: display.DeliveryBadge(detail.Delivery)}
	if detail.Cause != nil && (detail.Status != history.Discarded || story.IsFailedTest(detail.Delivery)) {
		delivery.ToMend = *detail.Cause
	}
	switch endpoint, err := v.Endpoints.Get(v.Ctx, v.By.Reach, d.Endpoint); {
	case site.IsNotFound(err):
		delivery.Fate, delivery.Deleted = story.FateOf(detail, nil, time.Now()), true
	case err != nil:
		return Delivery{}, detail, err
	default:
		delivery.Fate = story.FateOf(detail, &endpoint, time.Now())
		delivery.Disabled, delivery.Held = endpoint.State == endpoints.Disabled, IsHeld(v, endpoint)
	}
	return delivery, detail, nil
}

func timeline(v *site.Visit, event history.Event, payload []byte, d history.DeliveryDetail) (shown []Attempt, hidden int) {
	hidden = max(0, len(d.Attempts)-shownAttempts)
	for i, a := range d.Attempts {
		if i == 0 || i > hidden {
			sent := v.Resends.Headers(resend.WebhookOf(event, payload, d.ID, a.Number), a.StartedAt)
			shown = append(shown, Attempt{a, display.AttemptBadge(a), sent})
		}
	}
	return shown, hidden
}

func findRepeats(v *site.Visit, event history.EventDetail, deliveries []history.DeliveryDetail) ([]story.Repeat, error) {
	twins, err := v.History.Twins(v.Ctx, v.By.Reach, event.Event)
	if err != nil {
		return nil, err
	}
	urls, err := wholeURLs(v, event.Deliveries)
	if err != nil {
		return nil, err
	}
	return story.Repeats(event, deliveries, twins, urls), nil
}

// wholeURLs returns the URLs of the deliveries' endpoints with their tokens, as two that
// differ may be alike once masked. They are for comparing, and must not be shown.
func wholeURLs(v *site.Visit, deliveries []history.Delivery) (map[ids.Endpoint]string, error) {
	whole := map[ids.Endpoint]string{}
	if len(deliveries) < 2 {
		return whole, nil
	}
	for _, d := range deliveries {
		if whole[d.Endpoint] = d.EndpointURL; !strings.Contains(d.EndpointURL, "****") {
			continue
		}
		endpoint, err := v.Endpoints.Get(v.Ctx, v.By.Reach.WithURLTokens(), d.Endpoint)
		if err != nil && !site.IsNotFound(err) {
			return nil, err
		}
		// A deleted endpoint's tokens are gone, so its URL is taken to be like no other.
		whole[d.Endpoint] = cmp.Or(endpoint.URL, d.Endpoint.String())
	}
	return whole, nil
}

// DownloadPayload sends the exact bytes of the event that the path names.
func DownloadPayload(v *site.Visit) error {
	var id ids.Event
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	payload, err := v.History.Payload(v.Ctx, v.By.Reach, id)
	if err != nil {
		return err
	}
	return v.Download(id.String(), payload)
}
