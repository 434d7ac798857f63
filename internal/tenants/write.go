package tenants

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Put creates a tenant's record, or replaces it. What the change leaves out is emptied. Contacts
// stay, as customers keep them too, and so does the max_backlog that a bound key may not touch.
func (s *Store) Put(ctx context.Context, by access.Actor, id string, change Change, condition etag.Condition) (saved Tenant, created bool, err error) {
	if id, err = writableID(by, id); err != nil {
		return saved, false, err
	}
	change.Name.Given, change.Metadata.Given, change.EndpointDefaults.Given = true, true, true
	if _, bound := by.Reach.Bound(); !bound {
		change.MaxBacklog.Given = true
	}
	err = db.Tx(ctx, s.pools.General, func(tx pgx.Tx) error {
		// On a conflict this locks the row, so that an erasure cannot take it before it is read.
		inserted, err := tx.Exec(ctx, `INSERT INTO postrider.tenants (id, first_use) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET id = $1 WHERE false`,
			id, ids.New[ids.Event]())
		if err != nil {
			return fmt.Errorf("create tenant: %w", err)
		}
		created = inserted.RowsAffected() > 0
		saved, err = update(ctx, tx, by, id, change, condition, created)
		return err
	})
	return saved, created, err
}

// Edit changes the fields that are given.
func (s *Store) Edit(ctx context.Context, by access.Actor, id string, change Change, condition etag.Condition) (saved Tenant, err error) {
	if id, err = writableID(by, id); err != nil {
		return saved, err
	}
	err = db.Tx(ctx, s.pools.General, func(tx pgx.Tx) (err error) {
		saved, err = update(ctx, tx, by, id, change, condition, false)
		return err
	})
	return saved, err
}

func writableID(by access.Actor, id string) (string, error) {
	if by.Reach.IsCustomer() {
		return "", problem.Forbidden("a tenant's record is kept by the sender: ask their support to change it")
	}
	return by.Reach.Tenant(id)
}

// update locks a record, changes it, and writes the audit entry. A change of nothing leaves neither.
func update(ctx context.Context, tx pgx.Tx, by access.Actor, id string, change Change, condition etag.Condition, isNew bool) (Tenant, error) {
	before, err := find(ctx, tx, by.Reach, id, "FOR UPDATE")
	if err != nil {
		return Tenant{}, err
	}
	version, action := before.ETag(), "tenant.edit"
	if isNew {
		version, action = "", "tenant.create"
	}
	if err := condition.Check(version); err != nil {
		return Tenant{}, err
	}
	after, err := change.apply(before)
	if err == nil {
		err = checkBoundEdit(by, before, after)
	}
	if err != nil {
		return Tenant{}, err
	}
	changes := describeChanges(before, after)
	if changes == "" && !isNew {
		return before, nil
	}
	if err := tx.QueryRow(ctx, `
		UPDATE postrider.tenants
		SET name = @name, metadata = @metadata, contacts = @contacts, endpoint_defaults = @defaults, max_backlog = @max_backlog
		WHERE id = @id RETURNING updated_at`,
		pgx.StrictNamedArgs{
			"id": id, "name": after.Name, "metadata": after.Metadata, "contacts": after.Contacts,
			"defaults": after.EndpointDefaults, "max_backlog": after.MaxBacklog,
		}).Scan(&after.UpdatedAt); err != nil {
		return Tenant{}, fmt.Errorf("save tenant: %w", err)
	}
	return after, audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: action, Tenant: id, Subject: id, Detail: changes})
}

// describeChanges words an edit for the audit log.
func describeChanges(before, after Tenant) string {
	var changes []string
	note := func(changed bool, format string, args ...any) {
		if changed {
			changes = append(changes, fmt.Sprintf(format, args...))
		}
	}
	limit := func(t Tenant) any {
		if t.MaxBacklog == nil {
			return "the default"
		}
		return *t.MaxBacklog
	}
	added, removed := without(after.Contacts, before.Contacts), without(before.Contacts, after.Contacts)
	note(before.Name != after.Name, "name")
	note(!maps.Equal(before.Metadata, after.Metadata), "metadata")
	note(len(added) > 0, "contacts added (%s)", strings.Join(added, ", "))
	note(len(removed) > 0, "contacts removed (%s)", strings.Join(removed, ", "))
	note(len(added)+len(removed) == 0 && !slices.Equal(before.Contacts, after.Contacts), "contacts")
	note(!maps.Equal(before.EndpointDefaults.Values(), after.EndpointDefaults.Values()), "endpoint_defaults")
	note(limitOf(before) != limitOf(after), "max_backlog from %v to %v", limit(before), limit(after))
	return strings.Join(changes, ", ")
}
