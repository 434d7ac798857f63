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
	h.mountImport(router)
	for _, path := range []string{root + "/health", root + "/health/ping"} {
		router.Match([]string{http.MethodGet, http.MethodHead}, path, func(c echo.Context) error { return api.NoContent(c, nil) })
	}

	router.GET(root+"/app", h.listApplications, h.needWithQuery(access.Read))
	router.POST(root+"/app", h.createApplication, h.needWithQuery(access.Admin))
	router.GET(appPath, h.getApplication, h.need(access.Read))
	router.PUT(appPath, h.putApplication, h.need(access.Admin))
	router.PATCH(appPath, h.patchApplication, h.need(access.Admin))
	router.DELETE(appPath, h.deleteApplication, h.need(access.Admin))

	router.GET(appPath+"/endpoint", h.listEndpoints, h.needWithQuery(access.Read))
	router.POST(appPath+"/endpoint", h.createEndpoint, h.need(access.Admin))
	router.GET(endpointPath, h.getEndpoint, h.need(access.Read))
	router.PUT(endpointPath, h.putEndpoint, h.need(access.Admin))
	router.PATCH(endpointPath, h.patchEndpoint, h.need(access.Admin))
	router.DELETE(endpointPath, h.deleteEndpoint, h.need(access.Admin))
	router.GET(endpointPath+"/headers", h.getHeaders, h.need(access.Read))
	router.PUT(endpointPath+"/headers", h.putHeaders, h.need(access.Admin))
	router.PATCH(endpointPath+"/headers", h.patchHeaders, h.need(access.Admin))
	router.GET(endpointPath+"/secret", h.revealSecret, h.need(access.Admin))
	router.POST(endpointPath+"/secret/rotate", h.rotateSecret, h.need(access.Admin))

	router.GET(root+"/event-type", h.listEventTypes, h.needWithQuery(access.Read))
	router.POST(root+"/event-type", h.createEventType, h.need(access.Admin))
	router.GET(root+"/event-type/:name", h.getEventType, h.need(access.Read))
	router.PUT(root+"/event-type/:name", h.putEventType, h.need(access.Admin))
	router.PATCH(root+"/event-type/:name", h.patchEventType, h.need(access.Admin))
	router.DELETE(root+"/event-type/:name", h.deleteEventType, h.needWithQuery(access.Admin))

	router.POST(root+"/auth/app-portal-access/:app", h.openPortal, h.need(access.Portal))
	router.POST(root+"/auth/logout", h.logOut)
}
