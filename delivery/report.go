package delivery

import (
	"log/slog"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/observe/metrics"
)

// report counts and logs an attempt once it is stored. A test is only logged,
// so that it sets off no alarm.
func (e *Engine) report(o *outcome, stored recorded) {
	e.logAttempt(o, stored)
	if o.test {
		return
	}
	e.config.Metrics.Attempted(metrics.Attempt{
		Verdict: string(o.verdict.Kind), Cause: o.verdict.Cause, Duration: o.result.Duration,
		First: stored.Number == 1 && o.requestedBy == nil, SincePublish: o.startedAt.Sub(o.event.Time()),
		Retry: o.retry, Conflict: o.verdict.AlreadyHad, Suspect: stored.Suspect,
	})
}

// logAttempt writes the one line that tells an attempt's whole story.
func (e *Engine) logAttempt(o *outcome, stored recorded) {
	level := slog.LevelInfo
	if o.verdict.Kind == policy.Dead && !o.test {
		level = slog.LevelWarn
	}
	if !e.config.Log.Enabled(e.life, level) {
		return
	}
	line := []slog.Attr{
		slog.String("event_id", o.event.String()),
		slog.String("delivery_id", o.delivery.String()),
		slog.String("endpoint_id", o.target.ID.String()),
		slog.String("tenant", o.target.Tenant),
		slog.Int("attempt", stored.Number),
		slog.Int("status_code", o.result.Status),
		slog.Int64("duration_ms", o.result.Duration.Milliseconds()),
		slog.String("verdict", string(o.verdict.Kind)),
		slog.String("correlation_id", o.correlationID),
	}
	addIf := func(applies bool, attr slog.Attr) {
		if applies {
			line = append(line, attr)
		}
	}
	addIf(o.verdict.Cause != "", slog.String("cause", string(o.verdict.Cause)))
	addIf(o.result.Failure != "", slog.String("error", o.result.Error))
	addIf(o.verdict.Reason != "", slog.String("reason", o.verdict.Reason))
	addIf(o.verdict.Kind == policy.Retry, slog.Int64("retry_in_ms", o.wait.Milliseconds()))
	addIf(o.test, slog.Bool("test", true))
	addIf(stored.Suspect, slog.Bool("suspect", true))
	e.config.Log.LogAttrs(e.life, level, "attempt", line...)
}
