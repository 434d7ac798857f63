package queue

import (
	"crypto/sha256"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// Event is what a producer sends. Every way in fills this struct. A field that
// an attempt needs must also be read by [Store.Load], or only an offer would have it.
type Event struct {
	Tenant         string    `json:"tenant"`
	Type           string    `json:"type"`
	Payload        input.Raw `json:"payload"`
	IdempotencyKey string    `json:"idempotency_key"`
	CorrelationID  string    `json:"correlation_id"`
	Tags           []string  `json:"tags"`
	Traceparent    string    `json:"-"`
}

// Accepted is an event that has passed its checks, with what Postrider adds to it.
type Accepted struct {
	Event
	ID     ids.Event
	SHA256 [sha256.Size]byte // of the payload
	// Only, if set, is the one endpoint that gets the event, whatever it subscribes to.
	Only   ids.Endpoint
	CopyOf ids.Event
	Test   bool
	// RequestedBy names the person who sent a test or a copy.
	RequestedBy *string
}
