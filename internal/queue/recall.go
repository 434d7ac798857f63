package queue

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// A recall or a bulk discard binds from the commit that starts it, however long its run
// takes. That commit lists what is taken back and wakes the lanes, and every read consults the list.

// recall is what every recalled delivery is set to.
const recall = `status = 'discarded', reason = 'recalled', status_since = now(), next_attempt_at = NULL`

// DiscardRecalled discards the recalled deliveries that a lane meets before their run
// has come to them, at its front or far into it. It reports whether there were any.
func (s *Store) DiscardRecalled(ctx context.Context, t Tidying, far bool) (bool, error) {
	wanted, pool := s.reach(t, far)
	changed, err := s.changeBacklog(ctx, pool, `
		UPDATE postrider.deliveries SET `+recall+`, run_id = met.run_id,
			(requested_by, note) = (SELECT requested_by, note FROM postrider.runs WHERE id = met.run_id)
		FROM (
			SELECT id, generation, `+recallOf+` AS run_id
			FROM `+laneWithOrder+`, LATERAL (`+frontSQL("@wanted", "@wanted")+`) AS deliveries WHERE `+notBusy+` OFFSET 0
		) AS met, LATERAL (
			SELECT status, generation FROM postrider.deliveries WHERE id = met.id AND met.run_id IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED
		) AS locked
		WHERE deliveries.id = ANY (ARRAY[met.id]) AND locked.status = 'pending' AND locked.generation = met.generation`,
		t.args(args{"wanted": wanted, "busy": t.Read.Busy}))
	if err != nil {
		return false, fmt.Errorf("discard recalled deliveries: %w", err)
	}
	return changed > 0, nil
}

// Withdraw binds a bulk discard: no pending delivery on its list starts from now on.
// It wakes lanes, so it must be the last step of the transaction that locks a row.
func (tx *Tx) Withdraw(ctx context.Context, run ids.Run) error {
	lanes, err := db.Collect(ctx, tx, pgx.RowTo[ids.Endpoint], `
		WITH listed AS (
			INSERT INTO postrider.withdrawals (delivery_id, run_id, generation)
			SELECT id, run_id, generation FROM postrider.run_chunks, unnest(delivery_ids, generations, statuses) AS item (id, generation, was)
			WHERE run_id = @run AND was = 'pending'
		)
		SELECT DISTINCT endpoint_id FROM postrider.run_groups WHERE run_id = @run AND status = 'pending'`, args{"run": run})
	if err != nil {
		return fmt.Errorf("withdraw pending deliveries: %w", err)
	}
	return tx.Wake(ctx, lanes...)
}

// Restore undoes Withdraw for what a cancelled discard has not come to. It too must come last.
func (tx *Tx) Restore(ctx context.Context, run ids.Run) error {
	lanes, err := db.Collect(ctx, tx, pgx.RowTo[ids.Endpoint], `
		WITH freed AS (DELETE FROM postrider.withdrawals WHERE run_id = @run RETURNING delivery_id)
		SELECT DISTINCT endpoint_id FROM postrider.deliveries WHERE id IN (SELECT delivery_id FROM freed) AND status = 'pending'`, args{"run": run})
	if err != nil {
		return fmt.Errorf("restore withdrawn deliveries: %w", err)
	}
	return tx.reconsider(ctx, lanes...)
}
