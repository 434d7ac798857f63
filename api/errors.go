package api

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/internal/values/publicurl"
)

// problemBody is an RFC 9457 problem.
type problemBody struct {
	Type    string    `json:"type"`
	Title   string    `json:"title"`
	Status  int       `json:"status"`
	Code    string    `json:"code"`
	Detail  string    `json:"detail"`
	Field   string    `json:"field,omitempty"`
	Path    string    `json:"path,omitempty"`
	EventID ids.Event `json:"event_id,omitzero"`
}

func bodyOf(p *problem.Error) problemBody {
	return problemBody{
		Type: "about:blank", Title: http.StatusText(p.Status), Status: p.Status,
		Code: p.Code, Detail: p.Detail, Field: p.Field, Path: p.Path, EventID: p.EventID,
	}
}

func answerError(c echo.Context, err error, path publicurl.Path, log *slog.Logger) {
	if errors.Is(err, echo.ErrNotFound) {
		var hint string
		if c.Echo().Reverse(descriptionRoute) != "" {
			hint = ": " + path.Before(descriptionRoute) + " lists the API's"
		}
		err = problem.New(http.StatusNotFound, "not_found", "this node has no route %s%s", input.Excerpt(c.Request().URL.Path), hint)
	}
	if p := Refuse(c, err, log); p != nil {
		c.Response().Header().Set("Content-Type", "application/problem+json")
		_ = c.JSON(p.Status, bodyOf(p)) // fails only if the caller has gone
	}
}

// ProblemOf words any error for the caller.
func ProblemOf(c echo.Context, err error) *problem.Error {
	if p, ok := errors.AsType[*problem.Error](err); ok {
		return p
	}
	switch request := c.Request(); {
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return problem.New(http.StatusMethodNotAllowed, "method_not_allowed", "this route does not take %s: the Allow header lists what it does", input.Excerpt(request.Method))
	case db.Unavailable(err):
		return db.Explain(request.Context(), err, "send the same request again shortly")
	default:
		return problem.New(http.StatusInternalServerError, "internal", "Postrider failed; its log has the cause under the correlation id %s", CorrelationID(c))
	}
}
