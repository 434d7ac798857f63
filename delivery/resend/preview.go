package resend

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/shape"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// PreviewRequest names an event, or a type whose example stands for one. With neither, a test event does.
type PreviewRequest struct {
	Event ids.Event
	Type  string
	// Settings are applied as an edit would be. For an endpoint that is not saved yet, they name its tenant.
	Settings endpoints.Change
}

// Preview is a request that was not sent. Its signatures, the endpoint's own headers and the tokens in its URL are masked.
type Preview struct {
	URL     string
	Headers []Header // by name
	Body    string
}

// Preview returns the request that an endpoint would get. The id is zero for one that is not saved yet.
// A transform that fails on the event is a problem with the code transform_failed, about the field transform.
func (sv *Service) Preview(ctx context.Context, by access.Actor, id ids.Endpoint, request PreviewRequest) (Preview, error) {
	target, err := sv.endpoints.Draft(ctx, by, id, request.Settings)
	if err != nil {
		return Preview{}, err
	}
	webhook, err := sv.sample(ctx, by, target.Tenant, request)
	if err != nil {
		return Preview{}, err
	}
	body, err := shapeFor(ctx, webhook, target.Shape())
	if err != nil {
		return Preview{}, err
	}
	return Preview{URL: target.URL, Headers: sv.maskedHeaders(webhook, body, target), Body: string(body.Content)}, nil
}

// shapeFor makes a body for a person who waits for it, in their turn and at their request's expense.
func shapeFor(ctx context.Context, webhook send.Webhook, wanted shape.Shape) (send.Body, error) {
	body, err := webhook.Shaped(ctx, wanted)
	if failure := shape.AsFailure(err); failure != nil {
		refusal := problem.Invalid("transform", "%s", failure.Fault)
		refusal.Code = "transform_failed"
		return body, refusal
	}
	if err != nil || wanted.IsPlain() {
		return body, err
	}
	const copies = 3 // itself, and the answer that is made of it
	return body, intake.Add(ctx, copies*len(body.Content))
}

// maskedHeaders shows a value only if it is known to hold no secret.
func (sv *Service) maskedHeaders(webhook send.Webhook, body send.Body, target *endpoints.Target) []Header {
	now := time.Now()
	header, open := sv.sender.Sign(webhook, body, target, now).Header, sv.sender.Headers(webhook, now)
	open.Set("Content-Type", body.ContentType)
	open["Svix-Id"], open["Svix-Timestamp"] = open["Webhook-Id"], open["Webhook-Timestamp"]
	if target.Private.OAuth2 != nil || credentials.MatchString(target.Private.URL) { // Sending adds this one.
		header.Set("Authorization", "")
	}
	for name, values := range header {
		if !slices.Equal(open[http.CanonicalHeaderKey(name)], values) {
			header[name] = []string{"****"}
		}
	}
	return inOrder(header)
}

func (sv *Service) sample(ctx context.Context, by access.Actor, tenant string, request PreviewRequest) (send.Webhook, error) {
	event := history.Event{ID: ids.New[ids.Event](), Tenant: tenant, Type: "postrider.test", CorrelationID: "preview"}
	if by.Subscriber { // The portal does not name Postrider.
		event.Type = "webhook.test"
	}
	payload := []byte(`{"test":true,"message":"This is a test webhook. It needs no action."}`)
	var err error
	switch typed := strings.TrimSpace(request.Type) != ""; {
	case typed && !request.Event.IsZero():
		err = problem.Invalid("type", "cannot be given together with event: leave one out")
	case typed:
		event.Type, payload, err = sv.example(ctx, by.Reach, request.Type)
	case !request.Event.IsZero():
		event, payload, err = sv.eventOf(ctx, by.Reach, request.Event)
	}
	if err == nil && event.Tenant != tenant {
		err = problem.Invalid("event", "%s is not an event of the endpoint's tenant", event.ID)
	}
	return newWebhook(event, payload, ids.New[ids.Delivery](), 1), err
}

func (sv *Service) example(ctx context.Context, reach access.Reach, eventType string) (name string, payload []byte, err error) {
	entry, err := catalogue.New(sv.pools.General).Get(ctx, reach, eventType)
	if err == nil && len(entry.Example) == 0 {
		err = problem.Invalid("type", "%q has no example in the catalogue: preview one of its events instead", entry.Name)
	}
	return entry.Name, entry.Example, err
}

func (sv *Service) eventOf(ctx context.Context, reach access.Reach, id ids.Event) (history.Event, []byte, error) {
	reader := history.New(sv.pools.General)
	event, err := reader.Event(ctx, reach, id)
	if err != nil {
		return history.Event{}, nil, err
	}
	payload, err := reader.Payload(ctx, reach, id)
	return event.Event, payload, err
}
