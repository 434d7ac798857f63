// Package api is the HTTP API, as openapi.yaml describes it. Each handler
// decodes, calls and encodes; the rules and the SQL live elsewhere.
package api

import (
	"bytes"
	"context"
	_ "embed"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/delivery/pause"
	"example.com/postrider/delivery/publish"
	"example.com/postrider/delivery/pull"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/observe/metrics"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/retention"
	"example.com/postrider/internal/stats"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/publicurl"
)

//go:embed openapi.yaml
var openAPI []byte

const descriptionRoute = "/openapi.yaml"

// Services are what the routes call.
type Services struct {
	Keys      *access.Keys
	Endpoints *endpoints.Store
	Publisher *publish.Publisher
	History   *history.Reader
	Resends   *resend.Service
	Pauses    *pause.Service
	Pulls     *pull.Service
	Tenants   *tenants.Store
	Stats     *stats.Store
	Catalogue *catalogue.Catalogue
	Refusals  *outbox.Refusals
	Eraser    *retention.Eraser
	// Submissions keeps the answers that /api/v1 repeats for an idempotency-key.
	Submissions *submissions.Store
	Metrics     *metrics.Metrics
	Tracer      *tracing.Tracer
	PublicURL   string
}

type handlers struct{ Services }

// NewRouter returns what every node serves, whatever its roles: the health
// checks. ready says why the node cannot work, if it cannot.
func NewRouter(path publicurl.Path, ready func(context.Context) error, log *slog.Logger) *echo.Echo {
	router := echo.New()
	router.HTTPErrorHandler = func(err error, c echo.Context) { answerError(c, err, path, log) }
	if path != "" {
		router.Pre(cutPath(path))
	}
	router.Pre(trimSlashes)
	router.Use(correlate, guard)

	probes := []string{http.MethodGet, http.MethodHead} // uptime monitors often ask with HEAD
	router.Match(probes, "/healthz", func(c echo.Context) error { return c.JSON(http.StatusOK, status{"ok"}) })
	router.Match(probes, "/readyz", func(c echo.Context) error {
		if err := ready(c.Request().Context()); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, status{"ready"})
	})
	return router
}

// MountDescription serves the API's description, with the public URL's path as its server.
func MountDescription(router *echo.Echo, path publicurl.Path) {
	description := openAPI
	if path != "" {
		description = bytes.Replace(openAPI, []byte("- url: /\n"), []byte("- url: "+path+"\n"), 1)
	}
	route := router.GET(descriptionRoute, func(c echo.Context) error { return c.Blob(http.StatusOK, "application/yaml", description) })
	route.Name = descriptionRoute // By this an unknown route's answer knows that it may point here.
}

type status struct {
	Status string `json:"status"`
}

// Mount adds the /v1 routes that an API key opens.
func Mount(router *echo.Echo, services Services) {
	h := handlers{services}
	publisher, reader, portal, admin := h.need(access.Publish), h.need(access.Read), h.need(access.Portal), h.need(access.Admin)

	router.POST("/v1/events", h.publish, publisher)
	router.POST("/v1/events/batch", h.publishBatch, publisher)
	router.GET("/v1/events", h.listEvents, reader)
	router.GET("/v1/events/:id", h.getEvent, reader)
	router.GET("/v1/events/:id/payload", h.getPayload, reader)
	router.DELETE("/v1/events/:id/payload", h.erasePayload, admin)
	router.POST("/v1/events/:id/copies", h.copyEvent, admin)

	router.GET("/v1/refusals", h.listRefusals, reader)
	router.GET("/v1/refusals/:id/payload", h.getRefusedPayload, reader)
	router.DELETE("/v1/refusals/:id", h.dismissRefusal, admin)

	h.mountCatalogue(router)

	router.POST("/v1/endpoints", h.createEndpoint, admin)
	router.GET("/v1/endpoints", h.listEndpoints, reader)
	router.GET("/v1/endpoints/:id", h.getEndpoint, reader)
	router.PATCH("/v1/endpoints/:id", h.editEndpoint, admin)
	router.DELETE("/v1/endpoints/:id", h.deleteEndpoint, admin)
	router.GET("/v1/endpoints/:id/secret", h.revealSecret, admin)
	router.POST("/v1/endpoints/:id/secret/rotate", h.rotateSecret, admin)
	router.POST("/v1/endpoints/:id/test", h.testEndpoint, admin)
	router.POST("/v1/endpoints/:id/preview", h.previewEndpoint, reader)
	router.POST("/v1/endpoints/:id/recover", h.recoverEndpoint, admin)
	h.mountPullTokens(router)

	h.mountTenantRecords(router)
	router.DELETE("/v1/tenants/:id", h.eraseTenant, admin)
	router.POST("/v1/tenants/:id/portal-links", h.createPortalLink, portal)
	router.DELETE("/v1/tenants/:id/portal-links", h.revokePortalLinks, portal)
	router.DELETE("/v1/tenants/:id/portal-links/:link", h.revokePortalLink, portal)
	router.PUT("/v1/tenants/:id/endpoints/:name", h.upsertEndpoint, admin)

	router.GET("/v1/deliveries", h.listDeliveries, reader)
	router.GET("/v1/deliveries/export", h.exportDeliveries, reader)
	router.GET("/v1/deliveries/:id", h.getDelivery, reader)
	router.POST("/v1/deliveries/:id/resend", actOnDelivery(http.StatusAccepted, h.Resends.Resend), admin)
	router.POST("/v1/deliveries/:id/discard", actOnDelivery(http.StatusOK, h.Resends.Discard), admin)
	router.POST("/v1/deliveries/:id/check", actOnDelivery(http.StatusOK, h.Resends.Check), admin)
	router.POST("/v1/deliveries/:id/try", h.tryDelivery, admin)
	router.GET("/v1/deliveries/:id/curl", h.getCurl, reader)

	router.POST("/v1/resends", startRun(h.Resends.ResendAll), admin)
	router.GET("/v1/resends", h.listRuns, reader)
	router.GET("/v1/resends/:id", h.getRun, reader)
	router.POST("/v1/resends/:id/cancel", h.cancelRun, admin)
	router.POST("/v1/discards", startRun(h.Resends.DiscardAll), admin)
	router.POST("/v1/recalls", h.recall, admin)
	router.POST("/v1/erasures", h.eraseEvents, admin)

	router.GET("/v1/stats", h.getStats, reader)

	router.POST("/v1/pauses", h.createPause, admin)
	router.GET("/v1/pauses", h.listPauses, reader)
	router.DELETE("/v1/pauses/:id", h.endPause, admin)

	router.POST("/v1/keys", h.createKey, admin)
	router.GET("/v1/keys", h.listKeys, admin)
	router.DELETE("/v1/keys/:id", h.revokeKey, admin)
	router.GET("/v1/audit", h.listAudit, admin)
}
