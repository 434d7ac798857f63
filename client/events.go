package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// StoredEvent is an event as the server keeps it. [Client.Payload] gives its payload.
type StoredEvent struct {
	ID             string    `json:"id"`
	Tenant         string    `json:"tenant"`
	Type           string    `json:"type"`
	IdempotencyKey string    `json:"idempotency_key"`
	CorrelationID  string    `json:"correlation_id"`
	Tags           []string  `json:"tags"`
	Channels       []string  `json:"channels,omitempty"`
	PayloadSize    int       `json:"payload_size"`
	DeliveryCount  int       `json:"delivery_count"`
	CopyOf         string    `json:"copy_of,omitempty"`
	OrderingKey    string    `json:"ordering_key,omitempty"`
	DeliverAt      time.Time `json:"deliver_at,omitzero"`
	ExpiresAt      time.Time `json:"expires_at,omitzero"`
	Recalled       bool      `json:"recalled"`
	CreatedAt      time.Time `json:"created_at"`
	// PayloadRemovedAt is when retention took the payload and the stored answers, if it has.
	PayloadRemovedAt time.Time `json:"payload_removed_at,omitzero"`
	// Only [Client.Event] fills these.
	Deliveries []Delivery   `json:"deliveries,omitzero"`
	PassedOver []PassedOver `json:"passed_over,omitzero"`
	Copies     []string     `json:"copies,omitzero"`
}

// PassedOver says why an endpoint got no delivery of an event.
type PassedOver struct {
	EndpointID  string `json:"endpoint_id"`
	EndpointURL string `json:"endpoint_url,omitempty"`
	Reason      string `json:"reason"`
	Detail      string `json:"detail,omitempty"`
}

// EventFilter narrows [Client.Events]. A zero field matches everything.
type EventFilter struct {
	Tenant, Type, IdempotencyKey, CorrelationID, Tag string
	// Text is looked for in the key, tags and payload, within a tenant and a span of time.
	Text         string
	Since, Until time.Time
}

// Events lists events, newest first. It fetches pages as the loop goes, and ends after an error.
func (c *Client) Events(ctx context.Context, f EventFilter) iter.Seq2[StoredEvent, error] {
	return list[StoredEvent](ctx, c, "/events", filters{
		"tenant": f.Tenant, "type": f.Type, "idempotency_key": f.IdempotencyKey, "correlation_id": f.CorrelationID,
		"tag": f.Tag, "q": f.Text, "since": timeText(f.Since), "until": timeText(f.Until),
	})
}

// Event returns an event, with its fate at each endpoint.
func (c *Client) Event(ctx context.Context, id string) (StoredEvent, error) {
	return call[StoredEvent](ctx, c, request{method: http.MethodGet, path: "/events/{}", id: id})
}

// Payload returns the exact bytes of an event's payload.
func (c *Client) Payload(ctx context.Context, eventID string) ([]byte, error) {
	return c.send(ctx, request{method: http.MethodGet, path: "/events/{}/payload", id: eventID})
}
