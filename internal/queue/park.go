package queue

import (
	"context"
	"fmt"

	"example.com/postrider/internal/values/ids"
)

// Parked is the next_attempt_at, as SQL, of a pending delivery that waits for its
// turn in a recovery. It sorts last, so no read of a lane comes to it.
const Parked = `'9000-01-01Z'::timestamptz`

var parkedOfEndpoint = withPriorities(`
	endpoint_id = @endpoint AND ` + InLine + ` AND priority IN ({now}, {live}, {bulk}) AND next_attempt_at = ` + Parked)

// IsParked reports whether the delivery waits for its turn in a recovery.
func (w Waiting) IsParked() bool { return w.DueAt.Year() >= 8999 }

// Park keeps back the pending deliveries on a run's list, until the run resends
// them. One that is locked is being dealt with, and is left alone, as is one that is scheduled.
func (tx *Tx) Park(ctx context.Context, run ids.Run) error {
	if _, err := tx.Exec(ctx, `
		UPDATE postrider.deliveries SET next_attempt_at = `+Parked+`, waits_for = NULL WHERE id = ANY (ARRAY(
			SELECT deliveries.id
			FROM postrider.run_chunks, unnest(delivery_ids, generations, statuses) AS item (id, old_generation, was), postrider.deliveries
			WHERE run_chunks.run_id = @run AND was = 'pending' AND deliveries.id = item.id AND generation = old_generation AND status = 'pending'
				AND waits_for IS DISTINCT FROM 'time'
			FOR UPDATE OF deliveries SKIP LOCKED))`, args{"run": run}); err != nil {
		return fmt.Errorf("park pending deliveries: %w", err)
	}
	return nil
}

// Unpark makes a chunk of an endpoint's parked deliveries due, and reports whether
// any are left. The caller must wake the lane.
func (tx *Tx) Unpark(ctx context.Context, endpoint ids.Endpoint) (more bool, err error) {
	_, err = tx.Exec(ctx, `
		UPDATE postrider.deliveries SET next_attempt_at = greatest(now(), not_before) WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries WHERE `+parkedOfEndpoint+` LIMIT @chunk FOR UPDATE SKIP LOCKED))`,
		args{"endpoint": endpoint, "chunk": tidyChunk})
	if err == nil {
		err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.deliveries WHERE `+parkedOfEndpoint+`)`, args{"endpoint": endpoint}).Scan(&more)
	}
	if err != nil {
		return false, fmt.Errorf("unpark deliveries: %w", err)
	}
	return more, nil
}
