package endpoints

import (
	"context"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// PauseOwn is a customer's pause of an active endpoint, which they may end themselves.
func (s *Store) PauseOwn(ctx context.Context, by access.Actor, id ids.Endpoint) error {
	return s.stopOwn(ctx, by, id, func(t *Target) error {
		if t.State != Active {
			return problem.Conflict("state_changed", "the endpoint is %s, so it cannot be paused", t.State).Naming(t.State)
		}
		t.setState(Paused, "")
		t.pausedByCustomer = true
		return nil
	})
}

// DeleteOwn is a customer's Delete.
func (s *Store) DeleteOwn(ctx context.Context, by access.Actor, id ids.Endpoint) error {
	return s.stopOwn(ctx, by, id, func(t *Target) error {
		t.State, t.Private = Deleted, Private{}
		return nil
	})
}

// stopOwn makes a change of state that a customer's edit may not. It refuses an endpoint
// that staff have stopped, as deleting it and adding it again would undo what they did.
func (s *Store) stopOwn(ctx context.Context, by access.Actor, id ids.Endpoint, stop func(*Target) error) error {
	tenant, _ := by.Reach.Bound()
	allowed := by
	allowed.Reach = access.Only(tenant)
	_, err := s.update(ctx, allowed, id, func(_ *queue.Tx, t *Target) error {
		if err := t.CheckReopen(by); err != nil {
			return err
		}
		return stop(t)
	})
	return err
}
