package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
)

func (h handlers) createKey(c echo.Context) error {
	var request access.KeyRequest
	if err := Decode(c, &request); err != nil {
		return err
	}
	return Answer(c, http.StatusCreated)(h.Keys.Create(c.Request().Context(), Actor(c), request))
}

func (h handlers) listKeys(c echo.Context) error {
	var f access.KeyFilter
	request, err := spanQuery(c, filters{"tenant": &f.Tenant}, &f.Span)
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Keys.List(c.Request().Context(), Actor(c).Reach, f, request))
}

func (h handlers) revokeKey(c echo.Context) error {
	var id ids.Key
	if err := pathID(c, &id); err != nil {
		return err
	}
	return NoContent(c, h.Keys.Revoke(c.Request().Context(), Actor(c), id))
}
