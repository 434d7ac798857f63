package site

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/values/problem"
)

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors "

// Handler answers a visit. The error that it returns is shown as a page.
type Handler func(*Visit) error

// Guard finds out who makes a visit, and calls next only if they may go on.
type Guard func(v *Visit, next Handler) error

// Route is one address and method of a site.
type Route struct {
	method, path   string
	guard          Guard
	handle         Handler
	carriesPayload bool
	onlyReads      bool
}

// Get is the route of a page. With a nil guard, anyone may see it.
func Get(path string, guard Guard, handle Handler) Route {
	return Route{method: http.MethodGet, path: path, guard: guard, handle: handle}
}

// Post is the route of a form, which acts once however often it is sent.
// With a nil guard anyone may send it, so it needs no form token and is not remembered.
func Post(path string, guard Guard, handle Handler) Route {
	return Route{method: http.MethodPost, path: path, guard: guard, handle: handle}
}

// WithPayload gives the route's form room for an event's payload.
func (r Route) WithPayload() Route {
	r.carriesPayload = true
	return r
}

// OnlyReads is for a form that changes nothing. A repeat runs again, so that it never shows what is out of date.
func (r Route) OnlyReads() Route {
	r.onlyReads = true
	return r
}

// Mount adds the routes, each with the prefix before its path.
func (s *Site) Mount(router *echo.Echo, prefix string, routes ...Route) {
	for _, route := range routes {
		router.Add(route.method, prefix+route.path, s.Serve(route))
	}
}

// Serve does what every route needs: it sets the browser's defences, reads the
// form, asks the guard, and shows an error as a page.
func (s *Site) Serve(route Route) echo.HandlerFunc {
	policy := contentSecurityPolicy + cmp.Or(strings.Join(s.config.FramedBy, " "), "'none'")
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		v := &Visit{Context: c, Services: &s.services, Ctx: c.Request().Context(), Root: s.config.Root(c.Request()), site: s}
		if err := route.run(v); err != nil {
			return v.showError(err)
		}
		return nil
	}
}

func (r Route) run(v *Visit) error {
	if err := v.readForm(r.carriesPayload); err != nil {
		return err
	}
	handle := r.handle
	if r.method == http.MethodPost {
		handle = r.submit
	}
	if r.guard == nil {
		return handle(v)
	}
	return r.guard(v, handle)
}

// NoPage is the handler of an address that no route has.
func NoPage(*Visit) error {
	return problem.New(http.StatusNotFound, "not_found", "there is no page at this address")
}
