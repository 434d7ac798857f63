package api

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/problem"
)

// This file holds what package svix does in the same way as /v1.

// BearerKey returns the key that the request carries.
func BearerKey(c echo.Context) (string, error) {
	scheme, key, _ := strings.Cut(c.Request().Header.Get("Authorization"), " ")
	if key = strings.TrimSpace(key); key == "" || !strings.EqualFold(scheme, "Bearer") {
		return "", problem.New(http.StatusUnauthorized, "unauthorized", `send an API key in the header "Authorization: Bearer KEY"`)
	}
	return key, nil
}

// Authorize returns the holder of the request's key, if it has the scope.
func Authorize(c echo.Context, scope access.Scope, authenticate func(context.Context, string) (access.Actor, error)) (access.Actor, error) {
	key, err := BearerKey(c)
	if err != nil {
		return access.Actor{}, err
	}
	by, err := authenticate(c.Request().Context(), key)
	if err == nil && !by.May(scope) {
		return access.Actor{}, problem.Forbidden("this API key lacks the scope %q: use one that has it", scope)
	}
	return by, err
}

// Refuse logs a failure that is ours, and sets the headers of its answer. It
// returns the problem to send, or nil if the answer has already begun.
func Refuse(c echo.Context, err error, log *slog.Logger) *problem.Error {
	p := ProblemOf(c, err)
	db.LogUnavailable(c.Request().Context(), log, err)
	if p.Status == http.StatusInternalServerError {
		log.Error("request failed", "method", c.Request().Method, "route", c.Path(), "correlation_id", CorrelationID(c), "error", err)
	}
	if c.Response().Committed {
		return nil
	}
	header := c.Response().Header()
	if p.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(int(p.RetryAfter.Seconds())))
	}
	if p.Status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	return p
}

// PathText returns a parameter of the route without its escapes.
func PathText(c echo.Context, name string) string {
	text, _ := url.PathUnescape(c.Param(name)) // net/http has checked the escapes
	return text
}

// Answer returns a function that sends a call's result, or passes on its error.
func Answer(c echo.Context, status int) func(any, error) error {
	return func(body any, err error) error {
		if err != nil {
			return err
		}
		return c.JSON(status, body)
	}
}

// NoContent answers 204, or passes on the error.
func NoContent(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// ActorKey is where a request's context keeps the holder of its key.
const ActorKey = "actor"

// Actor is the holder of the request's key. With none, it reaches nothing.
func Actor(c echo.Context) access.Actor {
	by, _ := c.Get(ActorKey).(access.Actor)
	return by
}

// IfMatch is the request's condition on the version that it acts on.
func IfMatch(c echo.Context) etag.Condition {
	return etag.IfMatch(c.Request().Header.Values("If-Match"))
}

// Decode reads a JSON body that holds no payload. Content-Type is ignored:
// curl's default is wrong, and JSON is all that the API takes.
func Decode(c echo.Context, into any) error { return decodeWithPayload(c, into, 0) }
