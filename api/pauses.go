package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/pause"
	"example.com/postrider/internal/values/ids"
)

func (h handlers) createPause(c echo.Context) error {
	var request pause.Request
	if err := Decode(c, &request); err != nil {
		return err
	}
	return Answer(c, http.StatusCreated)(h.Pauses.Create(c.Request().Context(), Actor(c), request))
}

func (h handlers) listPauses(c echo.Context) error {
	var tenant string
	request, err := listQuery(c, filters{"tenant": &tenant})
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Pauses.List(c.Request().Context(), Actor(c).Reach, tenant, request))
}

func (h handlers) endPause(c echo.Context) error {
	var id ids.Pause
	if err := pathID(c, &id); err != nil {
		return err
	}
	return NoContent(c, h.Pauses.End(c.Request().Context(), Actor(c), id))
}
