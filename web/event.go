package web

import (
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
)

// shownAttempts keeps a page small. The first and the latest tell the story.
const shownAttempts = 40

type eventPage struct {
	history.EventDetail
	Fates      []fate
	Passed     []passedOver
	Repeats    []repeat
	Summary    string
	Payload    string
	PayloadCut bool
	Live       string // changes when the page would; empty if nothing is pending
}

// fate is what became of the event at one endpoint.
type fate struct {
	history.Delivery
	Sentence string
	Advice   *cause.Advice
	Deleted  bool
	Disabled bool // a resend would be refused
	Held     bool // the visitor cannot recover the endpoint
	Timeline []sentAttempt
	Hidden   int // attempts left out of the timeline
}

// urgency puts what needs a person at the top of the page.
func (f fate) urgency() int {
	return slices.Index([]string{bad, warning, waiting, quiet, good}, deliveryBadge(f.Delivery).Tone)
}

type sentAttempt struct {
	history.Attempt
	Outcome badge
	Sent    []resend.Header
}

func (s *site) showEvent(v *visit) error {
	var id ids.Event
	if err := pathID(v, &id); err != nil {
		return err
	}
	event, err := s.History.Event(v.ctx, v.by.Reach, id)
	if err != nil {
		return err
	}
	payload, err := s.History.Payload(v.ctx, v.by.Reach, id)
	if p := refusal(err); p != nil && p.Status == http.StatusGone {
		event.Erased = true // even if that was a moment ago
	} else if err != nil {
		return err
	}
	twins, err := s.History.Twins(v.ctx, v.by.Reach, event.Event)
	if err != nil {
		return err
	}

	p := eventPage{EventDetail: event}
	for _, passed := range event.PassedOver {
		p.Passed = append(p.Passed, tellPassedOver(passed, event.Type))
	}
	p.Payload, p.PayloadCut = readable(payload)
	var details []history.DeliveryDetail
	for _, delivery := range event.Deliveries {
		detail, endpoint, err := s.loadFate(v, delivery)
		if err != nil {
			return err
		}
		details = append(details, detail)
		p.Fates = append(p.Fates, s.newFate(v, event.Event, payload, detail, endpoint))
		if delivery.Status == history.Pending {
			p.Live += fmt.Sprint(delivery.ID, delivery.AttemptCount, " ")
		}
	}
	slices.SortStableFunc(p.Fates, func(a, b fate) int { return a.urgency() - b.urgency() })
	wholeURLs, err := s.wholeURLs(v, event.Deliveries)
	if err != nil {
		return err
	}
	p.Repeats = findRepeats(event, details, twins, wholeURLs)
	for i := range p.Repeats {
		p.Repeats[i].Text = s.say(p.Repeats[i].Text)
	}
	p.Summary = endpoints.MaskURLsIn(p.summarize()) + s.PublicURL + s.root + "/events/" + p.ID.String()
	return s.render(v, "event", event.Type+" for "+event.Tenant, p)
}

// loadFate reads a delivery's attempts, and its endpoint unless that was deleted.
func (s *site) loadFate(v *visit, delivery history.Delivery) (history.DeliveryDetail, *endpoints.Endpoint, error) {
	detail, err := s.History.WithAttempts(v.ctx, v.by.Reach, delivery)
	if err != nil {
		return detail, nil, err
	}
	endpoint, err := s.Endpoints.Get(v.ctx, v.by.Reach, delivery.Endpoint)
	if notFound(err) {
		return detail, nil, nil
	}
	return detail, &endpoint, err
}

func (s *site) newFate(v *visit, event history.Event, payload []byte, d history.DeliveryDetail, endpoint *endpoints.Endpoint) fate {
	f := fate{Delivery: d.Delivery, Sentence: s.say(tell(d, endpoint, time.Now())), Deleted: endpoint == nil}
	f.Disabled = endpoint != nil && endpoint.State == endpoints.Disabled
	f.Held = endpoint != nil && v.heldByStaff(*endpoint)
	if d.Cause != nil && (d.Status != history.Discarded || failedTest(d.Delivery)) && !event.Erased { // the advice is to resend
		f.Advice = s.advise(*d.Cause)
	}
	f.Hidden = max(0, len(d.Attempts)-shownAttempts)
	for i, a := range d.Attempts {
		if i > 0 && i <= f.Hidden {
			continue
		}
		outcome := badge{"Accepted", good}
		if a.Cause != nil {
			outcome = badge{a.Cause.Advise().Title, bad}
		} else if a.StatusCode != nil {
			outcome.Label = strings.TrimSpace(fmt.Sprint(*a.StatusCode, " ", http.StatusText(*a.StatusCode)))
		}
		f.Timeline = append(f.Timeline, sentAttempt{a, outcome, s.Resends.Headers(resend.WebhookOf(event, payload, d.ID, a.Number), a.StartedAt)})
	}
	return f
}

// summarize writes the page as plain text, for a ticket.
func (p eventPage) summarize() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Event %s (%s, key %s) for %s was published on %s.\n", p.ID, p.Type, p.IdempotencyKey, p.Tenant, moment(p.CreatedAt))
	for _, f := range p.Fates {
		fmt.Fprintf(&text, "- %s: %s\n", f.EndpointURL, f.Sentence)
	}
	for _, passed := range p.Passed {
		fmt.Fprintf(&text, "- %s: %s\n", passed.URL, passed.Sentence)
	}
	if len(p.Fates)+len(p.PassedOver) == 0 {
		text.WriteString("- Not sent anywhere: the tenant had no endpoints.\n")
	}
	if p.Erased {
		text.WriteString("- Its payload has been erased.\n")
	}
	for _, r := range p.Repeats {
		fmt.Fprintf(&text, "- %s: %s\n", r.Heading, r.Text)
	}
	return text.String()
}

func (s *site) downloadPayload(v *visit) error {
	var id ids.Event
	if err := pathID(v, &id); err != nil {
		return err
	}
	payload, err := s.History.Payload(v.ctx, v.by.Reach, id)
	if err != nil {
		return err
	}
	v.Response().Header().Set("Content-Disposition", `attachment; filename="`+id.String()+`.json"`)
	return v.JSONBlob(http.StatusOK, payload)
}
