// Package audit writes down who changed, resent, discarded, erased or revealed
// what. Write an entry in the transaction of the action that it tells of.
package audit

import (
	"context"
	"fmt"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Entry is one action. It never holds a secret or a payload.
type Entry struct {
	Actor   string
	Action  string // noun.verb, such as delivery.resend
	Tenant  string
	Subject string // the id or name of what was acted on
	Detail  string
	Note    string // the actor's own words
}

// Write stores the entry.
func Write(ctx context.Context, to db.Querier, e Entry) error {
	id := ids.New[ids.Audit]()
	if _, err := to.Exec(ctx, `
		INSERT INTO postrider.audit (id, created_at, actor, action, tenant, subject, detail, note)
		VALUES ($1, $2, $3, $4, nullif($5, ''), $6, nullif($7, ''), nullif($8, ''))`,
		id, id.Time(), e.Actor, e.Action, e.Tenant, e.Subject, e.Detail, e.Note); err != nil {
		return fmt.Errorf("write to the audit log: %w", err)
	}
	return nil
}
