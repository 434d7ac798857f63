package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/page"
)

func (h handlers) mountTenantRecords(router *echo.Echo) {
	router.GET("/v1/tenants", h.listTenants, h.need(access.Read))
}

func (h handlers) listTenants(c echo.Context) error {
	var span page.Span
	request, err := spanQuery(c, filters{}, &span)
	if err != nil {
		return err
	}
	return answer(c, http.StatusOK)(h.History.Tenants(c.Request().Context(), actor(c).Reach, span, request))
}
