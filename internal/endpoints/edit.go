package endpoints

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Saved is an endpoint just written. Secret and PullToken are set only if it is new.
type Saved struct {
	Endpoint
	Secret    string
	PullToken string
	// Limited is set if a customer's new endpoint took stricter limits than the defaults from its tenant's others.
	Limited bool
}

// MarshalJSON adds the secret, which the endpoint's own method would leave out.
func (s Saved) MarshalJSON() ([]byte, error) {
	return marshalWithout(s.withheld, struct {
		endpointFields
		Secret    string `json:"secret,omitempty"`
		PullToken string `json:"pull_token,omitempty"`
	}{endpointFields(s.Endpoint), s.Secret, s.PullToken})
}

// Edit changes the fields that are given.
func (s *Store) Edit(ctx context.Context, by access.Actor, id ids.Endpoint, change Change) (Endpoint, error) {
	if err := change.checkPrograms(ctx); err != nil {
		return Endpoint{}, err
	}
	saved, err := s.update(ctx, by, id, func(tx *queue.Tx, t *Target) error { return s.applyEdit(ctx, tx, t, change) })
	return saved.Endpoint, err
}

func (s *Store) applyEdit(ctx context.Context, tx *queue.Tx, t *Target, change Change) error {
	if err := change.keepsTenant(t.Tenant); err != nil {
		return err
	}
	defaults, err := s.defaultsOf(ctx, tx, t.Tenant)
	if err != nil {
		return err
	}
	return change.applyWithDefaults(t, *t, defaults, s.rules)
}

// Delete wipes the endpoint's secrets and leaves a tombstone for its history.
// Its lane turns the waiting deliveries dead.
func (s *Store) Delete(ctx context.Context, by access.Actor, id ids.Endpoint) error {
	_, err := s.update(ctx, by, id, func(_ *queue.Tx, t *Target) error {
		t.State, t.Private = Deleted, Private{}
		return nil
	})
	return err
}

// DeleteAll deletes a tenant's endpoints.
func (s *Store) DeleteAll(ctx context.Context, by access.Actor, tenant string) error {
	all, err := db.Collect(ctx, s.pools.General, pgx.RowTo[ids.Endpoint], `SELECT id FROM postrider.endpoints WHERE tenant = $1 AND state <> 'deleted'`, tenant)
	for _, id := range all {
		err := s.Delete(ctx, by, id)
		if _, gone := errors.AsType[*problem.Error](err); err != nil && !gone {
			return err
		}
	}
	return err
}

var errOutdated = errors.New("the endpoint has changed")

// Disable is a lane's own decision. It does nothing if the endpoint got a new
// URL or state after the lane saw the given number of resets: the old
// receiver's answer says nothing about the new one.
func (s *Store) Disable(ctx context.Context, id ids.Endpoint, reason string, resets int64) error {
	// A lane must not wait behind people's queries, nor hold a connection behind a lock.
	own, pools := *s, *s.pools
	own.pools, pools.General = &pools, pools.Work
	_, err := own.update(db.Impatient(ctx, db.LockPatience), access.Postrider(), id, func(tx *queue.Tx, t *Target) error {
		current, err := tx.Resets(ctx, id)
		if err == nil && current != resets {
			return errOutdated
		}
		t.setState(Disabled, reason)
		return err
	})
	if _, deleted := errors.AsType[*problem.Error](err); deleted || errors.Is(err, errOutdated) {
		return nil
	}
	return err
}

func (c Change) keepsTenant(tenant string) error {
	if named, _ := input.Name("tenant", c.Tenant); named != "" && named != tenant {
		return problem.Invalid("tenant", "must be %q or left out: an endpoint cannot move to another tenant", tenant)
	}
	return nil
}

// update locks an endpoint, lets change work on it, and saves it.
func (s *Store) update(ctx context.Context, by access.Actor, id ids.Endpoint, change func(*queue.Tx, *Target) error) (Saved, error) {
	return s.write(ctx, func(tx *queue.Tx) (Saved, error) {
		before, err := s.find(ctx, tx, by.Reach, id, "FOR UPDATE")
		if err != nil {
			return Saved{}, err
		}
		if err := s.condition.Check(before.ETag()); err != nil {
			return Saved{}, err
		}
		after := before
		if err := change(tx, &after); err != nil {
			return Saved{}, err
		}
		return s.replace(ctx, tx, by, before, after)
	})
}

func (s *Store) replace(ctx context.Context, tx *queue.Tx, by access.Actor, before, after Target) (Saved, error) {
	if err := checkCustomerEdit(by, before, after); err != nil {
		return Saved{}, err
	}
	after.noteCustomerTypes(by, before.Endpoint)
	after.provideKey()
	moved, newState := after.Private.URL != before.Private.URL, after.State != before.State
	after.Private.countEdits(before.Private)
	after.Edits = after.Private.edits()
	after.Health.OldSecretUntil = after.Private.lastGraceEnd()
	if err := s.saveEdit(ctx, tx, by, before, &after); err != nil {
		return Saved{}, err
	}
	return Saved{Endpoint: after.shownTo(by.Reach)}, tx.Edited(ctx, after.ID, queue.Edit{
		ClearHolds:   moved || newState,
		ClearFailure: moved || after.State == Active,
		KeepRecent:   !moved && before.State != Disabled,
		RetryNow:     moved,
	})
}

// saveEdit stores a changed endpoint together with its audit entry.
func (s *Store) saveEdit(ctx context.Context, tx *queue.Tx, by access.Actor, before Target, after *Target) error {
	if err := s.save(ctx, tx, after); err != nil {
		return err
	}
	return auditEdit(ctx, tx, by, before, *after)
}

// write runs a change in a transaction, and adds the health that it left.
func (s *Store) write(ctx context.Context, change func(*queue.Tx) (Saved, error)) (saved Saved, err error) {
	err = s.lanes.Tx(ctx, s.pools.General, func(tx *queue.Tx) error {
		if saved, err = change(tx); err != nil {
			return err
		}
		return addHealth(ctx, tx, &saved.Endpoint)
	})
	return saved, err
}
