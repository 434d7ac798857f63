package svix

import (
	"bytes"
	"encoding/json"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const messagePrefix = "evt_"

type messageOut struct {
	ID        string          `json:"id"`
	EventID   *string         `json:"eventId"`
	EventType string          `json:"eventType"`
	Payload   json.RawMessage `json:"payload"`
	Channels  []string        `json:"channels"`
	Tags      []string        `json:"tags"`
	DeliverAt *time.Time      `json:"deliverAt,omitempty"`
	Timestamp time.Time       `json:"timestamp"`
}

func (v view) message(m history.Message) messageOut {
	out := messageOut{
		ID: m.ID.String(), EventID: eventIDOf(m), EventType: m.Type, Payload: v.payload(m), Channels: m.Channels, Tags: m.Tags, Timestamp: m.ID.Time(),
	}
	if m.DeliverAt != nil && !v.strict {
		out.DeliverAt = new(m.DeliverAt.UTC())
	}
	return out
}

// eventIDOf returns the event's key, if that could be an eventId.
func eventIDOf(m history.Message) *string {
	if !plainName.MatchString(m.IdempotencyKey) {
		return nil
	}
	return &m.IdempotencyKey
}

// wrappedPayload shows JSON that is no object, on which an SDK would fail with the whole page.
type wrappedPayload struct {
	Raw string `json:"raw"`
}

func (v view) payload(m history.Message) json.RawMessage {
	switch {
	case v.content && m.PayloadGone:
		return json.RawMessage(`{"expired":true}`)
	case !v.content || m.Payload == nil:
		return json.RawMessage(`{}`)
	case bytes.HasPrefix(bytes.TrimSpace(m.Payload), []byte("{")):
		return m.Payload
	}
	wrapped, _ := json.Marshal(wrappedPayload{string(m.Payload)}) // a string always can be
	return wrapped
}

// messages reads those of the path's application.
func (h handlers) messages(c echo.Context, withPayload bool) (history.Messages, error) {
	tenant, err := h.app(c)
	return h.History.Messages(api.Actor(c).Reach, tenant, withPayload), err
}

// message returns the one that the path names by its id or its eventId.
func (h handlers) message(c echo.Context, withPayload bool) (found history.Message, err error) {
	messages, err := h.messages(c, withPayload)
	name, exists := api.PathText(c, "msg"), false
	if err == nil && checkPlain("msg", name) == nil {
		found, exists, err = messages.Named(c.Request().Context(), name)
	}
	if err == nil && !exists {
		err = problem.New(http.StatusNotFound, "not_found", "there is no message %q", input.Excerpt(name))
	}
	return found, err
}

func (h handlers) getMessage(c echo.Context) error {
	v, err := readView(c)
	if err != nil {
		return err
	}
	found, err := h.message(c, v.content)
	return api.Answer(c, http.StatusOK)(v.message(found), err)
}

func (h handlers) listMessages(c echo.Context) error {
	s, err := readSearch(c, params{})
	if err != nil {
		return err
	}
	messages, err := h.messages(c, s.content)
	if err != nil {
		return err
	}
	walk, err := s.walk(messagePrefix)
	if err != nil {
		return err
	}
	rows, err := messages.Walk(c.Request().Context(), s.filter, walk)
	return api.Answer(c, http.StatusOK)(searchPage(s, rows, func(m history.Message) string { return m.ID.String() }, s.message), err)
}

func (h handlers) expungeMessage(c echo.Context) error {
	found, err := h.message(c, false)
	if err != nil {
		return err
	}
	return api.NoContent(c, h.Eraser.Payload(c.Request().Context(), api.Actor(c), found.ID))
}
