package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// bulkBody takes the filters of the deliveries list.
type bulkBody struct {
	Status        input.Filter   `json:"status"`
	Reason        input.Filter   `json:"reason"`
	Cause         input.Filter   `json:"cause"`
	Suspect       input.Filter   `json:"suspect"`
	Tenant        input.Filter   `json:"tenant"`
	Endpoint      input.Filter   `json:"endpoint"`
	Event         input.Filter   `json:"event"`
	Run           input.Filter   `json:"run"`
	Type          input.Filter   `json:"type"`
	Tag           input.Filter   `json:"tag"`
	CorrelationID input.Filter   `json:"correlation_id"`
	OrderingKey   input.Filter   `json:"ordering_key"`
	Recall        input.Filter   `json:"recall"`
	Received      input.Filter   `json:"received"`
	Since         input.Filter   `json:"since"`
	Until         input.Filter   `json:"until"`
	IDs           []ids.Delivery `json:"ids"`
	resend.Options
}

func (b bulkBody) selection() resend.Selection {
	return resend.Selection{IDs: b.IDs, DeliveryFilter: history.DeliveryFilter{
		Status: string(b.Status), Reason: string(b.Reason), Cause: string(b.Cause), Suspect: string(b.Suspect),
		Tenant: string(b.Tenant), Endpoint: string(b.Endpoint), Event: string(b.Event), Run: string(b.Run),
		Type: string(b.Type), Since: string(b.Since), Until: string(b.Until),
		Tag: string(b.Tag), CorrelationID: string(b.CorrelationID), OrderingKey: string(b.OrderingKey),
		Recall: string(b.Recall), Received: string(b.Received),
	}}
}

func (b bulkBody) check(c echo.Context) error { return checkNarrow(c, b.IDs, "a delivery") }

// checkNarrow refuses what would widen an action without the caller's knowing.
func checkNarrow[ID any](c echo.Context, selected []ID, one string) error {
	if c.QueryString() != "" {
		return problem.New(http.StatusUnprocessableEntity, "unknown_field", "this route takes no query: put the filters in the JSON body")
	}
	if selected != nil && len(selected) == 0 {
		return problem.Invalid("ids", "is empty: name %s, or leave it out to go by the filters alone", one)
	}
	return nil
}

// startRun is the route of a bulk resend or discard.
func startRun(start func(context.Context, access.Actor, resend.Selection, resend.Options) (resend.Run, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		var body bulkBody
		undecoded := Decode(c, &body)
		if err := cmp.Or(body.check(c), undecoded); err != nil {
			return err
		}
		allowSlowStart(c)
		return answerRun(c)(start(c.Request().Context(), Actor(c), body.selection(), withKey(c, body.Options)))
	}
}

type recoverBody struct {
	bulkBody
	Missing bool `json:"missing"`
}

func (h handlers) recoverEndpoint(c echo.Context) error {
	var id ids.Endpoint
	var body recoverBody
	undecoded := decodeOptional(c, &body, 0)
	if err := cmp.Or(pathID(c, &id), body.check(c), undecoded); err != nil {
		return err
	}
	recovery := resend.Recovery{Since: string(body.Since), Until: string(body.Until), Missing: body.Missing, Only: body.selection()}
	allowSlowStart(c)
	return answerRun(c)(h.Resends.Recover(c.Request().Context(), Actor(c), id, recovery, withKey(c, body.Options)))
}

func allowSlowStart(c echo.Context) {
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(resend.StartTimeout + time.Minute))
}

func withKey(c echo.Context, options resend.Options) resend.Options {
	options.IdempotencyKey = cmp.Or(options.IdempotencyKey, c.Request().Header.Get("Idempotency-Key"))
	return options
}

func answerRun(c echo.Context) func(resend.Run, error) error {
	return func(run resend.Run, err error) error {
		if run.DryRun {
			return Answer(c, http.StatusOK)(run, err)
		}
		return Answer(c, http.StatusAccepted)(run, err)
	}
}

func (h handlers) listRuns(c echo.Context) error {
	var f resend.RunFilter
	request, err := listQuery(c, filters{"tenant": &f.Tenant, "state": &f.State, "endpoint": &f.Endpoint})
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Resends.Runs(c.Request().Context(), Actor(c).Reach, f, request))
}

func (h handlers) getRun(c echo.Context) error {
	var id ids.Run
	if err := pathID(c, &id); err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Resends.Run(c.Request().Context(), Actor(c).Reach, id))
}

func (h handlers) cancelRun(c echo.Context) error {
	var id ids.Run
	if err := pathID(c, &id); err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Resends.Cancel(c.Request().Context(), Actor(c), id))
}
