package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/input"
)

// definitionBody also takes, and ignores, the fields that only reads have.
type definitionBody struct {
	catalogue.Definition
	DryRun    bool      `json:"dry_run"`
	Name      input.Raw `json:"name"`
	CreatedAt input.Raw `json:"created_at"`
	UpdatedAt input.Raw `json:"updated_at"`
}

func (h handlers) putEventType(c echo.Context) error {
	var body definitionBody
	if err := decodeOptional(c, &body, h.Publisher.MaxPayload()); err != nil {
		return err
	}
	if body.DryRun {
		return NoContent(c, h.Catalogue.Try(c.Request().Context(), Actor(c), PathText(c, "name"), body.Definition, IfMatch(c)))
	}
	entry, created, err := h.Catalogue.Put(c.Request().Context(), Actor(c), PathText(c, "name"), body.Definition, IfMatch(c))
	if created {
		return answerTagged(c, http.StatusCreated)(entry, err)
	}
	return answerTagged(c, http.StatusOK)(entry, err)
}

func (h handlers) getEventType(c echo.Context) error {
	return answerTagged(c, http.StatusOK)(h.Catalogue.Get(c.Request().Context(), Actor(c).Reach, PathText(c, "name")))
}

func (h handlers) listEventTypes(c echo.Context) error {
	var span page.Span
	request, err := spanQuery(c, filters{}, &span)
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Catalogue.List(c.Request().Context(), Actor(c).Reach, span, request))
}

func (h handlers) deleteEventType(c echo.Context) error {
	return NoContent(c, h.Catalogue.Delete(c.Request().Context(), Actor(c), PathText(c, "name"), IfMatch(c)))
}

func (h handlers) exportEventTypes(c echo.Context) error {
	onlyPublic := "false"
	if err := readQuery(c, filters{"public": &onlyPublic}); err != nil {
		return err
	}
	reach := Actor(c).Reach
	if public, err := input.Bool("public", onlyPublic); err != nil {
		return err
	} else if public {
		reach = catalogue.Public()
	}
	document, err := h.Catalogue.Export(c.Request().Context(), reach, "")
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, document)
}

func (h handlers) mountCatalogue(router *echo.Echo) {
	reader, admin := h.need(access.Read), h.need(access.Admin)
	router.GET("/v1/event-types", h.listEventTypes, reader)
	router.GET("/v1/event-types/:name", h.getEventType, reader)
	router.PUT("/v1/event-types/:name", h.putEventType, admin)
	router.DELETE("/v1/event-types/:name", h.deleteEventType, admin)
	router.GET("/v1/catalogue/openapi.json", h.exportEventTypes, reader) // Under /v1/event-types, it would be a type's name.
}
