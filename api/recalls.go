package api

import (
	"cmp"
	"context"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// recallBody takes the filters of the events list.
type recallBody struct {
	Tenant         input.Filter `json:"tenant"`
	Type           input.Filter `json:"type"`
	Tag            input.Filter `json:"tag"`
	CorrelationID  input.Filter `json:"correlation_id"`
	Since          input.Filter `json:"since"`
	Until          input.Filter `json:"until"`
	IDs            []ids.Event  `json:"ids"`
	DryRun         bool         `json:"dry_run"`
	Note           string       `json:"note"`
	IdempotencyKey string       `json:"idempotency_key"`
}

type erasureBody struct {
	recallBody
	Text input.Filter `json:"q"`
}

func (h handlers) recall(c echo.Context) error {
	var body erasureBody
	undecoded := Decode(c, &body.recallBody)
	return body.start(c, undecoded, h.Resends.Recall)
}

func (h handlers) eraseEvents(c echo.Context) error {
	var body erasureBody
	undecoded := Decode(c, &body)
	return body.start(c, undecoded, h.Resends.Erase)
}

func (b erasureBody) start(c echo.Context, undecoded error,
	start func(context.Context, access.Actor, resend.EventSelection, resend.Options) (resend.Run, error),
) error {
	if err := cmp.Or(checkNarrow(c, b.IDs, "an event"), undecoded); err != nil {
		return err
	}
	selection := resend.EventSelection{
		Tenant: string(b.Tenant), Type: string(b.Type), Tag: string(b.Tag), CorrelationID: string(b.CorrelationID),
		Since: string(b.Since), Until: string(b.Until), Text: string(b.Text), IDs: b.IDs,
	}
	options := resend.Options{DryRun: b.DryRun, Note: b.Note, IdempotencyKey: b.IdempotencyKey}
	allowSlowStart(c)
	return answerRun(c)(start(c.Request().Context(), Actor(c), selection, withKey(c, options)))
}
