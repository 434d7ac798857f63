package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/page"
)

func (h handlers) createKey(c echo.Context) error {
	var request access.KeyRequest
	if err := decode(c, &request); err != nil {
		return err
	}
	return answer(c, http.StatusCreated)(h.Keys.Create(c.Request().Context(), actor(c), request))
}

func (h handlers) listKeys(c echo.Context) error {
	var f access.KeyFilter
	var since, until string
	request, err := listQuery(c, filters{"tenant": &f.Tenant, "since": &since, "until": &until})
	if err != nil {
		return err
	}
	if f.Span, err = page.ParseSpan(since, until); err != nil {
		return err
	}
	return answer(c, http.StatusOK)(h.Keys.List(c.Request().Context(), actor(c).Reach, f, request))
}

func (h handlers) revokeKey(c echo.Context) error {
	var id ids.Key
	if err := pathID(c, &id); err != nil {
		return err
	}
	if err := h.Keys.Revoke(c.Request().Context(), actor(c), id); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
