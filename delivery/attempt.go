package delivery

import (
	"context"
	"math/rand/v2"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
)

// attempt prepares, sends and judges. First tries, retries, resends and tests all come this way.
func (e *Engine) attempt(ctx context.Context, term *queue.Term, a *lane.Attempt) *lane.Outcome {
	startedAt, span := e.lease.Now(), e.config.Tracer.Attempt(a.Event.Traceparent)
	result := e.send(ctx, a, span.Traceparent, startedAt)
	a.Target.Quotable.Conceal(&result.Error, result.Header, &result.Body)
	switch {
	case result.Shortage != "":
		e.shortage.note(e.config.Log, result.Shortage)
	case result.Status == 0 && !term.Valid():
		// A node that was frozen finds its requests timed out, through no fault of the receiver's.
		result.Failure, result.Error = cause.Interrupted, cause.Interrupted.Phrase()
	}
	o := a.Judge(&result, startedAt, e.lease.Now(), rand.Float64())
	span.End(func() tracing.Facts {
		return tracing.Facts{
			Event: a.EventID, Delivery: a.ID, Endpoint: a.Target.ID, Tenant: a.Target.Tenant, Type: a.Event.Type,
			Attempt: a.Attempts + 1, Status: o.Status, Failure: string(o.Cause),
		}
	})
	return o
}

func (e *Engine) send(ctx context.Context, a *lane.Attempt, traceparent string, at time.Time) send.Result {
	startBy := time.Now().Add(a.StartBy.Sub(at)) // from the database's clock to this node's
	request, instead := e.config.Sender.Prepare(ctx, a.Webhook(traceparent), a.Target, at, startBy)
	if instead != nil {
		return *instead
	}
	return e.config.Sender.Send(ctx, request)
}
