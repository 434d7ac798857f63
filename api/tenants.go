package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

func (h handlers) mountTenantRecords(router *echo.Echo) {
	router.GET("/v1/tenants", h.listTenants, h.need(access.Read))
	router.GET("/v1/tenants/:id", h.getTenant, h.need(access.Read))
	router.PUT("/v1/tenants/:id", h.putTenant, h.need(access.Admin))
	router.PATCH("/v1/tenants/:id", h.editTenant, h.need(access.Admin))
}

// tenantBody also takes the fields that only reads have, so that a tenant can be read, changed and sent back.
type tenantBody struct {
	tenants.Change
	ID        string    `json:"id"`
	Endpoints input.Raw `json:"endpoint_count"`
	CreatedAt input.Raw `json:"created_at"`
	UpdatedAt input.Raw `json:"updated_at"`
}

func decodeTenant(c echo.Context) (id string, change tenants.Change, err error) {
	var body tenantBody
	id, err = PathText(c, "id"), Decode(c, &body)
	if err == nil && body.ID != "" && body.ID != id {
		err = problem.Invalid("id", "differs from the one in the path: leave it out, as a tenant's id cannot change")
	}
	return id, body.Change, err
}

func (h handlers) listTenants(c echo.Context) error {
	var f tenants.Filter
	request, err := spanQuery(c, filters{"q": &f.Text}, &f.Span)
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Tenants.List(c.Request().Context(), Actor(c).Reach, f, request))
}

func (h handlers) getTenant(c echo.Context) error {
	return answerTagged(c, http.StatusOK)(h.Tenants.Get(c.Request().Context(), Actor(c).Reach, PathText(c, "id")))
}

func (h handlers) putTenant(c echo.Context) error {
	id, change, err := decodeTenant(c)
	if err != nil {
		return err
	}
	saved, created, err := h.Tenants.Put(c.Request().Context(), Actor(c), id, change, IfMatch(c))
	if created {
		return answerTagged(c, http.StatusCreated)(saved, err)
	}
	return answerTagged(c, http.StatusOK)(saved, err)
}

func (h handlers) editTenant(c echo.Context) error {
	id, change, err := decodeTenant(c)
	if err != nil {
		return err
	}
	return answerTagged(c, http.StatusOK)(h.Tenants.Edit(c.Request().Context(), Actor(c), id, change, IfMatch(c)))
}
