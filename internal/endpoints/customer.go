package endpoints

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
)

// A customer is the portal, or a key that is bound to a tenant and is no admin.
// They choose where their webhooks go and which they want. How hard Postrider
// works for them is the sender's choice.

// withholdFrom gives a customer only the settings that are open to them.
func (t Target) withholdFrom(reach access.Reach) Endpoint {
	if !reach.IsCustomer() {
		return t.Endpoint
	}
	shown := Endpoint{ID: t.ID, Tenant: t.Tenant, State: t.State, CreatedAt: t.CreatedAt, UpdatedAt: t.UpdatedAt, Health: t.Health, Edits: t.Edits}
	shown.ImportedID, shown.pausedByCustomer, shown.withheldTypes = t.ImportedID, t.pausedByCustomer, t.CustomerTypes
	for _, s := range settings {
		if s.customer == closed {
			shown.withheld = append(shown.withheld, s.name)
		} else {
			s.value.show(&shown, &t)
		}
	}
	return shown
}

// endpointFields is an Endpoint without its methods.
type endpointFields Endpoint

// MarshalJSON leaves out the settings that are withheld, whose zeros would pass for their values.
func (e Endpoint) MarshalJSON() ([]byte, error) { return marshalWithout(e.withheld, endpointFields(e)) }

func marshalWithout(names []string, object any) ([]byte, error) {
	whole, err := json.Marshal(object)
	if err != nil || len(names) == 0 {
		return whole, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(whole, &fields); err != nil {
		return nil, err
	}
	for _, name := range names {
		delete(fields, name)
	}
	return json.Marshal(fields)
}

// checkCustomerEdit refuses a customer's change to what the sender set. An
// endpoint that disabled itself is theirs to enable again; a pause, or a
// disabling by hand, is not.
func checkCustomerEdit(by access.Actor, before, after Target) error {
	if !by.Reach.IsCustomer() {
		return nil
	}
	for _, s := range settings {
		if s.customer != mayChange && s.value.differs(&before, &after) {
			return problem.Forbidden("%s is set by the sender: ask their support to change it", s.name)
		}
	}
	byHand := before.State == Paused && !before.pausedByCustomer || before.State == Disabled && *before.Health.DisabledReason == DisabledByHand
	if after.State != before.State && (byHand || after.State != Active) {
		return problem.Forbidden("only the sender can pause or switch off an endpoint, or undo that: ask their support")
	}
	return nil
}

// CheckReopen returns the refusal that Reopen would give the actor, if any.
func (e Endpoint) CheckReopen(by access.Actor) error {
	after := e
	after.setState(Active, "")
	return checkCustomerEdit(by, Target{Endpoint: e}, Target{Endpoint: after})
}

// inheritLimits gives a customer's new endpoint the strictest limits among
// its tenant's defaults and other endpoints, so that adding one is no way around them.
// Nor is deleting one first: it counts until the next is made, which carries its limits on.
func inheritLimits(ctx context.Context, from db.Querier, by access.Actor, t *Target) (tookAny bool, err error) {
	if !by.Reach.IsCustomer() {
		return false, nil
	}
	defaults := *t
	err = from.QueryRow(ctx, `
		SELECT least(min(timeout), $2), least(min(max_concurrency), $3), least(min(rate_limit), $4),
			least(min((retry->>'max_attempts')::integer), $5)
		FROM postrider.endpoints WHERE tenant = $1
			AND (state <> 'deleted' OR updated_at > (SELECT max(created_at) FROM postrider.endpoints WHERE tenant = $1))`,
		t.Tenant, time.Duration(t.Timeout), t.MaxConcurrency, t.RateLimit, t.Retry.MaxAttempts,
	).Scan((*time.Duration)(&t.Timeout), &t.MaxConcurrency, &t.RateLimit, &t.Retry.MaxAttempts)
	if err != nil {
		return false, fmt.Errorf("read the tenant's limits: %w", err)
	}
	return slices.ContainsFunc(settings, func(s setting) bool { return s.value.differs(&defaults, t) }), nil
}
