package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/page"
)

func (h handlers) listTenants(c echo.Context) error {
	var span page.Span
	request, err := spanQuery(c, filters{}, &span)
	if err != nil {
		return err
	}
	return answer(c, http.StatusOK)(h.History.Tenants(c.Request().Context(), actor(c).Reach, span, request))
}

func (h handlers) createPortalLink(c echo.Context) error {
	var request access.LinkRequest
	if err := decodeOptional(c, &request, 0); err != nil {
		return err
	}
	return answer(c, http.StatusCreated)(h.Keys.NewPortalLink(c.Request().Context(), actor(c), h.PublicURL, pathText(c, "id"), request))
}
