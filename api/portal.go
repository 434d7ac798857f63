package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

func (h handlers) createPortalLink(c echo.Context) error {
	var request access.LinkRequest
	if err := decodeOptional(c, &request, 0); err != nil {
		return err
	}
	return Answer(c, http.StatusCreated)(h.Keys.NewPortalLink(c.Request().Context(), Actor(c), h.PublicURL, PathText(c, "id"), request))
}

func (h handlers) revokePortalLinks(c echo.Context) error {
	return NoContent(c, h.Keys.RevokePortalLinks(c.Request().Context(), Actor(c), PathText(c, "id"), ids.Link{}))
}

func (h handlers) revokePortalLink(c echo.Context) error {
	var link ids.Link
	if text := PathText(c, "link"); link.UnmarshalText([]byte(text)) != nil {
		return problem.New(http.StatusNotFound, "not_found", "%q is not the id of any portal link", input.Excerpt(text))
	}
	return NoContent(c, h.Keys.RevokePortalLinks(c.Request().Context(), Actor(c), PathText(c, "id"), link))
}
