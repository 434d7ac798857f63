package tenants

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// CreateApplication makes a tenant whose id is the uid, or else the application's id, which
// is made up if it is empty. If an application has the uid already, it is returned unchanged.
func (s *Store) CreateApplication(ctx context.Context, by access.Actor, app Application, change Change) (saved Tenant, created bool, err error) {
	firstUse := ids.New[ids.Event]()
	app.AppID = cmp.Or(app.AppID, appIDOf(firstUse))
	if own, bound := by.Reach.Bound(); bound && app.UID != own {
		return saved, false, problem.Forbidden("these credentials are bound to %q, and can make no other application", own)
	}
	id, err := writableID(by, cmp.Or(app.UID, app.AppID))
	if err != nil {
		return saved, false, err
	}
	err = db.Tx(ctx, s.pools.General, func(tx pgx.Tx) error {
		created = false
		holder, err := claimName(ctx, tx, app.UID)
		if err == nil && holder == "" {
			created, err = insertApplication(ctx, tx, id, firstUse, app)
			holder = id
		}
		if err != nil {
			return err
		}
		if created {
			saved, err = update(ctx, tx, by, id, change, etag.Condition{}, true)
			return err
		}
		if _, outOfReach := by.Reach.StoredTenant(holder); outOfReach != nil {
			return uidTaken(app.UID)
		}
		if saved, err = find(ctx, tx, by.Reach, holder, ""); err == nil && saved.UID != app.UID {
			return uidTaken(app.UID)
		}
		return err
	})
	return saved, created, err
}

// insertApplication reports false if the tenant's first use has come between.
func insertApplication(ctx context.Context, tx pgx.Tx, id string, firstUse ids.Event, app Application) (bool, error) {
	if holder, err := claimName(ctx, tx, app.AppID); err != nil || holder != "" {
		return false, cmp.Or[error](err, problem.Conflict("id_taken", "id %q belongs to another application", app.AppID))
	}
	inserted, err := tx.Exec(ctx, `
		INSERT INTO postrider.tenants (id, first_use, app_id, uid) VALUES ($1, $2, $3, nullif($4, ''))
		ON CONFLICT (id) DO NOTHING`, id, firstUse, app.AppID, app.UID)
	if err != nil {
		return false, fmt.Errorf("create application: %w", err)
	}
	return inserted.RowsAffected() > 0, nil
}

// claimName makes those who want a name take turns, and returns the tenant that it finds now, if any.
func claimName(ctx context.Context, tx pgx.Tx, name string) (holder string, err error) {
	if name == "" {
		return "", nil
	}
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('postrider.applications'), hashtext($1))`, name); err != nil {
		return "", fmt.Errorf("lock an application's name: %w", err)
	}
	found, err := resolve(ctx, tx, access.Everyone(), name)
	if found.closing {
		return "", problem.Conflict("uid_taken", "%q belongs to an application that is being deleted: wait, or if that was cut short, delete it again", name)
	}
	return found.tenant, err
}

func uidTaken(uid string) error {
	return problem.Conflict("uid_taken", "uid %q belongs to another application, or is the one that it was created with: choose another", uid)
}

// EditApplication is [Store.Edit] that also sets the uid, unless that is nil. The tenant's own id stays.
func (s *Store) EditApplication(ctx context.Context, by access.Actor, id string, uid *string, change Change, only etag.Condition) (saved Tenant, err error) {
	if id, err = writableID(by, id); err != nil {
		return saved, err
	}
	err = db.Tx(ctx, s.pools.General, func(tx pgx.Tx) (err error) {
		condition := only
		if uid != nil {
			if err := setUID(ctx, tx, by, id, *uid, condition); err != nil {
				return err
			}
			condition = etag.Condition{} // It has held, and the new uid has changed the tag.
		}
		saved, err = update(ctx, tx, by, id, change, condition, false)
		return err
	})
	if uid != nil {
		s.forgetNames()
	}
	return saved, err
}

func setUID(ctx context.Context, tx pgx.Tx, by access.Actor, id, uid string, only etag.Condition) error {
	holder, err := claimName(ctx, tx, uid)
	if err != nil {
		return err
	}
	before, err := find(ctx, tx, by.Reach, id, "FOR UPDATE")
	if err = cmp.Or(err, only.Check(before.ETag())); err != nil || before.UID == uid {
		return err
	}
	if _, bound := by.Reach.Bound(); bound { // It could take the name of a customer who is yet to come, and get their messages.
		return problem.Forbidden("uid can be changed only by a key that is not bound to a tenant")
	}
	if holder != "" && holder != id {
		return uidTaken(uid)
	}
	if _, err := tx.Exec(ctx, `UPDATE postrider.tenants SET app_id = $2, uid = nullif($3, '') WHERE id = $1`, id, before.AppID, uid); err != nil {
		return fmt.Errorf("save uid: %w", err)
	}
	return audit.Write(ctx, tx, audit.Entry{
		Actor: by.Name, Action: "tenant.edit", Tenant: id, Subject: id, Detail: fmt.Sprintf("uid from %q to %q", before.UID, uid),
	})
}
