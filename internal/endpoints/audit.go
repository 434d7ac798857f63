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
	switch reason := after.Health.DisabledReason; {
	case before.State != after.State && reason != nil && *reason != DisabledByHand:
		changes = append(changes, fmt.Sprintf("state from %s to %s (%s)", before.State, after.State, *reason))
	case before.State != after.State:
		changes = append(changes, fmt.Sprintf("state from %s to %s", before.State, after.State))
	case !reflect.DeepEqual(before.Health.DisabledReason, reason):
		changes = append(changes, "kept disabled by hand")
	}
	for _, s := range settings {
		switch {
		case !s.value.differs(&before, &after):
		case s.describe != nil:
			changes = append(changes, s.describe(&before, &after))
		default:
			changes = append(changes, s.name)
		}
	}
	if granted := newlyGranted(before.Endpoint, after.Endpoint); len(granted) > 0 {
		changes = append(changes, "granted "+strings.Join(granted, " and "))
	}
	if len(changes) == 0 {
		return nil
	}
	return audit.Write(ctx, to, after.audited(by, "endpoint.edit", strings.Join(changes, ", ")))
}
