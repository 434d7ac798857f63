package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/ids"
)

func (h handlers) listRefusals(c echo.Context) error {
	var f outbox.Filter
	request, err := spanQuery(c, filters{"tenant": &f.Tenant, "q": &f.Text}, &f.Span)
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Refusals.List(c.Request().Context(), Actor(c).Reach, f, request))
}

func (h handlers) getRefusedPayload(c echo.Context) error {
	var id ids.Refusal
	if err := pathID(c, &id); err != nil {
		return err
	}
	payload, err := h.Refusals.Payload(c.Request().Context(), Actor(c).Reach, id)
	if err == nil {
		err = intake.Add(c.Request().Context(), len(payload))
	}
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, payload)
}

func (h handlers) dismissRefusal(c echo.Context) error {
	var id ids.Refusal
	if err := pathID(c, &id); err != nil {
		return err
	}
	return NoContent(c, h.Refusals.Dismiss(c.Request().Context(), Actor(c), id))
}
