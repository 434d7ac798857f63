package svix

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"mime"
	"strings"

	"github.com/google/uuid"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	// usualRetention is Svix's default in days, which some SDKs send unasked. So it stands for the installation's own.
	usualRetention = 90

	// These lead the key of an event that has no eventId. No eventId has a colon, so none can collide with them.
	requestKeyPrefix = "request:"
	noKeyPrefix      = "none:"
)

type messageIn struct {
	EventType       string         `json:"eventType"`
	Payload         input.Raw      `json:"payload"`
	EventID         *string        `json:"eventId"`
	Channels        []string       `json:"channels"`
	Tags            []string       `json:"tags"`
	DeliverAt       string         `json:"deliverAt"`
	Application     *applicationIn `json:"application"`
	RetentionDays   *int           `json:"payloadRetentionPeriod"`
	RetentionHours  *int           `json:"payloadRetentionHours"`
	Transformations rawParams      `json:"transformationsParams"`
}

// rawParams is how the SDKs send a payload that they are not to serialise.
type rawParams struct {
	RawPayload *string           `json:"rawPayload"`
	Headers    map[string]string `json:"headers"`
}

var messageFields = fieldNames{"type": "eventType", "deliver_at": "deliverAt", "tenant": "application"}

// event returns what is to be published, but for its tenant.
func (in messageIn) event(requestKey string) (e publish.Event, err error) {
	e = publish.Event{Type: in.EventType, Channels: in.Channels, Tags: in.Tags, DeliverAt: in.DeliverAt}
	if in.EventType == "" {
		return e, problem.Missing("eventType", `say what happened, such as "invoice.paid"`)
	}
	if requestKey, err = input.Name("idempotency-key", requestKey); err != nil {
		return e, err
	}
	switch {
	case in.EventID != nil:
		e.IdempotencyKey, e.RequestKey, err = *in.EventID, requestKey, checkPlain("eventId", *in.EventID)
	case requestKey == "":
		e.IdempotencyKey = noKeyPrefix + uuid.Must(uuid.NewV7()).String()
	case len(requestKeyPrefix+requestKey) > input.MaxName:
		digest := sha256.Sum256([]byte(requestKey))
		e.IdempotencyKey = requestKeyPrefix + hex.EncodeToString(digest[:])
	default:
		e.IdempotencyKey = requestKeyPrefix + requestKey
	}
	if err = cmp.Or(err, checkPlain("eventType", in.EventType), in.checkRetention(), in.Transformations.checkHeaders()); err != nil {
		return e, err
	}
	e.Payload, err = in.body()
	return e, err
}

func (in messageIn) checkRetention() error {
	const instead = "every payload is kept for as long as the installation's retention says, so leave it out"
	switch {
	case in.RetentionHours != nil:
		return unsupported("payloadRetentionHours", instead)
	case in.RetentionDays != nil && *in.RetentionDays != usualRetention:
		return unsupported("payloadRetentionPeriod", instead)
	}
	return nil
}

// body returns the bytes that subscribers get.
func (in messageIn) body() (input.Raw, error) {
	raw := in.Transformations.RawPayload
	switch {
	case raw == nil && len(in.Payload) == 0:
		return nil, problem.Missing("payload", "give the JSON object that subscribers receive")
	case raw == nil && in.Payload.Kind() != '{':
		return nil, problem.Invalid("payload", "must be an object: send other JSON as transformationsParams.rawPayload")
	case raw == nil:
		return in.Payload, nil
	}
	value, err := input.Payload([]byte(*raw))
	if err != nil || value.Kind() == 'n' || strings.HasPrefix(*raw, "\ufeff") {
		return nil, problem.Invalid("transformationsParams.rawPayload",
			"must be JSON other than null, as Postrider stores no other payload: to send another kind of body, give the endpoint a transform")
	}
	return input.Raw(*raw), nil // with any white space around it, which the checked value has lost
}

func (p rawParams) checkHeaders() error {
	for name, value := range p.Headers {
		if kind, _, _ := mime.ParseMediaType(value); !strings.EqualFold(name, "Content-Type") || kind != "application/json" {
			return unsupported("transformationsParams.headers", "a message has no headers of its own and is application/json, so set them on the endpoint")
		}
	}
	return nil
}
