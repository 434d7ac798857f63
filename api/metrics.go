package api

import (
	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/problem"
)

// MountMetrics adds /metrics, which a node of any role has. It answers while
// the database is away, which is when alerts need it most.
func MountMetrics(router *echo.Echo, services Services) {
	router.GET("/metrics", func(c echo.Context) error {
		if _, bound := Actor(c).Reach.Bound(); bound {
			return problem.Forbidden("the metrics are about all tenants, so a key bound to one cannot read them")
		}
		services.Metrics.ServeHTTP(c.Response(), c.Request())
		return nil
	}, needKey(access.Metrics, services.Keys.AuthenticateThroughOutage))
}
