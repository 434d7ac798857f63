package lane

import (
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
)

// Attempt is a delivery to send, with the lane's state at the moment it left.
type Attempt struct {
	queue.Loaded
	Target *endpoints.Target
	// StartBy is when what allowed it becomes too old to act on. Preparing it may take that long.
	StartBy time.Time
	resets  int64
	probe   bool
	body    capacity.Loan // from the node's memory, until it is judged
}

// Webhook is what the attempt is to send.
func (a *Attempt) Webhook(traceparent string) send.Webhook {
	return send.Webhook{
		Event: a.EventID, Tenant: a.Target.Tenant, Type: a.Event.Type, CorrelationID: a.Event.CorrelationID, Tags: a.Event.Tags,
		Payload: a.Event.Payload, Delivery: a.ID, Attempt: a.Attempts + 1, Traceparent: traceparent, OrderingKey: a.OrderingKey,
		Memory: &a.body,
	}
}

// Outcome is a finished attempt. It does not hold the payload.
type Outcome struct {
	queue.Outcome
	Of            queue.Waiting
	CorrelationID string
	Target        *endpoints.Target
	Resets        int64 // of the lane's row, when the attempt started
	// Shortage is what the node ran out of, if that is why there is no answer.
	Shortage string
	// Late is set if it missed its StartBy, and so was no attempt.
	Late bool
	// Disable is a reason to disable the endpoint. The lane sets it.
	Disable string

	lesson policy.Attempt // what the answer says about the endpoint
}

// Judge says what the result of a request means. dice is from 0 to 1, for the jitter.
func (a *Attempt) Judge(result *send.Result, startedAt, now time.Time, dice float64) *Outcome {
	a.body.Repay()
	judged := policy.Judge(result.Answer, a.Target.RetryStatuses, now)
	verdict, wait := policy.Next(judged, a.retry(), a.spent(startedAt, now), dice)
	o := &Outcome{
		Outcome: queue.Outcome{
			Delivery: a.ID, Endpoint: a.Target.ID, Generation: a.Generation,
			URL: a.Target.URL, URLVersion: a.Target.Private.URLVersion, ShapeID: a.Target.Private.ShapeID,
			StartedAt: startedAt, Duration: result.Duration,
			Status: result.Status, Error: result.Error, Header: result.Header, Body: result.Body,
			Kind: string(verdict.Kind), Reason: verdict.Reason, Cause: verdict.Cause,
			AlreadyHad: verdict.AlreadyHad, MaybeReceived: verdict.MaybeReceived, Wait: wait, AskedWait: verdict.Wait,
		},
		Of: a.Waiting, CorrelationID: a.Event.CorrelationID, Target: a.Target, Resets: a.resets, Shortage: result.Shortage, Late: result.Late,
		lesson: policy.Attempt{
			Delivery: a.ID, Type: a.Event.Type, Verdict: judged, Exhausted: verdict.Reason == policy.ReasonExhausted,
			StartedAt: startedAt, Probe: a.probe,
		},
	}
	if a.BudgetAttempts == 0 {
		o.RequestedBy = a.RequestedBy // the retries that follow are nobody's request
	}
	return o
}

func (a *Attempt) retry() endpoints.Retry {
	retry := a.Target.Retry
	if a.Test {
		retry.MaxAttempts = 1
	}
	return retry
}

func (a *Attempt) spent(startedAt, now time.Time) policy.Budget {
	if a.BudgetStarted != nil {
		startedAt = *a.BudgetStarted
	}
	return policy.Budget{Attempts: a.BudgetAttempts + 1, Age: now.Sub(startedAt)}
}
