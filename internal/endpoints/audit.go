package endpoints

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
)

func (e Endpoint) audited(by access.Actor, action, detail string) audit.Entry {
	return audit.Entry{Actor: by.Name, Action: action, Tenant: e.Tenant, Subject: e.ID.String(), Detail: detail}
}

// auditEdit logs what an edit changed. One that changed nothing leaves no entry.
func auditEdit(ctx context.Context, to db.Querier, by access.Actor, before, after Target) error {
	if after.State == Deleted {
		return audit.Write(ctx, to, after.audited(by, "endpoint.delete", after.URL))
	}
	var changes []string
	note := func(text string, was, is any) {
		if !reflect.DeepEqual(was, is) {
			changes = append(changes, text)
		}
	}
	state := fmt.Sprintf("state from %s to %s", before.State, after.State)
	if reason := after.Health.DisabledReason; reason != nil && *reason != DisabledByHand {
		state += " (" + *reason + ")"
	}
	note(state, before.State, after.State)
	if before.State == after.State {
		note("kept disabled by hand", before.Health.DisabledReason, after.Health.DisabledReason)
	}
	note(fmt.Sprintf("url from %s to %s", before.URL, after.URL), before.Private.URL, after.Private.URL)
	note("secret", before.Private.Secret, after.Private.Secret)
	note("headers", fmt.Sprint(before.Private.Headers), fmt.Sprint(after.Private.Headers)) // nil and empty are the same
	note("legacy_signature", before.Private.Legacy, after.Private.Legacy)
	note("name", before.Name, after.Name)
	note("description", before.Description, after.Description)
	note("event_types", before.EventTypes, after.EventTypes)
	note("filter", before.Filter, after.Filter)
	note("timeout", before.Timeout, after.Timeout)
	note("max_concurrency", before.MaxConcurrency, after.MaxConcurrency)
	note("rate_limit", before.RateLimit, after.RateLimit)
	note("ordered", before.Ordered, after.Ordered)
	note("retry", before.Retry, after.Retry)
	note("retry_statuses", before.RetryStatuses, after.RetryStatuses)
	if len(changes) == 0 {
		return nil
	}
	return audit.Write(ctx, to, after.audited(by, "endpoint.edit", strings.Join(changes, ", ")))
}
