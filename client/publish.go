package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

// Event is what a producer publishes.
type Event struct {
	// Tenant is the customer. It may be empty if the API key is bound to one.
	Tenant string `json:"tenant,omitempty"`
	// Type says what happened, such as "invoice.paid".
	Type string `json:"type"`
	// Payload is the JSON that subscribers receive, byte for byte. Only white
	// space around the value is dropped.
	Payload json.RawMessage `json:"payload,omitempty"`
	// IdempotencyKey is required. Make it from what happened, such as
	// "order-1042-paid", so that it is the same after the producer restarts.
	IdempotencyKey string `json:"idempotency_key"`
	// Tags, such as an order number, are for searches and filters.
	Tags          []string `json:"tags,omitempty"`
	CorrelationID string   `json:"correlation_id,omitempty"`
	// OrderingKey, such as an account's id, keeps the events that share it in
	// publish order at an endpoint with OrderByKey.
	OrderingKey string `json:"ordering_key,omitempty"`
	// Channels, such as a customer's projects, are up to 10 names. An endpoint
	// that has channels gets only the events that share one with it.
	Channels []string `json:"channels,omitempty"`
	// DeliverAt, if set, is the earliest time to send it, up to a year ahead.
	DeliverAt time.Time `json:"deliver_at,omitzero"`
	// ExpiresAt, if set, is the time after which no attempt starts.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// Receipt says that an event is stored, and committed to disk.
type Receipt struct {
	ID         string `json:"id"`
	Deliveries int    `json:"deliveries"`
	// Duplicate is true if the event was stored before, perhaps by an earlier
	// try of this same call. It is a success.
	Duplicate bool `json:"duplicate"`
}

// Publish stores an event for delivery. It is always safe to call again with
// the same event.
func (c *Client) Publish(ctx context.Context, event Event) (Receipt, error) {
	body, err := event.encode()
	if err != nil {
		return Receipt{}, err
	}
	receipt, err := call[Receipt](ctx, c, request{method: http.MethodPost, path: "/events", body: body})
	if err == nil && receipt.ID == "" {
		err = errStrangeAnswer
	}
	return receipt, err
}

// encode splices the payload in, because json.Marshal would compact and escape it.
func (e Event) encode() ([]byte, error) {
	if err := cmp.Or(e.checkText(), checkYear("deliver_at", e.DeliverAt), checkYear("expires_at", e.ExpiresAt)); err != nil {
		return nil, err
	}
	payload := e.Payload
	e.Payload = nil
	envelope, err := json.Marshal(e)
	if err != nil || len(payload) == 0 {
		return envelope, err // the server says what is missing
	}
	if !json.Valid(payload) || !utf8.Valid(payload) {
		return nil, invalid("payload", "must be one JSON value, in UTF-8")
	}
	return slices.Concat(envelope[:len(envelope)-1], []byte(`,"payload":`), payload, []byte("}")), nil
}

// checkText refuses what json.Marshal would replace, making two keys into one.
func (e Event) checkText() error {
	broken := func(text string) bool { return !utf8.ValidString(text) }
	for _, field := range [][2]string{
		{"tenant", e.Tenant}, {"type", e.Type}, {"idempotency_key", e.IdempotencyKey}, {"correlation_id", e.CorrelationID}, {"ordering_key", e.OrderingKey},
	} {
		if broken(field[1]) {
			return invalid(field[0], "is not valid UTF-8")
		}
	}
	if slices.ContainsFunc(e.Tags, broken) {
		return invalid("tags", "is not valid UTF-8")
	}
	if slices.ContainsFunc(e.Channels, broken) {
		return invalid("channels", "is not valid UTF-8")
	}
	return nil
}

// checkYear names the field of a time that JSON cannot hold, such as milliseconds that were read as seconds.
func checkYear(field string, t time.Time) error {
	if year := t.Year(); year < 0 || year > 9999 {
		return invalid(field, fmt.Sprintf("is in the year %d", year))
	}
	return nil
}
