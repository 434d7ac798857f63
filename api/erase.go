package api

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/values/ids"
)

func (h handlers) erasePayload(c echo.Context) error {
	var id ids.Event
	if err := pathID(c, &id); err != nil {
		return err
	}
	return NoContent(c, h.Eraser.Payload(c.Request().Context(), Actor(c), id))
}

// eraseTenant answers when all is gone, and goes on even if the caller does not wait.
func (h handlers) eraseTenant(c echo.Context) error {
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Time{})
	return NoContent(c, h.Eraser.Tenant(context.WithoutCancel(c.Request().Context()), Actor(c), PathText(c, "id")))
}
