package send

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/observe/tracing"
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
	Payload       []byte
	Delivery      ids.Delivery
	Attempt       int
	Traceparent   string // as package tracing gives it; may be empty
}

// Request is a signed webhook, ready to send.
type Request struct {
	Tenant  string // whose share of the spare sockets it uses
	URL     string
	Header  http.Header
	Body    []byte
	Timeout time.Duration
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

// Sign makes the request for an attempt that starts at the given time.
func (s *Sender) Sign(w Webhook, to *endpoints.Target, at time.Time) Request {
	header := s.Headers(w, at)
	id := header[signing.HeaderID][0]
	header[signing.HeaderSignature] = []string{signing.Sign(id, at, w.Payload, to.Private.Secrets(at)...)}
	for name, value := range to.Private.Headers {
		// An endpoint may have a header of this name, as not every webhook has ours.
		if w.OrderingKey == "" || !strings.EqualFold(name, HeaderOrderingKey) {
			header.Set(name, value)
		}
	}
	if legacy := to.Private.Legacy; legacy != nil {
		header.Set(legacy.Header, legacy.Sign(id, at, w.Payload))
	}
	return Request{Tenant: w.Tenant, URL: to.Private.URL, Header: header, Body: w.Payload, Timeout: time.Duration(to.Timeout)}
}
