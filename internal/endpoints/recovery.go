package endpoints

import (
	"context"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// Reopen makes an endpoint active and clears its holds, for a recovery. Its
// waiting retries keep their times: the recovery brings them on at its own pace.
func (s *Store) Reopen(ctx context.Context, tx *queue.Tx, by access.Actor, id ids.Endpoint) error {
	before, err := s.find(ctx, tx, by.Reach, id, "FOR UPDATE")
	if err != nil {
		return err
	}
	after := before
	after.setState(Active, "")
	if err := checkCustomerEdit(by, before, after); err != nil {
		return err
	}
	if err := s.saveEdit(ctx, tx, by, before, &after); err != nil {
		return err
	}
	return tx.Edited(ctx, id, queue.Edit{ClearHolds: true, ClearFailure: true, Paced: true})
}

// PauseForCancel pauses the endpoint of a recovery that is being cancelled, and
// reports whether it did. One that is not active sends nothing as it is.
func (s *Store) PauseForCancel(ctx context.Context, tx *queue.Tx, by access.Actor, id ids.Endpoint) (bool, error) {
	active, err := db.Collect(ctx, tx, s.scan, selectTargets+` WHERE id = $1 AND state = 'active' FOR UPDATE`, id)
	if err != nil || len(active) == 0 {
		return false, err
	}
	after := active[0]
	after.setState(Paused, "")
	after.pausedByCustomer = by.Subscriber
	if err := s.saveEdit(ctx, tx, by, active[0], &after); err != nil {
		return false, err
	}
	return true, tx.Wake(ctx, id)
}
