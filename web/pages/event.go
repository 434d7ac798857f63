package pages

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
	"example.com/postrider/web/story"
)

// Event is an event with all that became of it.
type Event struct {
	history.Event
	Deliveries []Delivery // those that need a person come first
	PassedOver []history.PassedOver
	Recalls    []history.Recall
	Copies     []story.Copy
	// OlderCopies counts those that were not read.
	OlderCopies int
	// OriginalKept is set for a copy whose original still has a page.
	OriginalKept bool
	Twice        story.Twice
	Payload      string
	PayloadCut   bool
	Address      string // of this page, in full
	// Live changes when the page would. It is empty once all is settled.
	Live string
}

// Delivery is an event's way to one endpoint.
type Delivery struct {
	story.Delivery
	Badge    display.Badge
	Version  resend.Version
	Deleted  bool // its endpoint is
	Disabled bool // its endpoint is, so a resend would be refused
	Held     bool // the visitor may not reopen its endpoint
	Timeline Timeline
	// TypedNote is the note of an action that was refused.
	TypedNote string
}

// CanResend reports whether a resend, or "send now", would be taken and do something. For one that was recalled, only an admin's is.
func (d Delivery) CanResend() bool {
	beingErased := d.Fate.Recall != nil && d.Fate.Recall.Erases
	return !d.Deleted && !d.Fate.HasExpired && !beingErased && d.WaitingFor == nil
}

// IsLeaving reports whether a run is about to discard it.
func (d Delivery) IsLeaving() bool { return d.WaitingFor != nil && *d.WaitingFor == history.ForDiscard }

// Behind is the delivery that it waits for, unless something else comes first.
func (d Delivery) Behind() *ids.Delivery {
	if reason := d.Fate.Wait.Reason; reason != story.ForDeadLetter && reason != story.ForEarlier {
		return nil
	}
	return d.HeldBehind
}

// ShowEvent is the page of the event that the path names.
func ShowEvent(view View[Event]) site.Handler {
	return func(v *site.Visit) error {
		stored, err := FindEvent(v)
		if err != nil {
			return err
		}
		event, err := loadEvent(v, stored)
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

func loadEvent(v *site.Visit, stored history.EventDetail) (Event, error) {
	payload, err := v.History.Payload(v.Ctx, v.By.Reach, stored.ID)
	if p := site.Refusal(err); p != nil && p.Status == http.StatusGone {
		stored, err = FindEvent(v) // It may have gone since the event was read.
	}
	if err != nil {
		return Event{}, err
	}
	facts, err := loadFacts(v, stored)
	if err != nil {
		return Event{}, err
	}

	account := story.AccountOf(facts)
	event := Event{
		Event: stored.Event, PassedOver: stored.PassedOver, Recalls: facts.Recalls, Twice: account.Twice,
		Copies: account.Copies, OlderCopies: countUnread(stored.Copies, account.Copies), OriginalKept: facts.HasOriginal(),
		Address: v.PublicURL + v.Root + "/events/" + stored.ID.String(), Live: liveMark(facts.Unsettled()),
	}
	event.Payload, event.PayloadCut = display.Payload(payload)
	for _, d := range account.Deliveries {
		event.Deliveries = append(event.Deliveries, newDelivery(v, d, facts.Endpoints[d.Endpoint]))
	}
	slices.SortStableFunc(event.Deliveries, func(a, b Delivery) int { return display.ByUrgency(a.Badge, b.Badge) })
	return event, loadTimelines(v, event.Deliveries, v.Resends.Requests(event.Event, payload))
}

func loadFacts(v *site.Visit, stored history.EventDetail) (facts story.Facts, err error) {
	facts = story.Facts{
		PassedOver: stored.PassedOver, Endpoints: map[ids.Endpoint]*endpoints.Endpoint{}, Holds: map[ids.Endpoint]history.Hold{}, Now: time.Now(),
	}
	for _, d := range stored.Deliveries {
		endpoint, err := endpointOf(v, d)
		if facts.Endpoints[d.Endpoint] = endpoint; err == nil && endpoint != nil {
			facts.Holds[d.Endpoint], err = v.History.HoldOf(v.Ctx, v.By.Reach, *endpoint, d)
		}
		if err != nil {
			return facts, err
		}
	}
	if slices.ContainsFunc(stored.Deliveries, isPaused) {
		if facts.Pauses, err = v.History.PausesOver(v.Ctx, v.By.Reach, stored.Event); err != nil {
			return facts, err
		}
	}
	if facts.Recalls, err = v.History.Recalls(v.Ctx, v.By.Reach, stored.Event); err != nil {
		return facts, err
	}
	if facts.Family, err = v.History.Family(v.Ctx, v.By.Reach, stored); v.By.Reach.IsCustomer() {
		countOnlySeen(&facts.Record)
		for i := range facts.Relatives {
			countOnlySeen(&facts.Relatives[i])
		}
	}
	return facts, err
}

func isPaused(d history.Delivery) bool {
	return d.WaitingFor != nil && *d.WaitingFor == history.ForPause
}

// countOnlySeen keeps the deliveries that a recall hides from a customer from being told as removed by retention.
func countOnlySeen(record *history.Record) {
	if record.Recalled {
		record.DeliveryCount = len(record.Deliveries)
	}
}

// endpointOf returns nil if the endpoint was deleted.
func endpointOf(v *site.Visit, d history.Delivery) (*endpoints.Endpoint, error) {
	endpoint, err := v.Endpoints.Get(v.Ctx, v.By.Reach, d.Endpoint)
	if site.IsNotFound(err) {
		return nil, nil
	}
	return &endpoint, err
}

// loadDelivery gives the account of one delivery apart from its event, and leaves the timeline empty.
func loadDelivery(v *site.Visit, d history.Delivery) (Delivery, error) {
	details, err := v.History.WithFacts(v.Ctx, v.By.Reach, d)
	if err != nil {
		return Delivery{}, err
	}
	endpoint, err := endpointOf(v, d)
	if err != nil {
		return Delivery{}, err
	}
	return newDelivery(v, story.DeliveryOf(details[0], endpoint, nil, time.Now()), endpoint), nil
}

func newDelivery(v *site.Visit, d story.Delivery, endpoint *endpoints.Endpoint) Delivery {
	delivery := Delivery{Delivery: d, Badge: display.DeliveryBadge(d.Delivery), Version: resend.VersionOf(d.Delivery), Deleted: endpoint == nil}
	delivery.Timeline.Awaited = d.Status == history.Pending || d.Fate.MayBeOpen
	if endpoint != nil {
		delivery.Disabled, delivery.Held = endpoint.State == endpoints.Disabled, IsHeld(v, *endpoint)
	}
	return delivery
}

func countUnread(all []ids.Event, read []story.Copy) (count int) {
	for _, id := range all {
		if !slices.ContainsFunc(read, func(c story.Copy) bool { return c.ID == id }) {
			count++
		}
	}
	return count
}

func liveMark(unsettled []history.Delivery) (mark string) {
	for _, d := range unsettled {
		mark += fmt.Sprint(d.ID, d.Status, d.AttemptCount, d.Generation, " ", display.DeliveryBadge(d).Label, d.HeldBehind, " ")
	}
	return mark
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
