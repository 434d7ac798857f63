package svix

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/problem"
)

func (h handlers) resend(c echo.Context) error {
	scope, missing := h.scope(c, "")
	if err := cmp.Or(decodeOptional(c, &struct{}{}), missing); err != nil {
		return err
	}
	ctx, by := c.Request().Context(), api.Actor(c)
	found, err := h.History.Progress(ctx, by.Reach, scope, history.MessageFilter{}, nil, page.Walk{Rows: 1})
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return problem.New(http.StatusNotFound, "not_found", "message %s was not for this endpoint, so there is nothing to resend", scope.Event)
	}
	_, err = h.Resends.Resend(ctx, by, found[0].ID, "")
	if p, ok := errors.AsType[*problem.Error](err); ok && p.Code == "erased" {
		return problem.New(http.StatusBadRequest, "missing_payload", "the payload of message %s was erased, so there is nothing to resend", scope.Event)
	}
	if p, ok := errors.AsType[*problem.Error](err); ok && p.Code == history.PayloadRemoved {
		return problem.New(http.StatusBadRequest, "missing_payload", "retention has removed the payload of message %s, so there is nothing to resend", scope.Event)
	}
	return api.Answer(c, http.StatusAccepted)(struct{}{}, err)
}

type recoverIn struct {
	Since string `json:"since"`
	Until string `json:"until"`
}

type recoverOut struct {
	ID        string    `json:"id"`
	Status    string    `json:"status"`
	Task      string    `json:"task"`
	UpdatedAt time.Time `json:"updatedAt,omitzero"`
}

func (h handlers) recoverEndpoint(c echo.Context) error {
	var in recoverIn
	endpoint, missing := h.endpoint(c)
	switch err := cmp.Or(api.Decode(c, &in), missing); {
	case err != nil:
		return err
	case strings.TrimSpace(in.Since) == "":
		return problem.Missing("since", "say from when on failed messages are to be sent again")
	case endpoint.State != endpoints.Active: // Our recovery would enable it, which Svix's callers do not expect.
		return problem.Conflict("conflict", "endpoint %s is %s: make it active, then recover it", endpointID(endpoint), endpoint.State)
	}
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(resend.StartTimeout + time.Minute))
	run, err := h.Resends.Recover(c.Request().Context(), api.Actor(c), endpoint.ID, resend.Recovery{Since: in.Since, Until: in.Until}, resend.Options{})
	if err != nil {
		return err
	}
	out := recoverOut{ID: run.ID.String(), Status: "running", Task: "endpoint.recover"}
	if !isStrict(c) {
		out.UpdatedAt = run.CreatedAt
	}
	return c.JSON(http.StatusAccepted, out)
}
