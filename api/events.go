package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

func (h handlers) publish(c echo.Context) error {
	var receipt publish.Receipt
	span := h.startSpan(c)
	var event publish.Event
	err := h.readEvent(c, &event)
	if err == nil {
		event.Traceparent = span.Traceparent
		receipt, err = h.Publisher.Publish(c.Request().Context(), Actor(c).Reach, event)
		NameCorrelation(c, event, receipt)
	}
	h.Metrics.Published(receipt.Duplicate, err)
	span.End(func() tracing.Facts {
		if err != nil {
			return tracing.Facts{Failure: ProblemOf(c, err).Code}
		}
		return tracing.Facts{Event: receipt.ID, Tenant: event.Tenant, Type: event.Type}
	})
	return Answer(c, statusOf(receipt))(receipt, err)
}

func (h handlers) startSpan(c echo.Context) tracing.Span {
	return h.Tracer.Publish(tracing.FromHeaders(c.Request().Header))
}

func (h handlers) readEvent(c echo.Context, event *publish.Event) error {
	if err := decodeWithPayload(c, event, h.Publisher.MaxPayload()); err != nil {
		return err
	}
	for _, key := range c.Request().Header.Values("Idempotency-Key") {
		if given := strings.Trim(event.IdempotencyKey, " "); given != "" && key != "" && given != key {
			return problem.Invalid("idempotency_key", "and the Idempotency-Key header give different keys: send one")
		}
		event.IdempotencyKey = cmp.Or(key, event.IdempotencyKey)
	}
	own, err := input.Name("correlation_id", event.CorrelationID)
	if err != nil {
		return err
	}
	event.CorrelationID = cmp.Or(own, GivenCorrelationID(c))
	return nil
}

// NameCorrelation makes the answer carry the id that the event can be found by.
func NameCorrelation(c echo.Context, event publish.Event, receipt publish.Receipt) {
	id := event.CorrelationID
	if id == "" && !receipt.ID.IsZero() && !receipt.Duplicate {
		id = queue.OwnCorrelationID(receipt.ID)
	}
	if id != "" {
		c.Response().Header().Set(correlationHeader, id)
	}
}

func statusOf(receipt publish.Receipt) int {
	if receipt.Duplicate {
		return http.StatusOK
	}
	return http.StatusAccepted
}

func (h handlers) listEvents(c echo.Context) error {
	var f history.EventFilter
	request, err := spanQuery(c, filters{
		"tenant": &f.Tenant, "type": &f.Type, "idempotency_key": &f.IdempotencyKey, "correlation_id": &f.CorrelationID,
		"tag": &f.Tag, "q": &f.Text,
	}, &f.Span)
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.History.Events(c.Request().Context(), Actor(c).Reach, f, request))
}

func (h handlers) getEvent(c echo.Context) error {
	var id ids.Event
	if err := pathID(c, &id); err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.History.Event(c.Request().Context(), Actor(c).Reach, id))
}

func (h handlers) getPayload(c echo.Context) error {
	var id ids.Event
	if err := pathID(c, &id); err != nil {
		return err
	}
	payload, err := h.History.Payload(c.Request().Context(), Actor(c).Reach, id)
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, payload)
}

func (h handlers) copyEvent(c echo.Context) error {
	var id ids.Event
	var correction publish.Correction
	if err := cmp.Or(pathID(c, &id), decodeOptional(c, &correction, h.Publisher.MaxPayload())); err != nil {
		return err
	}
	correction.IdempotencyKey = cmp.Or(correction.IdempotencyKey, c.Request().Header.Get("Idempotency-Key"))
	receipt, err := h.Publisher.Copy(c.Request().Context(), Actor(c), id, correction)
	return Answer(c, statusOf(receipt))(receipt, err)
}
