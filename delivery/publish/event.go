package publish

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const maxTags = 20

// Event is what a producer sends.
type Event = queue.Event

// submission is an event that has been checked, on its way to the database.
type submission struct {
	queue.Accepted
	place int // among the items of its batch
	// refusal is the answer unless the event turns out to be stored already.
	refusal       *problem.Error
	schemaChecked bool
	// routes are its tenant's endpoints, once a commit has handed it back for want of knowing them.
	routes   []endpoints.Route
	weight   int
	verdicts map[string]filterVerdict // by the filter's source
}

func (p *Publisher) check(reach access.Reach, e Event) (s *submission, err error) {
	if e.Tenant, err = reach.Tenant(e.Tenant); err != nil {
		return nil, err
	}
	if e.Type, err = input.RequiredName("type", e.Type, `say what happened, such as "invoice.paid"`); err != nil {
		return nil, err
	}
	if err = checkPayload(e.Payload, p.config.MaxPayload); err != nil {
		return nil, err
	}
	if e.IdempotencyKey, err = checkKey(e.IdempotencyKey); err != nil {
		return nil, err
	}
	if e.CorrelationID, err = input.Name("correlation_id", e.CorrelationID); err != nil {
		return nil, err
	}
	if e.Tags, err = CheckTags(e.Tags); err != nil {
		return nil, err
	}
	if e.Channels, err = input.Channels("channels", e.Channels); err != nil {
		return nil, err
	}
	if e.OrderingKey, err = input.Name("ordering_key", e.OrderingKey); err != nil {
		return nil, err
	}
	times, err := readTimes(e)
	if err != nil {
		return nil, err
	}
	accepted := queue.Accepted{Event: e, Times: times, ID: ids.New[ids.Event](), SHA256: sha256.Sum256(e.Payload)}
	if e.CorrelationID == "" {
		accepted.CorrelationID = queue.OwnCorrelationID(accepted.ID)
	}
	return &submission{Accepted: accepted, weight: weightOf(e.Payload, 1, 0)}, nil
}

func checkPayload(payload []byte, limit bytesize.Size) error {
	switch {
	case len(payload) == 0 || string(payload) == "null":
		return problem.Missing("payload", "give the JSON value that subscribers receive, and {} if there is nothing to say")
	case bytesize.Size(len(payload)) > limit:
		return problem.TooLarge("payload", "is %d bytes, and the limit is %v", len(payload), limit)
	case input.TooDeep(payload):
		return problem.Invalid("payload", "is nested too deep: the limit is %d levels", input.MaxDepth)
	}
	return nil
}

func checkKey(key string) (string, error) {
	key, err := input.Name("idempotency_key", key)
	if err == nil && key == "" {
		missing := problem.New(http.StatusBadRequest, "idempotency_key_required",
			`idempotency_key is required, as a field or an Idempotency-Key header: use a value that is the same each time this event is sent, such as "order-1042-paid"`)
		missing.Field = "idempotency_key"
		return "", missing
	}
	return key, err
}

// CheckTags returns the tags as they are stored.
func CheckTags(tags []string) (checked []string, err error) {
	if len(tags) > maxTags {
		return nil, problem.Invalid("tags", "has %d entries, and the limit is %d", len(tags), maxTags)
	}
	for i, tag := range tags {
		if tag, err = input.Name(fmt.Sprintf("tags[%d]", i), tag); err != nil {
			return nil, err
		}
		if tag != "" && !slices.Contains(checked, tag) {
			checked = append(checked, tag)
		}
	}
	return checked, nil
}
