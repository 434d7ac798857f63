package svix

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

func (h handlers) createMessage(c echo.Context) error {
	var receipt publish.Receipt
	span := h.Tracer.Publish(tracing.FromHeaders(c.Request().Header))
	event, v, err := h.readMessage(c)
	if err == nil {
		event.CorrelationID, event.Traceparent = api.GivenCorrelationID(c), span.Traceparent
		receipt, err = h.publish(c, event)
		api.NameCorrelation(c, event, receipt)
	}
	h.Metrics.Published(receipt.Duplicate, err)
	span.End(func() tracing.Facts {
		if err != nil {
			return tracing.Facts{Failure: api.ProblemOf(c, err).Code}
		}
		return tracing.Facts{Event: receipt.ID, Tenant: event.Tenant, Type: event.Type}
	})
	if err != nil {
		return err
	}
	stored := asStored(receipt.ID, event)
	if receipt.Duplicate {
		stored, err = h.firstMessage(c, receipt.ID, event)
	}
	return api.Answer(c, http.StatusAccepted)(v.message(stored), err)
}

func (h handlers) readMessage(c echo.Context) (event publish.Event, v view, err error) {
	if v, err = readView(c); err != nil {
		return event, v, err
	}
	body, err := api.ReadBody(c, h.Publisher.MaxPayload())
	if err != nil {
		return event, v, err
	}
	var in messageIn
	if err := input.Decode(body, &in); err != nil {
		return event, v, err
	}
	event, err = in.event(c.Request().Header.Get("Idempotency-Key"))
	if err = cmp.Or(err, h.refuseArchived("eventType", event.Type)); err == nil {
		event.Tenant, err = h.appOrCreate(c, in.Application)
	}
	return event, v, err
}

// publish counts any second use of a key as a duplicate, as Svix does not compare the two messages.
func (h handlers) publish(c echo.Context, event publish.Event) (publish.Receipt, error) {
	receipt, err := h.Publisher.Publish(c.Request().Context(), api.Actor(c).Reach, event)
	if reused, ok := errors.AsType[*problem.Error](err); ok && !reused.EventID.IsZero() {
		return publish.Receipt{ID: reused.EventID, Duplicate: true}, nil
	}
	return receipt, messageFields.reword(err)
}

// asStored spares a new message the reading of what was just written. The event has passed these checks.
func asStored(id ids.Event, e publish.Event) history.Message {
	m := history.Message{ID: id, Type: e.Type, IdempotencyKey: e.IdempotencyKey, Payload: e.Payload}
	m.Channels, _ = input.Channels("channels", e.Channels)
	m.Tags, _ = publish.CheckTags(e.Tags)
	if at, _ := input.ZonedTime("deliverAt", e.DeliverAt); !at.IsZero() {
		m.DeliverAt = &at
	}
	return m
}

// firstMessage returns the message that holds the key, if this request is a retry of the one that made it.
func (h handlers) firstMessage(c echo.Context, id ids.Event, again publish.Event) (history.Message, error) {
	by := api.Actor(c)
	// The key may publish to this tenant, and the message may be one that a customer's reach does not see.
	found, err := h.History.Messages(access.Only(again.Tenant), again.Tenant, true).ByID(c.Request().Context(), id)
	first, exists := found[id]
	switch {
	case err != nil || !exists:
		return first, cmp.Or[error](err, problem.New(http.StatusServiceUnavailable, "unavailable", "the message that held this key was removed just now: send it again"))
	case eventIDOf(first) != nil && (again.RequestKey == "" || again.RequestKey != first.RequestKey):
		return first, problem.Conflict("conflict", "eventId %q belongs to message %s: give a new message another", again.IdempotencyKey, id)
	case (!by.May(access.Read) || by.Reach.IsCustomer()) && !bytes.Equal(first.Payload, again.Payload):
		// Knowing a key must not show the message to someone who may not read every one.
		return history.Message{ID: id, Type: again.Type, IdempotencyKey: first.IdempotencyKey}, nil
	}
	return first, nil
}
