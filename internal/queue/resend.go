package queue

import (
	"context"
	"fmt"

	"example.com/postrider/internal/values/ids"
)

// These steps act on one delivery, which the transaction has locked.

// Asker is the person who asked for a change, and their note.
type Asker struct{ Name, Note string }

// What every resend sets, and what every discard sets.
const (
	signed     = `requested_by = @by, note = nullif(@note, '')`
	startAgain = `status = 'pending', status_since = clock_timestamp(), reason = NULL, suspect = false,
		budget_attempts = 0, budget_started_at = NULL,
		pending_since = CASE WHEN status = 'pending' THEN coalesce(pending_since, status_since) END, ` + signed
	putAway = `status = 'discarded', status_since = now(), next_attempt_at = NULL, ` + signed
)

// Resend starts a new retry budget. A finished delivery joins the tail of its
// lane. A pending one keeps its place, and is sent past any hold or open breaker.
func (tx *Tx) Resend(ctx context.Context, id ids.Delivery, by Asker) error {
	var endpoint ids.Endpoint
	if err := tx.QueryRow(ctx, withPriorities(`
		UPDATE postrider.deliveries SET `+startAgain+`, generation = generation + 1, run_id = NULL, next_attempt_at = now(),
			seq = CASE WHEN status = 'pending' THEN seq ELSE nextval('postrider.delivery_order') END,
			priority = CASE WHEN test THEN {test} WHEN status = 'pending' THEN {now} ELSE {live} END
		WHERE id = @id RETURNING endpoint_id`), args{"id": id, "by": by.Name, "note": by.Note}).Scan(&endpoint); err != nil {
		return fmt.Errorf("resend delivery: %w", err)
	}
	return tx.Wake(ctx, endpoint)
}

// Discard gives a delivery up. If it was pending, its lane is told, as that may have read it already.
func (tx *Tx) Discard(ctx context.Context, id ids.Delivery, wasPending bool, by Asker) error {
	var endpoint ids.Endpoint
	if err := tx.QueryRow(ctx, `UPDATE postrider.deliveries SET `+putAway+` WHERE id = @id RETURNING endpoint_id`,
		args{"id": id, "by": by.Name, "note": by.Note}).Scan(&endpoint); err != nil {
		return fmt.Errorf("discard delivery: %w", err)
	}
	if !wasPending {
		return nil
	}
	return tx.Wake(ctx, endpoint)
}

// ClearSuspect notes that someone has made sure that the subscriber has the delivery.
func (tx *Tx) ClearSuspect(ctx context.Context, id ids.Delivery, by Asker) error {
	_, err := tx.Exec(ctx, `UPDATE postrider.deliveries SET suspect = false, `+signed+` WHERE id = @id AND suspect`,
		args{"id": id, "by": by.Name, "note": by.Note})
	return err
}

// PendingSinceSQL is since when an endpoint's oldest pending delivery has been
// pending, or null. It takes the SQL of the endpoint's id.
func PendingSinceSQL(endpoint string) string {
	return `(SELECT coalesce(pending_since, status_since) FROM postrider.deliveries
		WHERE endpoint_id = ` + endpoint + ` AND status = 'pending' ORDER BY seq LIMIT 1)`
}
