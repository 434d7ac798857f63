package queue

import (
	"crypto/sha256"
	"time"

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
	Channels       []string  `json:"channels"`
	OrderingKey    string    `json:"ordering_key"`
	// The times are as the producer wrote them. [Accepted] has them read.
	DeliverAt   string `json:"deliver_at"`
	ExpiresAt   string `json:"expires_at"`
	Traceparent string `json:"-"`
	// RequestKey is for a producer that has one key for the event and another for the request. It is only stored.
	RequestKey string `json:"-"`
}

// Accepted is an event that has passed its checks, with what Postrider adds to it.
type Accepted struct {
	Event
	ID     ids.Event
	SHA256 [sha256.Size]byte // of the payload
	Times  Times
	// Only, if set, is the one endpoint that gets the event, whatever it subscribes to.
	Only   ids.Endpoint
	CopyOf ids.Event
	Test   bool
	// RequestedBy names the person who sent a test or a copy.
	RequestedBy *string
}

// Times bound when an event's deliveries may start. Either may be zero.
type Times struct{ DeliverAt, ExpiresAt time.Time }
