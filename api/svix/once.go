package svix

import (
	"context"
	"encoding/binary"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	onceHeader = "idempotency-key"
	// settleTime is for storing what became of a request, once it has acted.
	settleTime = 5 * time.Second
)

var (
	errOutcomeUnknown = problem.Conflict("outcome_unknown",
		"the first request with this idempotency-key failed in a way that leaves open whether it acted: look, and if it did not, send it under a new key")
	errAnswerErased = problem.Conflict("answer_erased",
		"the first request with this idempotency-key has acted, and its answer has been erased since: to act again, use a new key")
)

// onceKey returns nil for a request that has no idempotency-key. As at Svix, the body does not count.
func onceKey(c echo.Context) (*submissions.Key, error) {
	given, err := input.Name(onceHeader, c.Request().Header.Get(onceHeader))
	if given == "" || err != nil {
		return nil, err
	}
	secret, err := api.BearerKey(c)
	address := c.Request().URL
	return new(submissions.NewRequestKey(secret, address.RawPath+"?"+address.RawQuery, given)), err
}

// once lets the first request with a key act. The others wait for its answer, on whichever node they arrive.
func (h handlers) once(c echo.Context, next echo.HandlerFunc) error {
	key, err := onceKey(c)
	if err != nil {
		return err
	}
	if key == nil {
		return next(c)
	}
	for {
		first, err := h.Submissions.ClaimRequest(c.Request().Context(), *key, knownTenant(c))
		if err != nil {
			return err
		}
		if first {
			return h.act(c, *key, next)
		}
		if seen, err := h.repeat(c, *key); seen || err != nil {
			return err
		}
	}
}

// repeat sends the first answer again. It has seen none if the first request was refused, which frees the key.
func (h handlers) repeat(c echo.Context, key submissions.Key) (seen bool, _ error) {
	earlier, err := h.Submissions.Await(c.Request().Context(), key)
	switch {
	case err != nil || earlier.State == submissions.Unseen:
		return false, err
	case earlier.State == submissions.Uncertain:
		return true, errOutcomeUnknown
	case earlier.Result == nil:
		return true, errAnswerErased
	}
	status, body := int(binary.BigEndian.Uint16(earlier.Result)), earlier.Result[2:]
	if len(body) == 0 {
		return true, c.NoContent(status)
	}
	return true, c.JSONBlob(status, body)
}

// act goes on even if the caller leaves, as their retry will ask for the answer.
func (h handlers) act(c echo.Context, key submissions.Key, next echo.HandlerFunc) error {
	detached := context.WithoutCancel(c.Request().Context())
	acting, stop := context.WithTimeout(detached, submissions.TimeLimit)
	defer stop()
	response := c.Response()
	sent := &recorder{ResponseWriter: response.Writer}
	response.Writer = sent
	c.SetRequest(c.Request().WithContext(acting))
	err := next(c)

	ctx, settled := context.WithTimeout(detached, settleTime)
	defer settled()
	if response.Committed {
		answer := append(binary.BigEndian.AppendUint16(nil, uint16(response.Status)), sent.body...)
		return h.Submissions.FinishRequest(ctx, key, knownTenant(c), answer)
	}
	// If neither is stored, the key's outcome counts as unknown before long.
	if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.Status < http.StatusInternalServerError {
		_ = h.Submissions.Release(ctx, key)
	} else {
		_ = h.Submissions.Abandon(ctx, key)
	}
	return err
}

// knownTenant is the one that the request names or has created, if any.
func knownTenant(c echo.Context) string {
	found, _ := c.Get(tenantKey).(resolved)
	return found.tenant
}

// recorder keeps a copy of the body that is sent.
type recorder struct {
	http.ResponseWriter
	body []byte
}

func (r *recorder) Write(part []byte) (int, error) {
	r.body = append(r.body, part...)
	return r.ResponseWriter.Write(part)
}

// Unwrap lets an http.ResponseController reach the connection.
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
