// Package svix serves Svix's API under /api/v1, over the same services as /v1.
// An application is a tenant, and a message is an event. What Postrider cannot
// do is refused, and never passed over.
package svix

import (
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/auth/access"
)

// The paths that routes are added under.
const (
	root         = "/api/v1"
	appPath      = root + "/app/:app"
	endpointPath = appPath + "/endpoint/:endpoint"
)

type handlers struct{ api.Services }

// Mount adds the /api/v1 routes, and words every error under that path as Svix does.
func Mount(router *echo.Echo, services api.Services, log *slog.Logger) {
	otherErrors := router.HTTPErrorHandler
	router.HTTPErrorHandler = func(err error, c echo.Context) {
		if strings.HasPrefix(c.Request().URL.RawPath+"/", root+"/") {
			answerError(c, err, log)
		} else {
			otherErrors(err, c)
		}
	}

	h := handlers{services}
	h.mountMessages(router)
	for _, path := range []string{root + "/health", root + "/health/ping"} {
		router.Match([]string{http.MethodGet, http.MethodHead}, path, func(c echo.Context) error { return noContent(c, nil) })
	}

	router.GET(root+"/app", h.listApplications, h.needWithQuery(access.Read))
	router.POST(root+"/app", h.createApplication, h.needWithQuery(access.Admin))
	router.GET(appPath, h.getApplication, h.need(access.Read))
	router.PUT(appPath, h.putApplication, h.need(access.Admin))
	router.PATCH(appPath, h.patchApplication, h.need(access.Admin))
	router.DELETE(appPath, h.deleteApplication, h.need(access.Admin))
}
