package client

import (
	"context"
	"iter"
	"net/http"
	"strings"
	"time"
)

// Status is where a delivery stands.
type Status string

// The statuses of a delivery.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Dead      Status = "dead"
	Discarded Status = "discarded"
	Skipped   Status = "skipped"
)

// Delivery is one event on its way to one endpoint. What does not apply is zero.
type Delivery struct {
	ID            string    `json:"id"`
	EventID       string    `json:"event_id"`
	EndpointID    string    `json:"endpoint_id"`
	EndpointURL   string    `json:"endpoint_url"`
	Tenant        string    `json:"tenant"`
	Type          string    `json:"type"`
	Status        Status    `json:"status"`
	Reason        string    `json:"reason,omitempty"` // why it was given up, such as "exhausted"
	Cause         string    `json:"cause,omitempty"`  // how its last attempt failed
	Suspect       bool      `json:"suspect"`          // delivered only on the word of a 409
	Test          bool      `json:"test"`
	Interrupted   bool      `json:"interrupted"`
	AttemptCount  int       `json:"attempt_count"`
	NextAttemptAt time.Time `json:"next_attempt_at,omitzero"`
	AwaitsRun     bool      `json:"awaits_run,omitzero"` // it waits for its turn in a recovery, and has no NextAttemptAt
	RequestedBy   string    `json:"requested_by,omitempty"`
	Note          string    `json:"note,omitempty"`
	StatusSince   time.Time `json:"status_since"`
	CreatedAt     time.Time `json:"created_at"`
	// WaitingFor says what a pending delivery waits for, other than its next attempt:
	// "deliver_at", "pause", "discard", "dead_letter" or "earlier_delivery".
	WaitingFor string `json:"waiting_for,omitempty"`
	HeldBehind string `json:"held_behind,omitempty"` // the id of that dead letter or earlier delivery
	Recalled   bool   `json:"recalled"`
	// These five are its event's.
	IdempotencyKey string    `json:"idempotency_key"`
	Tags           []string  `json:"tags"`
	OrderingKey    string    `json:"ordering_key,omitempty"`
	DeliverAt      time.Time `json:"deliver_at,omitzero"`
	ExpiresAt      time.Time `json:"expires_at,omitzero"`
	// LastAttemptURL is where it last went. EndpointURL is where it would go now.
	LastAttemptURL string `json:"last_attempt_url,omitempty"`
	// Only [Client.Delivery] fills this.
	Attempts []Attempt `json:"attempts,omitzero"`
}

// Attempt is one request to an endpoint.
type Attempt struct {
	Number          int               `json:"number"`
	StartedAt       time.Time         `json:"started_at"`
	DurationMS      int               `json:"duration_ms"`
	URL             string            `json:"url"`
	StatusCode      int               `json:"status_code,omitempty"` // 0 if there was no answer
	Cause           string            `json:"cause,omitempty"`
	Error           string            `json:"error,omitempty"`
	MaybeReceived   bool              `json:"maybe_received"`
	ResponseHeaders map[string]string `json:"response_headers"`
	ResponseBody    string            `json:"response_body"` // the first 4 KiB
	RequestedBy     string            `json:"requested_by,omitempty"`
}

// DeliveryFilter picks deliveries. A zero field matches everything.
type DeliveryFilter struct {
	Statuses                   []Status
	Reasons                    []string
	Suspect                    bool // only suspect ones
	Tenant, Type, Cause        string
	EndpointID, EventID, RunID string
	Since, Until               time.Time
	// These three are the event's.
	Tag, CorrelationID, OrderingKey string
	// RecallID is a recall's run, and picks every delivery of the events that it took back.
	RecallID string
	// Received picks only those of which some attempt arrived, or may have.
	Received bool
}

func (f DeliveryFilter) filters() filters {
	statuses := make([]string, len(f.Statuses))
	for i, status := range f.Statuses {
		statuses[i] = string(status)
	}
	by := filters{
		"status": strings.Join(statuses, ","), "reason": strings.Join(f.Reasons, ","), "cause": f.Cause,
		"tenant": f.Tenant, "type": f.Type, "endpoint": f.EndpointID, "event": f.EventID, "run": f.RunID,
		"since": timeText(f.Since), "until": timeText(f.Until),
		"tag": f.Tag, "correlation_id": f.CorrelationID, "ordering_key": f.OrderingKey, "recall": f.RecallID,
	}
	if f.Suspect {
		by["suspect"] = "true"
	}
	if f.Received {
		by["received"] = "true"
	}
	return by
}

// Deliveries lists deliveries, newest first. It fetches pages as the loop goes, and ends after an error.
func (c *Client) Deliveries(ctx context.Context, f DeliveryFilter) iter.Seq2[Delivery, error] {
	return list[Delivery](ctx, c, "/deliveries", f.filters())
}

// Delivery returns a delivery, with its attempts.
func (c *Client) Delivery(ctx context.Context, id string) (Delivery, error) {
	return call[Delivery](ctx, c, request{method: http.MethodGet, path: "/deliveries/{}", id: id})
}

type noteBody struct {
	Note string `json:"note,omitempty"`
}

// Resend sends a delivery again, with a new retry budget. The note may be
// empty. A repeat would send it once more, so a lost answer is not retried.
func (c *Client) Resend(ctx context.Context, id, note string) (Delivery, error) {
	return call[Delivery](ctx, c, request{method: http.MethodPost, path: "/deliveries/{}/resend", id: id, body: noteBody{note}, once: true})
}

// Discard gives a delivery up. The note may be empty.
func (c *Client) Discard(ctx context.Context, id, note string) (Delivery, error) {
	return call[Delivery](ctx, c, request{method: http.MethodPost, path: "/deliveries/{}/discard", id: id, body: noteBody{note}})
}
