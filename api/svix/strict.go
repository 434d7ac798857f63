package svix

import (
	"regexp"

	"github.com/labstack/echo/v4"
)

var strictAgent = regexp.MustCompile(`^svix-libs/1\.[0-5]?\d\.\d+/go\b`)

// isStrict reports whether the caller is a Go SDK from before 1.60. Some of those fail on
// any field that they do not know, so they are not sent those that Svix has added since.
func isStrict(c echo.Context) bool { return strictAgent.MatchString(c.Request().UserAgent()) }
