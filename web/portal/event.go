package portal

import (
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
	"example.com/postrider/web/story"
)

type eventPage struct {
	ID                                  ids.Event
	Type, IdempotencyKey, CorrelationID string
	Tags                                []string
	CreatedAt                           time.Time
	CopyOf                              *ids.Event
	Copies                              []ids.Event

	Payload            string
	PayloadSize        int
	PayloadCut, Erased bool

	Deliveries []deliveryCard
	PassedOver []passedOverCard
	Repeats    []repeat
	Live       string
}

func eventView(e pages.Event) site.Page {
	return site.Page{Template: "event", Title: e.Type + " for " + e.Tenant, Data: eventPage{
		ID: e.ID, Type: e.Type, IdempotencyKey: e.IdempotencyKey, CorrelationID: e.CorrelationID, Tags: e.Tags,
		CreatedAt: e.CreatedAt, CopyOf: e.CopyOf, Copies: e.Copies,
		Payload: e.Payload, PayloadSize: e.PayloadSize, PayloadCut: e.PayloadCut, Erased: e.Erased,
		Deliveries: each(e.Deliveries, newDeliveryCard),
		PassedOver: each(e.PassedOver, func(passed history.PassedOver) passedOverCard {
			return passedOverCard{passed.Endpoint, passed.URL, display.PassedOverBadge(passed), tellPassedOver(passed, e.Type)}
		}),
		Repeats: each(e.Repeats, func(r story.Repeat) repeat { return repeat{tellRepeat(r), r.Twin.ID} }),
		Live:    e.Live,
	}}
}

type deliveryCard struct {
	ID                      ids.Delivery
	Endpoint                ids.Endpoint
	EndpointURL             string
	Status                  history.Status
	Badge                   display.Badge
	Sentence                string
	Advice                  *advice
	Deleted, Disabled, Held bool
	Timeline                []attempt
	Hidden                  int
}

func newDeliveryCard(d pages.Delivery) deliveryCard {
	return deliveryCard{
		ID: d.ID, Endpoint: d.Endpoint, EndpointURL: d.EndpointURL, Status: d.Status,
		Badge: d.Badge, Sentence: tellFate(d.Fate), Advice: advise(d.ToMend),
		Deleted: d.Deleted, Disabled: d.Disabled, Held: d.Held,
		Timeline: each(d.Timeline, newAttempt), Hidden: d.Hidden,
	}
}

type passedOverCard struct {
	Endpoint ids.Endpoint
	URL      string
	Badge    display.Badge
	Sentence string
}

type repeat struct {
	explanation
	Twin ids.Event // zero unless another event is the reason
}

type attempt struct {
	Number, DurationMS int
	StartedAt          time.Time
	Badge              display.Badge
	RequestedBy        *string
	MaybeReceived      bool

	URL  string
	Sent []header

	StatusCode      *int
	ResponseHeaders map[string]string
	ResponseBody    string
	Error           *string
}

type header struct{ Name, Value string }

func newAttempt(a pages.Attempt) attempt {
	return attempt{
		Number: a.Number, DurationMS: a.DurationMS, StartedAt: a.StartedAt, Badge: a.Badge,
		RequestedBy: a.RequestedBy, MaybeReceived: a.MaybeReceived,
		URL: a.URL, Sent: each(a.Sent, func(h resend.Header) header { return header(h) }),
		StatusCode: a.StatusCode, ResponseHeaders: a.ResponseHeaders, ResponseBody: a.ResponseBody, Error: a.Error,
	}
}
