// Package web serves two sites: the dashboard for staff, and the portal for a
// tenant's own people. Both are rendered on the server, over the same code that
// the API calls, and work as plain links and forms.
//
// Each of dashboard and portal has its own routes, templates and voice. They share:
//
//   - site, which takes a request, checks its form and renders the answer;
//   - pages, which loads and acts for the pages that both sites have;
//   - query, which reads what is pasted into a search box;
//   - story, which works out what happened to an event, as facts without words;
//   - tell, which puts those facts into sentences, in a site's voice;
//   - display, which formats times, numbers and badges.
package web

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/web/dashboard"
	"example.com/postrider/web/portal"
	"example.com/postrider/web/site"
)

// Services are what the pages call.
type Services = site.Services

// Mount adds the portal at "/portal" and the catalogue, and for staff the dashboard at "/".
func Mount(router *echo.Echo, services Services, forStaff bool) {
	router.GET("/assets/:name", portal.ServeBrand(services.Brand, site.ServeAsset))
	ofPortal := portal.Mount(router, services)
	elsewhere := ofPortal
	if forStaff {
		elsewhere = dashboard.Mount(router, services)
	}
	router.Use(notFoundAsPage(elsewhere, ofPortal))
}

// notFoundAsPage shows a browser a page for an address that nothing serves.
// Other callers keep the API's answer.
func notFoundAsPage(ofDashboard, ofPortal echo.HandlerFunc) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			switch err, request := next(c), c.Request(); {
			case !errors.Is(err, echo.ErrNotFound) || request.Method != http.MethodGet:
				return err
			case portal.Owns(request.URL.Path):
				return ofPortal(c)
			case !strings.Contains(request.Header.Get("Accept"), "text/html") || strings.HasPrefix(request.URL.Path, "/v1/"):
				return err
			default:
				return ofDashboard(c)
			}
		}
	}
}
