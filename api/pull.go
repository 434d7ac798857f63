package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/pull"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
)

func (h handlers) mountPullTokens(router *echo.Echo) {
	admin := h.need(access.Admin)
	router.GET("/v1/endpoints/:id/pull-token", h.revealPullToken, admin)
	router.POST("/v1/endpoints/:id/pull-token/rotate", h.rotatePullToken, admin)
}

// MountPulls adds the routes that a pull token opens. They are for customers, so they go wherever the portal does too.
func MountPulls(router *echo.Echo, services Services) {
	h := handlers{services}
	router.POST("/v1/endpoints/:id/pull", h.needPullToken(h.pull))
	router.POST("/v1/endpoints/:id/ack", h.needPullToken(settle(h.Pulls.Ack)))
	router.POST("/v1/endpoints/:id/nack", h.needPullToken(settle(h.Pulls.Nack)))
}

type subscriberHandler func(echo.Context, *pull.Subscriber) error

// needPullToken lets a request through if it has the token of the endpoint in its path.
func (h handlers) needPullToken(next subscriberHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		var id ids.Endpoint
		if err := pathID(c, &id); err != nil {
			return err
		}
		token, _ := BearerKey(c) // The refusal of an empty one asks for a pull token, and not for an API key.
		by, err := h.Pulls.Authenticate(c.Request().Context(), id, token)
		if err != nil {
			return err
		}
		ctx, err := intake.Admit(c.Request().Context(), by.Tenant())
		if err != nil {
			return err
		}
		c.SetRequest(c.Request().WithContext(ctx))
		return next(c, by)
	}
}

// pullBody tells a field that is left out, or null, from one that is zero.
type pullBody struct {
	Max   *int               `json:"max"`
	Wait  *duration.Duration `json:"wait"`
	Lease *duration.Duration `json:"lease"`
}

func (h handlers) pull(c echo.Context, by *pull.Subscriber) error {
	var body pullBody
	if err := decodeOptional(c, &body, 0); err != nil {
		return err
	}
	usual := pull.Defaults()
	request := pull.Request{Max: *cmp.Or(body.Max, &usual.Max), Wait: *cmp.Or(body.Wait, &usual.Wait), Lease: *cmp.Or(body.Lease, &usual.Lease)}
	extendTimeLimit(c.Request(), pull.MaxWait)
	return h.Pulls.Pull(c.Request().Context(), by, request, func(answer pull.Answer) error {
		if err := c.JSON(http.StatusOK, answer); err != nil {
			return err
		}
		return http.NewResponseController(c.Response().Writer).Flush() // which fails if the caller is known to have gone
	})
}

func settle(call func(context.Context, *pull.Subscriber, pull.Receipts) (pull.Settled, error)) subscriberHandler {
	return func(c echo.Context, by *pull.Subscriber) error {
		var body pull.Receipts
		if err := Decode(c, &body); err != nil {
			return err
		}
		return Answer(c, http.StatusOK)(call(c.Request().Context(), by, body))
	}
}

type pullTokenBody struct {
	PullToken string `json:"pull_token"`
}

func (h handlers) revealPullToken(c echo.Context) error {
	var id ids.Endpoint
	if err := pathID(c, &id); err != nil {
		return err
	}
	token, err := h.Endpoints.PullToken(c.Request().Context(), Actor(c), id)
	return Answer(c, http.StatusOK)(pullTokenBody{token}, err)
}

func (h handlers) rotatePullToken(c echo.Context) error {
	var id ids.Endpoint
	var body struct {
		Grace *duration.Duration `json:"grace"`
	}
	if err := cmp.Or(pathID(c, &id), decodeOptional(c, &body, 0)); err != nil {
		return err
	}
	rotation := endpoints.Rotation{Grace: body.Grace}
	return answerTagged(c, http.StatusOK)(h.Endpoints.If(IfMatch(c)).RotatePullToken(c.Request().Context(), Actor(c), id, rotation))
}
