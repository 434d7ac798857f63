package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/values/etag"
)

// versioned is something that can be edited.
type versioned interface{ ETag() etag.Tag }

// answerTagged is Answer with an ETag header. It checks a read's If-Match; a write's is checked by its store.
func answerTagged(c echo.Context, status int) func(versioned, error) error {
	return func(body versioned, err error) error {
		if err == nil && c.Request().Method == http.MethodGet {
			err = IfMatch(c).Check(body.ETag())
		}
		if err != nil {
			return err
		}
		c.Response().Header().Set("ETag", string(body.ETag()))
		return c.JSON(status, body)
	}
}
