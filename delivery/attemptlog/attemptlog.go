// Package attemptlog counts and logs attempts.
package attemptlog

import (
	"context"
	"log/slog"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/observe/metrics"
	"example.com/postrider/internal/queue"
)

// Reporter tells operators of attempts.
type Reporter struct {
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

// Attempt counts and logs an attempt once it is stored. A test is only logged,
// so that it sets off no alarm.
func (r Reporter) Attempt(o *lane.Outcome, stored queue.Recorded) {
	r.logAttempt(o, stored)
	if o.Of.Test {
		return
	}
	r.Metrics.Attempted(metrics.Attempt{
		Verdict: o.Kind, Cause: o.Cause, Duration: o.Duration,
		First: stored.Number == 1 && o.RequestedBy == nil, SincePublish: min(o.StartedAt.Sub(o.Of.EventID.Time()), o.StartedAt.Sub(o.Of.DeliverAt)),
		Retry: o.Of.BudgetAttempts > 0, Conflict: o.AlreadyHad, Suspect: stored.Suspect,
	})
}

// logAttempt writes the one line that tells an attempt's whole story.
func (r Reporter) logAttempt(o *lane.Outcome, stored queue.Recorded) {
	level := slog.LevelInfo
	if policy.Kind(o.Kind) == policy.Dead && !o.Of.Test {
		level = slog.LevelWarn
	}
	if !r.Log.Enabled(context.Background(), level) {
		return
	}
	line := []slog.Attr{
		slog.String("event_id", o.Of.EventID.String()),
		slog.String("delivery_id", o.Delivery.String()),
		slog.String("endpoint_id", o.Target.ID.String()),
		slog.String("tenant", o.Target.Tenant),
		slog.Int("attempt", stored.Number),
		slog.Int("status_code", o.Status),
		slog.Int64("duration_ms", o.Duration.Milliseconds()),
		slog.String("verdict", o.Kind),
		slog.String("correlation_id", o.CorrelationID),
	}
	addIf := func(applies bool, attr slog.Attr) {
		if applies {
			line = append(line, attr)
		}
	}
	addIf(o.Cause != "", slog.String("cause", string(o.Cause)))
	addIf(o.Status == 0 && o.Reason != policy.ReasonTransformFailed, slog.String("error", o.Error)) // that one may quote the payload
	addIf(o.Reason != "", slog.String("reason", o.Reason))
	addIf(policy.Kind(o.Kind) == policy.Retry, slog.Int64("retry_in_ms", o.Wait.Milliseconds()))
	addIf(o.Of.Test, slog.Bool("test", true))
	addIf(stored.Suspect, slog.Bool("suspect", true))
	r.Log.LogAttrs(context.Background(), level, "attempt", line...)
}
