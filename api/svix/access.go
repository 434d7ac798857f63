package svix

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/share/turns"
)

const (
	tenantKey = "tenant"
)

// need lets a request through if its key has the scope, and it has no query.
func (h handlers) need(scope access.Scope) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return h.needWithQuery(scope)(func(c echo.Context) error {
			if err := readQuery(c, nil); err != nil {
				return err
			}
			return next(c)
		})
	}
}

// needWithQuery is need for a route whose handler calls readQuery or listQuery.
// It also makes a POST act once for its idempotency-key, unless the scope is Publish: an event has a key of its own.
func (h handlers) needWithQuery(scope access.Scope) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			by, err := api.Authorize(c, scope, h.Keys.Authenticate)
			if err != nil {
				return err
			}
			c.Set(api.ActorKey, markImport(c, by))
			if err := h.admit(c, by, scope); err != nil {
				return err
			}
			if c.Request().Method == http.MethodPost && scope != access.Publish {
				return h.once(c, next)
			}
			return next(c)
		}
	}
}

// admit finds the path's application, and puts the request to its account, or else to that of the key.
func (h handlers) admit(c echo.Context, by access.Actor, scope access.Scope) error {
	ctx, resolve := c.Request().Context(), h.Tenants.Resolve
	if scope == access.Publish {
		resolve = h.Tenants.ResolveRecent
	}
	var found resolved
	name := api.PathText(c, "app")
	if name != "" {
		found.tenant, found.err = resolve(turns.For(ctx, by.Account(name)), by.Reach, name)
		c.Set(tenantKey, found)
	}
	if _, bound := by.Reach.Bound(); !bound && scope == access.Publish {
		intake.Trust(ctx) // as on /v1
		return nil
	}
	ctx, err := intake.Admit(ctx, by.Account(cmp.Or(found.tenant, name)))
	c.SetRequest(c.Request().WithContext(ctx))
	return err
}
