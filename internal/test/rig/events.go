package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// Event is an event to publish.
type Event struct {
	Tenant         string `json:"tenant"`
	Type           string `json:"type"`
	IdempotencyKey string `json:"idempotency_key"`
	// Payload is JSON text. It is sent byte for byte.
	Payload []byte `json:"-"`
}

// Published is the answer to a publish.
type Published struct {
	ID         string `json:"id"`
	Deliveries int    `json:"deliveries"`
	Duplicate  bool   `json:"duplicate"`
}

// Publish publishes one event. A refusal is a *Problem. After any other error
// the event may or may not be stored.
func (c *Client) Publish(ctx context.Context, event Event) (Published, error) {
	head, err := json.Marshal(event)
	if err != nil {
		return Published{}, err
	}
	// Spliced in, because json.Marshal rewrites even a RawMessage.
	body := fmt.Appendf(head[:len(head)-1], `,"payload":%s}`, event.Payload)
	var published Published
	err = c.do(ctx, http.MethodPost, "/v1/events", body, &published)
	return published, err
}
