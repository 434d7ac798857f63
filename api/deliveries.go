package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
)

type noteBody struct {
	Note string `json:"note"`
}

func (h handlers) listDeliveries(c echo.Context) error {
	var f history.DeliveryFilter
	request, err := listQuery(c, f.Fields())
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.History.Deliveries(c.Request().Context(), Actor(c).Reach, f, request))
}

func (h handlers) getDelivery(c echo.Context) error {
	var id ids.Delivery
	if err := pathID(c, &id); err != nil {
		return err
	}
	delivery, err := h.History.Delivery(c.Request().Context(), Actor(c).Reach, id)
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.History.WithAttempts(c.Request().Context(), Actor(c).Reach, delivery))
}

func (h handlers) exportDeliveries(c echo.Context) error {
	var f history.DeliveryFilter
	var format string
	into := filters(f.Fields())
	into["format"] = &format
	if err := readQuery(c, into); err != nil {
		return err
	}
	export, err := h.History.Export(c.Request().Context(), Actor(c).Reach, f, format)
	if err != nil {
		return err
	}
	export.ServeHTTP(c.Response(), c.Request())
	return nil
}

// actOnDelivery is the route of an action that takes an optional note.
func actOnDelivery(status int, act func(context.Context, access.Actor, ids.Delivery, string) (history.Delivery, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		var id ids.Delivery
		var body noteBody
		if err := cmp.Or(pathID(c, &id), decodeOptional(c, &body, 0)); err != nil {
			return err
		}
		return Answer(c, status)(act(c.Request().Context(), Actor(c), id, body.Note))
	}
}

type sandboxBody struct {
	URL string `json:"url"`
}

func (h handlers) tryDelivery(c echo.Context) error {
	var id ids.Delivery
	var body sandboxBody
	if err := cmp.Or(pathID(c, &id), Decode(c, &body)); err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Resends.Try(c.Request().Context(), Actor(c), id, body.URL))
}

func (h handlers) getCurl(c echo.Context) error {
	var id ids.Delivery
	if err := pathID(c, &id); err != nil {
		return err
	}
	script, err := h.Resends.Curl(c.Request().Context(), Actor(c).Reach, id)
	if err != nil {
		return err
	}
	return c.String(http.StatusOK, script)
}
