package queue

import (
	"crypto/sha256"
	"time"

	"github.com/google/uuid"

	"example.com/postrider/internal/pg/db"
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

// An event's row leaves out what can be worked out from the rest of it. These read those columns.
const (
	CorrelationID = `coalesce(correlation_id, events.id::text)`
	// PayloadHash is empty once the payload is erased.
	PayloadHash = `coalesce(payload_sha256, sha256(events.payload))`
)

// quickToHash is the size up to which a payload's hash is not stored. A larger one would have to be unpacked for it.
const quickToHash = 1800

// Correlated is the condition that an event has one of the correlation ids.
func Correlated(where *db.Where, correlationIDs ...string) string {
	given := `correlation_id = ANY (` + where.Arg(correlationIDs) + `)`
	var own []uuid.UUID
	for _, text := range correlationIDs {
		if id, err := uuid.Parse(text); err == nil && id.String() == text {
			own = append(own, id)
		}
	}
	if own == nil {
		return given
	}
	return `(` + given + ` OR correlation_id IS NULL AND events.id = ANY (` + where.Arg(own) + `))`
}

// OwnCorrelationID is the correlation id of an event that was published without one.
func OwnCorrelationID(id ids.Event) string { return uuid.UUID(id).String() }

// storedCorrelationID is empty if it is the event's own.
func (e *Accepted) storedCorrelationID() string {
	if e.CorrelationID == OwnCorrelationID(e.ID) {
		return ""
	}
	return e.CorrelationID
}

func (e *Accepted) storedHash() []byte {
	if len(e.Payload) <= quickToHash {
		return nil
	}
	return e.SHA256[:]
}
