package resend

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"time"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/signing"
)

// Trial is what came of trying a delivery against a sandbox.
type Trial struct {
	URL             string            `json:"url"`
	Secret          string            `json:"secret"` // made for this trial alone
	StatusCode      *int              `json:"status_code"`
	Error           *string           `json:"error"`
	DurationMS      int64             `json:"duration_ms"`
	ResponseHeaders map[string]string `json:"response_headers"`
	ResponseBody    string            `json:"response_body"`
}

// Try sends a delivery's webhook to another URL, once, through the address
// guard. It has the endpoint's format and transform, but neither its secret nor its headers,
// and the delivery stays as it is.
func (sv *Service) Try(ctx context.Context, by access.Actor, id ids.Delivery, sandbox string) (Trial, error) {
	delivery, webhook, err := sv.webhookOf(ctx, by.Reach, id)
	if err != nil {
		return Trial{}, err
	}
	if err := publish.CheckRecall(ctx, sv.pools.General, by, delivery.Event, webhook.Payload); err != nil {
		return Trial{}, err
	}
	address, err := sv.endpoints.ParseURL(sandbox)
	if err != nil {
		return Trial{}, err
	}
	body, err := sv.bodyOf(ctx, by.Reach, delivery, webhook)
	if err != nil {
		return Trial{}, err
	}
	if !sv.tries.TryTake(capacity.Claim{Tenant: delivery.Tenant, Amount: 1}) {
		return Trial{}, problem.New(http.StatusTooManyRequests, "too_many_tries",
			"this node has as many sandbox tries under way as it allows, which is at most %d for one tenant: wait for some to end",
			sv.maxTries).After(time.Second)
	}
	defer sv.tries.Give(delivery.Tenant, 1)
	if err := audit.Write(ctx, sv.pools.General, audit.Entry{
		Actor: by.Name, Action: "delivery.try", Tenant: delivery.Tenant, Subject: id.String(), Detail: "sent to " + address.Masked(),
	}); err != nil {
		return Trial{}, err
	}

	target := standIn(address.String())
	result := sv.sender.Send(ctx, sv.sender.Sign(webhook, body, target, time.Now()))
	endpoints.QuotableOf(address.String(), nil).Conceal(&result.Error, result.Header, &result.Body)
	trial := Trial{
		URL: address.Masked(), Secret: target.Private.Secret.Reveal(), DurationMS: result.Duration.Milliseconds(),
		ResponseHeaders: map[string]string{}, ResponseBody: history.ReadableBody(result.Header, result.Body),
	}
	maps.Copy(trial.ResponseHeaders, result.Header)
	if result.Status != 0 {
		trial.StatusCode = &result.Status
	}
	if result.Error != "" {
		trial.Error = &result.Error
	}
	return trial, nil
}

func standIn(url string) *endpoints.Target {
	return &endpoints.Target{Endpoint: endpoints.Defaults(), Private: endpoints.Private{URL: url, Secret: signing.NewSecret()}}
}

func (sv *Service) webhookOf(ctx context.Context, reach access.Reach, id ids.Delivery) (history.Delivery, send.Webhook, error) {
	delivery, err := history.New(sv.pools.General).Delivery(ctx, reach, id)
	if err != nil {
		return delivery, send.Webhook{}, err
	}
	event, payload, err := sv.eventOf(ctx, reach, delivery.Event)
	return delivery, newWebhook(event, payload, id, delivery.AttemptCount+1), err
}

// bodyOf is what a resend would send now.
func (sv *Service) bodyOf(ctx context.Context, reach access.Reach, delivery history.Delivery, webhook send.Webhook) (send.Body, error) {
	present, err := sv.endpoints.ShapeOf(ctx, reach, delivery.Endpoint)
	if err != nil {
		return send.Body{}, err
	}
	return shapeFor(ctx, webhook, present)
}

// newWebhook is what an attempt sends.
func newWebhook(event history.Event, payload []byte, delivery ids.Delivery, attempt int) send.Webhook {
	return send.Webhook{
		Event: event.ID, Tenant: event.Tenant, Type: event.Type, CorrelationID: event.CorrelationID, Tags: event.Tags,
		OrderingKey: *cmp.Or(event.OrderingKey, new("")), Payload: payload, Delivery: delivery, Attempt: attempt,
	}
}
