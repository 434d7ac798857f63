package portal

import (
	"slices"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
	"example.com/postrider/web/story"
	"example.com/postrider/web/tell"
)

type eventPage struct {
	ID                                  ids.Event
	Type, IdempotencyKey, CorrelationID string
	Tags                                []string
	Channels                            []string
	OrderingKey                         *string
	CreatedAt                           time.Time
	DeliverAt, ExpiresAt                *time.Time
	CopyOf                              *ids.Event
	OriginalKept                        bool
	Copies                              []copyLine
	OlderCopies                         int

	Payload            string
	PayloadSize        int
	PayloadCut, Erased bool
	HasPayload         bool
	PayloadRemovedAt   *time.Time

	Deliveries []deliveryCard
	PassedOver []passedOverCard
	Twice      twice
	Live       string
}

func eventView(e pages.Event) site.Page {
	return site.Page{Template: "event", Title: e.Type + " for " + e.Tenant, Data: eventPage{
		ID: e.ID, Type: e.Type, IdempotencyKey: e.IdempotencyKey, CorrelationID: e.CorrelationID, Tags: e.Tags,
		Channels: e.Channels, OrderingKey: e.OrderingKey, DeliverAt: e.DeliverAt, ExpiresAt: e.ExpiresAt,
		CreatedAt: e.CreatedAt, CopyOf: e.CopyOf, OriginalKept: e.OriginalKept, OlderCopies: e.OlderCopies,
		Copies:  each(e.Copies, func(c story.Copy) copyLine { return copyLine{c.ID, voice.Copy(c)} }),
		Payload: e.Payload, PayloadSize: e.PayloadSize, PayloadCut: e.PayloadCut, Erased: e.Erased,
		HasPayload: e.HasPayload(), PayloadRemovedAt: e.PayloadRemovedAt,
		Deliveries: each(e.Deliveries, newDeliveryCard),
		PassedOver: each(e.PassedOver, func(passed history.PassedOver) passedOverCard {
			return passedOverCard{passed.Endpoint, passed.URL, passed.Deleted, display.PassedOverBadge(passed), tell.PassedOver(passed, e.Type)}
		}),
		Twice: newTwice(voice.Twice(e.Twice)),
		Live:  e.Live,
	}}
}

type deliveryCard struct {
	ID                      ids.Delivery
	Endpoint                ids.Endpoint
	URL, Version            string
	Status                  history.Status
	Badge                   display.Badge
	Sentence                string
	History                 []string
	Advice                  *advice
	Deleted, Disabled, Held bool
	CanResend               bool
	Behind                  *ids.Delivery
	// Copied is set if a copy has done, or is doing, what a resend would.
	Copied   bool
	Timeline timeline
}

func newDeliveryCard(d pages.Delivery) deliveryCard {
	return deliveryCard{
		ID: d.ID, Endpoint: d.Endpoint, URL: d.URL, Version: string(d.Version), Status: d.Status,
		Badge: d.Badge, Sentence: voice.Fate(d.Fate), History: voice.Attempts(d.Attempts), Advice: advise(d.ToMend),
		Deleted: d.Deleted, Disabled: d.Disabled, Held: d.Held, Copied: d.Fate.Copy.StandsIn(),
		CanResend: d.CanResend() && !d.Recalled, Behind: d.Behind(),
		Timeline: timeline{each(d.Timeline.Attempts, newAttempt), d.Timeline.Hidden, d.Timeline.Earlier, d.Timeline.Later, d.Timeline.Awaited},
	}
}

type passedOverCard struct {
	Endpoint ids.Endpoint
	URL      string
	Deleted  bool
	Badge    display.Badge
	Sentence string
}

type copyLine struct {
	ID       ids.Event
	Sentence string
}

type timeline struct {
	Attempts               []attempt
	Hidden, Earlier, Later int
	Awaited                bool
}

type attempt struct {
	Number, DurationMS int
	StartedAt          time.Time
	Badge              display.Badge
	RequestedBy        *string
	MaybeReceived      bool

	URL  string
	Sent []header
	Body *sentBody

	StatusCode      *int
	ResponseHeaders map[string]string
	ResponseBody    string
	Error           *string
}

type header struct{ Name, Value string }

type sentBody struct {
	Text         string
	Size         int
	Cut, Unknown bool
}

func newSentBody(b *resend.SentBody) *sentBody {
	if b == nil {
		return nil
	}
	return &sentBody{b.Text, b.Size, b.Cut, b.Unknown}
}

// newAttempt leaves out what names our own software: the user agent, and the error of a request that we cut short.
func newAttempt(a pages.Attempt) attempt {
	a.Sent = slices.DeleteFunc(slices.Clone(a.Sent), func(h resend.Header) bool { return h.Name == "User-Agent" })
	if a.Cause != nil && *a.Cause == cause.Interrupted {
		a.Error = new("we cut the request short because of a fault on our side")
	}
	return attempt{
		Number: a.Number, DurationMS: a.DurationMS, StartedAt: a.StartedAt, Badge: a.Badge,
		RequestedBy: a.RequestedBy, MaybeReceived: a.MaybeReceived,
		URL: a.URL, Sent: each(a.Sent, func(h resend.Header) header { return header(h) }), Body: newSentBody(a.Body),
		StatusCode: a.StatusCode, ResponseHeaders: a.ResponseHeaders, ResponseBody: a.ResponseBody, Error: a.Error,
	}
}

type twice struct {
	Answer  string
	Reasons []reason
}

type reason struct {
	Heading, Text  string
	Other, Earlier ids.Event
}

func newTwice(t tell.Twice) twice {
	return twice{t.Answer, each(t.Reasons, func(r tell.Reason) reason { return reason(r) })}
}
