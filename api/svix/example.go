package svix

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// pingType has an example without being in the catalogue.
const pingType = "svix.ping"

type exampleIn struct {
	EventType    string `json:"eventType"`
	ExampleIndex int    `json:"exampleIndex"`
}

func (h handlers) sendExample(c echo.Context) error {
	var in exampleIn
	endpoint, missing := h.endpoint(c)
	if err := cmp.Or(api.Decode(c, &in), missing); err != nil {
		return err
	}
	payload, err := h.example(c, in)
	if err != nil {
		return err
	}
	ctx, by := c.Request().Context(), api.Actor(c)
	id, err := h.Publisher.Test(ctx, by, endpoint, publish.Sample{Type: in.EventType, Payload: payload}, api.CorrelationID(c))
	if err != nil {
		return messageFields.reword(err)
	}
	delivery, err := h.History.Delivery(ctx, by.Reach, id)
	sent := history.Message{ID: delivery.Event, Type: delivery.Type, IdempotencyKey: delivery.IdempotencyKey, Payload: payload}
	return api.Answer(c, http.StatusOK)(view{content: true}.message(sent), err)
}

// example returns one of the examples in the type's schema, where the type's own example stands for the first.
func (h handlers) example(c echo.Context, in exampleIn) (input.Raw, error) {
	if in.EventType == "" {
		return nil, problem.Missing("eventType", "name the type whose example is to be sent")
	}
	examples := []json.RawMessage{json.RawMessage(`{"success": true}`)}
	if in.EventType != pingType {
		eventType, err := h.Catalogue.Get(c.Request().Context(), api.Actor(c).Reach, in.EventType)
		if err != nil {
			return nil, err
		}
		var schema struct {
			Examples []json.RawMessage `json:"examples"`
		}
		_ = json.Unmarshal(eventType.Schema, &schema) // There may be no schema, or one that is just true.
		if examples = schema.Examples; eventType.Example != nil {
			examples = append([]json.RawMessage{eventType.Example}, examples[min(1, len(examples)):]...)
		}
	}
	switch {
	case len(examples) == 0:
		return nil, problem.New(http.StatusBadRequest, "invalid_scheme", `the type %q has no example: give its schema "examples"`, in.EventType)
	case in.ExampleIndex < 0 || in.ExampleIndex >= len(examples):
		return nil, problem.Invalid("exampleIndex", "is %d, and must be from 0 to %d", in.ExampleIndex, len(examples)-1)
	}
	return input.Raw(examples[in.ExampleIndex]), nil
}
