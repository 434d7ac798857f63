package publish

import (
	"context"
	"crypto/rand"
	"encoding/json"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Sample is what a test event carries. Both fields are optional.
type Sample struct {
	Type    string    `json:"type"`
	Payload input.Raw `json:"payload"`
}

type testPayload struct {
	Test     bool         `json:"test"`
	Endpoint ids.Endpoint `json:"endpoint_id"`
	Message  string       `json:"message"`
}

// Test publishes an event to one endpoint, whatever its state and backlog. The
// delivery goes ahead of all others and gets one attempt.
func (p *Publisher) Test(ctx context.Context, by access.Actor, to endpoints.Endpoint, sample Sample, correlationID string) (_ ids.Delivery, err error) {
	event := Event{Tenant: to.Tenant, Type: sample.Type, Payload: sample.Payload, IdempotencyKey: "test-" + rand.Text(), CorrelationID: correlationID}
	if event.Type == "" && by.Subscriber { // The portal does not name Postrider.
		event.Type = "webhook.test"
	} else if event.Type == "" {
		event.Type = "postrider.test"
	}
	if event.Payload == nil {
		if event.Payload, err = json.Marshal(testPayload{true, to.ID, "This is a test webhook. It needs no action."}); err != nil {
			return ids.Delivery{}, err
		}
	}
	s, err := p.check(by.Reach, event)
	if err != nil {
		return ids.Delivery{}, err
	}
	if sample.Type != "" {
		if err := p.checkSampleType(ctx, by.Reach, to, s.Type); err != nil {
			return ids.Delivery{}, err
		}
	}
	s.Only, s.Test, s.RequestedBy = to.ID, true, &by.Name
	stored, err := p.submitOne(ctx, s)
	if err != nil {
		return ids.Delivery{}, err
	}
	if stored.delivery.IsZero() {
		return ids.Delivery{}, problem.NotFound(to.ID) // deleted meanwhile
	}
	return stored.delivery, audit.Write(context.WithoutCancel(ctx), p.config.Pools.General, audit.Entry{
		Actor: by.Name, Action: "endpoint.test", Tenant: to.Tenant, Subject: to.ID.String(), Detail: "with " + s.ID.String(),
	})
}

// checkSampleType keeps a customer to the types that they can see, so that one which is hidden is refused like one that does not exist.
func (p *Publisher) checkSampleType(ctx context.Context, reach access.Reach, to endpoints.Endpoint, eventType string) error {
	if reach.IsCustomer() {
		if _, err := p.config.Catalogue.Get(ctx, reach, eventType); err != nil {
			return err
		}
	}
	_, err := p.recipient(ctx, p.config.Pools.General, to.Tenant, eventType, to.ID)
	return err
}
