package resend

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/signing"
)

// Header is one line of a request.
type Header struct{ Name, Value string }

// Headers are Postrider's headers for one event. The signature is left out: it
// is not kept, as it would let a reader replay the webhook.
type Headers struct{ shared http.Header }

// Headers hashes an event's payload once, for any number of its attempts.
func (sv *Service) Headers(event history.Event, payload []byte) Headers {
	headers := sv.headersOf(newWebhook(event, payload, ids.Delivery{}, 0))
	if event.Erased {
		headers.shared.Del(send.HeaderIdempotencyKey) // It was made from the payload.
	}
	return headers
}

func (sv *Service) headersOf(webhook send.Webhook) Headers {
	return Headers{sv.sender.Headers(webhook, time.Time{})}
}

// Of returns, by name, the headers of an attempt at the given time.
func (h Headers) Of(delivery ids.Delivery, attempt int, at time.Time) (headers []Header) {
	header := h.shared.Clone()
	header.Set(signing.HeaderTimestamp, signing.Timestamp(at))
	header.Set(send.HeaderDelivery, delivery.String())
	header.Set(send.HeaderAttempt, strconv.Itoa(attempt))
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers = append(headers, Header{name, header.Get(name)})
	}
	return headers
}
