package endpoints

import (
	"cmp"
	"context"
	"fmt"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Create adds an endpoint.
func (s *Store) Create(ctx context.Context, by access.Actor, change Change) (Saved, error) {
	tenant, err := by.Reach.Tenant(change.Tenant)
	if err == nil {
		err = change.checkPrograms(ctx)
	}
	if err != nil {
		return Saved{}, err
	}
	return s.write(ctx, func(tx *queue.Tx) (Saved, error) {
		if err := lockTenant(ctx, tx, tenant); err != nil {
			return Saved{}, err
		}
		return s.create(ctx, tx, by, tenant, change)
	})
}

// Upsert creates or replaces the tenant's endpoint of that name. Settings that
// the change leaves out go back to their defaults; state, secret, keys and svix_headers stay.
func (s *Store) Upsert(ctx context.Context, by access.Actor, tenant, name string, change Change) (Saved, error) {
	tenant, err := by.Reach.Tenant(tenant)
	if err != nil {
		return Saved{}, err
	}
	if name, err = input.RequiredName("name", name, "put it in the path"); err != nil {
		return Saved{}, err
	}
	if change.Name.Value != nil && *change.Name.Value != name {
		return Saved{}, problem.Invalid("name", "differs from the one in the path: leave it out")
	}
	if err := cmp.Or(change.keepsTenant(tenant), change.checkPrograms(ctx)); err != nil {
		return Saved{}, err
	}
	change.Name = input.Set(name)
	return s.write(ctx, func(tx *queue.Tx) (Saved, error) {
		if err := lockTenant(ctx, tx, tenant); err != nil {
			return Saved{}, err
		}
		found, err := db.Collect(ctx, tx, s.scan,
			selectTargets+` WHERE tenant = $1 AND name = $2 AND state <> 'deleted' FOR UPDATE`, tenant, name)
		if err != nil {
			return Saved{}, fmt.Errorf("find endpoint by name: %w", err)
		}
		var current etag.Tag
		if len(found) > 0 {
			current = found[0].ETag()
		}
		if err := s.condition.Check(current); err != nil {
			return Saved{}, err
		}
		if len(found) == 0 {
			return s.create(ctx, tx, by, tenant, change)
		}
		before := found[0]
		defaults, err := s.defaultsOf(ctx, tx, tenant)
		if err != nil {
			return Saved{}, err
		}
		after := blank(before.ID, tenant, defaults)
		after.State, after.Health = before.State, before.Health
		after.SvixHeaders = before.SvixHeaders // Its receiver verifies by them, as by the secret.
		after.Private.Secret, after.Private.Retiring, after.Private.Keys = before.Private.Secret, before.Private.Retiring, before.Private.Keys
		if err := change.applyWithDefaults(&after, before, defaults, s.rules); err != nil {
			return Saved{}, err
		}
		return s.replace(ctx, tx, by, before, after)
	})
}

func blank(id ids.Endpoint, tenant string, defaults Endpoint) Target {
	t := Target{Endpoint: defaults}
	t.ID, t.Tenant, t.CreatedAt = id, tenant, id.Time()
	return t
}

// lockTenant makes creations take turns, so that names and the limit hold.
func lockTenant(ctx context.Context, tx *queue.Tx, tenant string) error {
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('postrider.endpoints'), hashtext($1))`, tenant)
	return err
}

func (s *Store) create(ctx context.Context, tx *queue.Tx, by access.Actor, tenant string, change Change) (Saved, error) {
	defaults, err := s.defaultsOf(ctx, tx, tenant)
	if err != nil {
		return Saved{}, err
	}
	if change.svix != nil {
		defaults = defaults.likeSvix()
	}
	unchanged := blank(ids.New[ids.Endpoint](), tenant, defaults)
	t := unchanged
	if err := change.applyWithDefaults(&t, t, defaults, s.rules); err != nil {
		return Saved{}, err
	}
	if err := checkCustomerEdit(by, unchanged, t); err != nil {
		return Saved{}, err
	}
	limited, err := inheritLimits(ctx, tx, by, &t)
	if err != nil {
		return Saved{}, err
	}
	if err := s.checkRoom(ctx, tx, tenant); err != nil {
		return Saved{}, err
	}
	t.noteCustomerTypes(by, Endpoint{})
	t.provideKey()
	if err := s.save(ctx, tx, &t); err != nil {
		return Saved{}, err
	}
	if err := change.svix.saveID(ctx, tx, &t); err != nil {
		return Saved{}, err
	}
	if err := audit.Write(ctx, tx, t.audited(by, "endpoint.create", t.URL)); err != nil {
		return Saved{}, err
	}
	return Saved{Endpoint: t.shownTo(by.Reach), Secret: t.Private.Secret.Reveal(), PullToken: t.Private.PullToken, Limited: limited}, tx.Open(ctx, t.ID)
}
