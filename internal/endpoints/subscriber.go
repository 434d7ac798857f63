package endpoints

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
)

// A subscriber chooses where its webhooks go and which it wants. How hard
// Postrider works for it is the operator's choice.

func (e Endpoint) limits() Endpoint {
	return Endpoint{
		Timeout: e.Timeout, MaxConcurrency: e.MaxConcurrency, RateLimit: e.RateLimit, Ordered: e.Ordered,
		Retry: e.Retry, RetryStatuses: e.RetryStatuses, Filter: e.Filter,
	}
}

// checkSubscriberEdit refuses a subscriber's change to what the operator set.
// An endpoint that disabled itself is theirs to enable again; a pause, or a
// disabling by hand, is not.
func checkSubscriberEdit(by access.Actor, before, after Target) error {
	byHand := before.State == Paused || before.State == Disabled && *before.Health.DisabledReason == DisabledByHand
	switch {
	case !by.Subscriber:
		return nil
	case !reflect.DeepEqual(before.limits(), after.limits()):
		return problem.Forbidden("limits and the filter are set by the sender: ask their support to change them")
	case after.State != before.State && (byHand || after.State != Active):
		return problem.Forbidden("only the sender can pause or switch off an endpoint, or undo that: ask their support")
	default:
		return nil
	}
}

// CheckReopen returns the refusal that Reopen would give the actor, if any.
func (e Endpoint) CheckReopen(by access.Actor) error {
	after := e
	after.setState(Active, "")
	return checkSubscriberEdit(by, Target{Endpoint: e}, Target{Endpoint: after})
}

// inheritLimits gives a subscriber's new endpoint the strictest limits among
// the defaults and its tenant's other endpoints, so that adding one is no way
// around them.
func inheritLimits(ctx context.Context, from db.Querier, by access.Actor, t *Target) error {
	if !by.Subscriber {
		return nil
	}
	if err := checkSubscriberEdit(by, blank(t.ID, t.Tenant), *t); err != nil {
		return err
	}
	err := from.QueryRow(ctx, `
		SELECT least(min(timeout), $2), least(min(max_concurrency), $3), min(rate_limit), least(min((retry->>'max_attempts')::integer), $4)
		FROM postrider.endpoints WHERE tenant = $1 AND state <> 'deleted'`,
		t.Tenant, time.Duration(t.Timeout), t.MaxConcurrency, t.Retry.MaxAttempts,
	).Scan((*time.Duration)(&t.Timeout), &t.MaxConcurrency, &t.RateLimit, &t.Retry.MaxAttempts)
	if err != nil {
		return fmt.Errorf("read the tenant's limits: %w", err)
	}
	return nil
}
