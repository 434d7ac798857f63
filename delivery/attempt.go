package delivery

import (
	"context"
	"math/rand/v2"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// errand is a parcel with the lane's state at the moment it left.
type errand struct {
	parcel
	target *endpoints.Target
	resets int64
	probe  bool
}

// outcome is a finished attempt, to be stored. It holds no payload.
type outcome struct {
	delivery      ids.Delivery
	event         ids.Event
	eventType     string
	test          bool
	generation    int
	correlationID string
	requestedBy   *string
	target        *endpoints.Target
	resets        int64
	probe         bool
	retry         bool // not the first of its budget

	startedAt time.Time
	result    send.Result
	judged    policy.Verdict // what the answer says about the endpoint
	verdict   policy.Verdict // what it means for the delivery, given its retry budget
	wait      time.Duration  // before the retry
	disable   string         // a reason to disable the endpoint
}

// attempt signs, sends and judges. First tries, retries, resends and tests all
// come this way.
func (e *Engine) attempt(ctx context.Context, term *queue.Term, d *errand) *outcome {
	o := &outcome{
		delivery: d.ID, event: d.Event, eventType: d.event.Type, test: d.Test, generation: d.Generation, correlationID: d.event.CorrelationID,
		target: d.target, resets: d.resets, probe: d.probe, retry: d.BudgetAttempts > 0, startedAt: e.lease.Now(),
	}
	if d.BudgetAttempts == 0 {
		o.requestedBy = d.RequestedBy // the retries that follow are nobody's request
	}

	span := e.config.Tracer.Attempt(d.event.Traceparent)
	request := e.config.Sender.Sign(send.Webhook{
		Event: d.Event, Tenant: d.target.Tenant, Type: d.event.Type, CorrelationID: d.event.CorrelationID,
		Payload: d.event.Payload, Delivery: d.ID, Attempt: d.Attempts + 1, Traceparent: span.Traceparent,
	}, d.target, o.startedAt)

	o.result = e.config.Sender.Send(ctx, request)
	d.target.Quotable.Conceal(&o.result.Error, o.result.Header, &o.result.Body)
	e.memory.Charge(d.target.Tenant, o.weight())
	e.memory.Give(d.target.Tenant, d.weight())
	if o.result.Status == 0 && !term.Valid() {
		// A node that was frozen finds its requests timed out, through no fault of the receiver's.
		o.result.Failure, o.result.Error = cause.Interrupted, cause.Interrupted.Phrase()
	}

	now := e.lease.Now()
	o.judged = policy.Judge(o.result.Answer, d.target.RetryStatuses, now)
	o.verdict, o.wait = policy.Next(o.judged, d.retry(), d.spent(o.startedAt, now), rand.Float64())
	span.End(func() tracing.Facts {
		return tracing.Facts{
			Event: d.Event, Delivery: d.ID, Endpoint: d.target.ID, Tenant: d.target.Tenant, Type: d.event.Type,
			Attempt: d.Attempts + 1, Status: o.result.Status, Failure: string(o.verdict.Cause),
		}
	})
	return o
}

func (d *errand) retry() endpoints.Retry {
	retry := d.target.Retry
	if d.Test {
		retry.MaxAttempts = 1
	}
	return retry
}

func (d *errand) spent(startedAt, now time.Time) policy.Budget {
	if d.BudgetStarted != nil {
		startedAt = *d.BudgetStarted
	}
	return policy.Budget{Attempts: d.BudgetAttempts + 1, Age: now.Sub(startedAt)}
}
