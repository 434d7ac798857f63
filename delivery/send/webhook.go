package send

import (
	"net/http"
	"strconv"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/signing"
)

// The headers that depend on the event, the delivery and the attempt.
const (
	HeaderIdempotencyKey = "X-Idempotency-Key"
	HeaderDelivery       = "X-Delivery-Id"
	HeaderAttempt        = "X-Delivery-Attempt"
	HeaderOrderingKey    = "X-Ordering-Key"
)

// Webhook is one attempt's worth of an event.
type Webhook struct {
	Event         ids.Event
	Tenant        string
	Type          string
	CorrelationID string
	OrderingKey   string // may be empty
	Tags          []string
	Payload       []byte // as it was published
	Delivery      ids.Delivery
	Attempt       int
	Traceparent   string // as package tracing gives it; may be empty
	// Memory is what a body other than the payload counts against. The caller repays it. It may be nil.
	Memory *capacity.Loan
}

// Request is a signed webhook, ready to send.
type Request struct {
	Tenant  string // whose share of the spare sockets it uses
	URL     string
	Header  http.Header
	Body    []byte
	Timeout time.Duration
	// Endpoint owns the tokens and the connections that OAuth2 and TLS call for.
	Endpoint ids.Endpoint
	OAuth2   *endpoints.OAuth2
	TLS      *endpoints.TLS
	// StartBy is when what allowed the request becomes too old to act on. It is zero for no such time.
	StartBy time.Time
	// Paced is set if it has a slot of a rate limit.
	Paced bool
}

// Headers returns those of an attempt's headers that do not depend on its endpoint.
func (s *Sender) Headers(w Webhook, at time.Time) http.Header {
	id := w.Event.String()
	header := http.Header{
		"Content-Type":          {"application/json"},
		"User-Agent":            {s.config.UserAgent},
		signing.HeaderID:        {id},
		signing.HeaderTimestamp: {signing.Timestamp(at)},
		HeaderIdempotencyKey:    {signing.IdempotencyKey(s.config.Namespace, id, w.Payload)},
		"X-Event-Id":            {id},
		"X-Event-Type":          {w.Type},
		"X-Event-Time":          {w.Event.Time().Format(time.RFC3339Nano)},
		"X-Tenant-Id":           {w.Tenant},
		HeaderDelivery:          {w.Delivery.String()},
		HeaderAttempt:           {strconv.Itoa(w.Attempt)},
		"X-Correlation-Id":      {w.CorrelationID},
	}
	if w.OrderingKey != "" {
		header[HeaderOrderingKey] = []string{w.OrderingKey}
	}
	tracing.SetHeaders(header, w.Traceparent)
	return header
}
