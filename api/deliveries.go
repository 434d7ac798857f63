package api

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/ids"
)

type noteBody struct {
	Note string `json:"note"`
}

func (h handlers) listDeliveries(c echo.Context) error {
	var f history.DeliveryFilter
	request, err := listQuery(c, filters{
		"status": &f.Status, "reason": &f.Reason, "cause": &f.Cause, "suspect": &f.Suspect, "tenant": &f.Tenant,
		"endpoint": &f.Endpoint, "event": &f.Event, "type": &f.Type, "since": &f.Since, "until": &f.Until,
	})
	if err != nil {
		return err
	}
	return answer(c, http.StatusOK)(h.History.Deliveries(c.Request().Context(), actor(c).Reach, f, request))
}

func (h handlers) getDelivery(c echo.Context) error {
	var id ids.Delivery
	if err := pathID(c, &id); err != nil {
		return err
	}
	delivery, err := h.History.Delivery(c.Request().Context(), actor(c).Reach, id)
	if err != nil {
		return err
	}
	return answer(c, http.StatusOK)(h.History.WithAttempts(c.Request().Context(), delivery))
}

func (h handlers) resendDelivery(c echo.Context) error {
	var id ids.Delivery
	var body noteBody
	if err := cmp.Or(pathID(c, &id), decodeOptional(c, &body, 0)); err != nil {
		return err
	}
	return answer(c, http.StatusAccepted)(h.Desk.Resend(c.Request().Context(), actor(c), id, body.Note))
}

func (h handlers) discardDelivery(c echo.Context) error {
	var id ids.Delivery
	var body noteBody
	if err := cmp.Or(pathID(c, &id), decodeOptional(c, &body, 0)); err != nil {
		return err
	}
	return answer(c, http.StatusOK)(h.Desk.Discard(c.Request().Context(), actor(c), id, body.Note))
}
