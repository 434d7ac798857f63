package svix

import (
	"cmp"
	"net/url"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/publicurl"
)

// This file holds what "postrider import svix" needs beyond Svix's API.

func (h handlers) mountImport(router *echo.Echo) {
	router.POST(root+"/import/check/app", h.checkApplication, h.need(access.Admin))
	router.POST(root+"/import/check/app/:app/endpoint", h.checkEndpoint, h.need(access.Admin))
}

// markImport lets the audit log tell what an import wrote, which a later one may replace, from people's edits.
func markImport(c echo.Context, by access.Actor) access.Actor {
	if c.Request().UserAgent() == "postrider-import" {
		by.Name += " for import"
	}
	return by
}

// checkApplication refuses the values that creating would, and saves nothing.
func (h handlers) checkApplication(c echo.Context) error {
	var in applicationIn
	if err := api.Decode(c, &in); err != nil {
		return err
	}
	change, err := in.whole().change()
	if err == nil && in.ID != nil {
		err = checkImportedID(c, *in.ID, tenants.AppPrefix)
	}
	return api.NoContent(c, cmp.Or(err, change.Check()))
}

// checkEndpoint refuses the values and the id that creating would, and saves nothing. The application need not exist yet.
func (h handlers) checkEndpoint(c echo.Context) error {
	var in endpointIn
	if err := api.Decode(c, &in); err != nil {
		return err
	}
	names, err := in.tidy()
	if err == nil && in.ID != nil {
		err = checkImportedID(c, *in.ID, endpointPrefix)
	}
	if err != nil {
		return err
	}
	change := in.change(endpoints.Endpoint{})
	if change.Tenant, err = h.app(c); isNotFound(err) {
		change.Tenant = api.PathText(c, "app")
	} else if err != nil {
		return err
	}
	return api.NoContent(c, names.reword(h.Endpoints.CheckLikeSvix(c.Request().Context(), api.Actor(c), change, in.ID)))
}

// showVersion says where /v1 has the thing that is being read, and gives the tag that If-Match takes.
func (h handlers) showVersion(c echo.Context, list, id string, tag etag.Tag, err error) {
	if err == nil {
		c.Response().Header().Set("Content-Location", publicurl.PathOf(h.PublicURL).Before("/v1/"+list+"/"+url.PathEscape(id)))
		c.Response().Header().Set("ETag", string(tag))
	}
}
