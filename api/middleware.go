package api

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/publicurl"
)

const (
	correlationHeader = "X-Correlation-Id"
)

// cutPath takes the public URL's path off a request. One that lacks it is served too:
// a proxy has taken it off already, or the caller has come straight to the node.
func cutPath(path publicurl.Path) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			path.Cut(c.Request().URL)
			return next(c)
		}
	}
}

// trimSlashes forgives a trailing slash, and the doubled one that comes of
// joining a base URL to a path.
func trimSlashes(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		url := c.Request().URL
		url.RawPath = "/" + strings.Trim(url.EscapedPath(), "/") // the router prefers RawPath, so parameters always come escaped
		return next(c)
	}
}

// correlate gives every answer the caller's correlation id, or a new one.
func correlate(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := input.Name(correlationHeader, c.Request().Header.Get(correlationHeader))
		if id == "" || err != nil {
			id = uuid.Must(uuid.NewV7()).String()
		}
		c.Response().Header().Set(correlationHeader, id)
		if err != nil {
			return err
		}
		return next(c)
	}
}

// CorrelationID is the id that the answer carries.
func CorrelationID(c echo.Context) string { return c.Response().Header().Get(correlationHeader) }

// GivenCorrelationID is the caller's own, or empty.
func GivenCorrelationID(c echo.Context) string {
	id, _ := input.Name(correlationHeader, c.Request().Header.Get(correlationHeader)) // correlate has refused a bad one
	return id
}

// guard bounds a request's time, and turns a panic into a logged 500.
func guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		request, done := withTimeLimit(c.Request())
		defer done()
		c.SetRequest(request)
		header := c.Response().Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		defer func() {
			if failure := recover(); failure != nil {
				if c.Response().Committed {
					panic(failure) // net/http then breaks the connection, which is all that is left to do
				}
				err = fmt.Errorf("panic: %v\n%s", failure, debug.Stack())
			}
		}()
		return next(c)
	}
}

// need lets a request through if its key has the scope.
func (h handlers) need(scope access.Scope) echo.MiddlewareFunc {
	return needKey(scope, h.Keys.Authenticate)
}

func needKey(scope access.Scope, authenticate func(context.Context, string) (access.Actor, error)) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			by, err := Authorize(c, scope, authenticate)
			if err != nil {
				return err
			}
			c.Set(ActorKey, by)
			if err := admit(c, by, scope); err != nil {
				return err
			}
			return next(c)
		}
	}
}

// admit puts a request to the account of the tenant that it is for, or else to that of its key.
func admit(c echo.Context, by access.Actor, scope access.Scope) error {
	ctx := c.Request().Context()
	if _, bound := by.Reach.Bound(); !bound && scope == access.Publish {
		intake.Trust(ctx) // only the body says whose the events are
		return nil
	}
	named := c.QueryParam("tenant")
	if strings.HasPrefix(c.Path(), "/v1/tenants/:id") {
		named = PathText(c, "id")
	}
	ctx, err := intake.Admit(ctx, by.Account(named))
	c.SetRequest(c.Request().WithContext(ctx))
	return err
}
