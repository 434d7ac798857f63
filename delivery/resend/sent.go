package resend

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints/shape"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/signing"
)

// shownBody is how much of a body is shown. A page may have 40.
const shownBody = 16 << 10

// Header is one line of a request.
type Header struct{ Name, Value string }

// Sent is Postrider's part of an attempt's request. The signature is left out: it
// is not kept, as it would let a reader replay the webhook.
type Sent struct {
	Headers []Header // by name; nil if no request could be made
	// Body is nil if the payload itself was sent.
	Body *SentBody
}

// SentBody is what a format or a transform made of a payload.
type SentBody struct {
	Text    string
	Size    int  // in bytes
	Cut     bool // Text is only its start
	Unknown bool // it cannot be made again, as when the payload is erased

	contentType string
}

// Requests makes one event's requests again. It hashes the payload once, and makes each body once.
type Requests struct {
	reader  *history.Reader
	webhook send.Webhook
	gone    bool // the payload is
	shared  http.Header
	bodies  map[int64]*SentBody // by their shapes' ids
}

// Requests returns those of an event that the caller has read.
func (sv *Service) Requests(event history.Event, payload []byte) *Requests {
	webhook := newWebhook(event, payload, ids.Delivery{}, 0)
	r := &Requests{
		reader: history.New(sv.pools.General), webhook: webhook, gone: !event.HasPayload(),
		shared: sv.sender.Headers(webhook, time.Time{}), bodies: map[int64]*SentBody{},
	}
	if r.gone {
		r.shared.Del(send.HeaderIdempotencyKey) // It was made from the payload.
	}
	return r
}

// Of returns what an attempt sent, whatever has become of its endpoint's settings since.
func (r *Requests) Of(ctx context.Context, delivery ids.Delivery, attempt history.Attempt) (sent Sent, err error) {
	if attempt.Cause != nil && *attempt.Cause == cause.TransformFailed {
		return sent, nil
	}
	header := r.shared.Clone()
	header.Set(signing.HeaderTimestamp, signing.Timestamp(attempt.StartedAt))
	header.Set(send.HeaderDelivery, delivery.String())
	header.Set(send.HeaderAttempt, strconv.Itoa(attempt.Number))
	if attempt.ShapeID != 0 {
		if sent.Body = r.bodies[attempt.ShapeID]; sent.Body == nil {
			if sent.Body, err = r.shapeAgain(ctx, attempt); err != nil {
				return sent, err
			}
			r.bodies[attempt.ShapeID] = sent.Body
		}
		if header.Set("Content-Type", sent.Body.contentType); sent.Body.Unknown {
			header.Del("Content-Type") // It may depend on what a transform gave.
		}
	}
	sent.Headers = inOrder(header)
	return sent, nil
}

func (r *Requests) shapeAgain(ctx context.Context, attempt history.Attempt) (*SentBody, error) {
	if r.gone {
		return &SentBody{Unknown: true}, nil
	}
	then, found, err := r.reader.ShapeOf(ctx, attempt)
	if !found {
		return &SentBody{Unknown: true}, err
	}
	body, err := r.webhook.Shaped(ctx, then)
	if _, failed := errors.AsType[*shape.Failure](err); failed { // A node that has lost its lease stores that as an interruption.
		return &SentBody{Unknown: true}, nil
	}
	size := len(body.Content)
	text := strings.ToValidUTF8(string(body.Content[:min(size, shownBody)]), "")
	return &SentBody{Text: text, Size: size, Cut: size > shownBody, contentType: body.ContentType}, err
}

func inOrder(header http.Header) (headers []Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers = append(headers, Header{name, header[name][0]})
	}
	return headers
}
