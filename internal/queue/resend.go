package queue

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// These steps act on one delivery, which the transaction has locked.

// Asker is the person who asked for a change, and their note.
type Asker struct {
	Name, Note string
	// Reinstates is set for an admin's resend that overrides the recalls up to that time.
	Reinstates time.Time
}

// NotYetDue is true of a delivery that waits for its deliver_at, which no resend can hurry.
const NotYetDue = `(status = 'pending' AND coalesce(deliver_at > now(), false))`

// What every resend sets, and what every discard sets.
const (
	signed     = `requested_by = @by, note = nullif(@note, '')`
	startAgain = `status = 'pending', status_since = clock_timestamp(), reason = NULL, suspect = false,
		budget_attempts = 0, budget_started_at = NULL, waits_for = ` + ifScheduled + `, reinstated_at = greatest(reinstated_at, @reinstates),
		pending_since = CASE WHEN status = 'pending' THEN coalesce(pending_since, status_since) END, ` + signed
	// keepsPlace is true if a resend leaves the delivery where it is in its lane's order. Within
	// a key it always does, as the key's tail may be an event that is scheduled for next year.
	keepsPlace = `(status = 'pending' OR status IN ('dead', 'skipped') AND ` + holdsOnDead + `
		OR ordering_key IS NOT NULL AND (SELECT order_by_key FROM postrider.endpoints WHERE endpoints.id = endpoint_id))`
	holdsOnDead = `(SELECT hold_on_dead FROM postrider.endpoints WHERE endpoints.id = endpoint_id)`
	putAway     = `status = 'discarded', status_since = now(), next_attempt_at = NULL, ` + signed
)

// Resend starts a new retry budget. A finished delivery joins the tail of its lane,
// unless it goes by its key or holds what follows it. A pending one keeps its place, and is sent
// past any hold or open breaker. None goes before its deliver_at.
func (tx *Tx) Resend(ctx context.Context, id ids.Delivery, by Asker) error {
	var endpoint ids.Endpoint
	if err := tx.QueryRow(ctx, withPriorities(`
		UPDATE postrider.deliveries SET `+startAgain+`, generation = generation + 1, run_id = NULL, next_attempt_at = greatest(now(), deliver_at),
			seq = CASE WHEN `+keepsPlace+` THEN seq ELSE nextval('postrider.delivery_order') END,
			priority = CASE WHEN test THEN {test} WHEN status = 'pending' AND (deliver_at > now()) IS NOT TRUE THEN {now} ELSE {live} END
		WHERE id = @id RETURNING endpoint_id`),
		args{"id": id, "by": by.Name, "note": by.Note, "reinstates": db.NullTime(by.Reinstates)}).Scan(&endpoint); err != nil {
		return fmt.Errorf("resend delivery: %w", err)
	}
	return tx.Wake(ctx, endpoint)
}

// Discard gives a delivery up. Its lane is told if that may have read it already, or is held by it.
func (tx *Tx) Discard(ctx context.Context, id ids.Delivery, wasPending bool, by Asker) error {
	var endpoint ids.Endpoint
	var held bool
	if err := tx.QueryRow(ctx, `UPDATE postrider.deliveries SET `+putAway+` WHERE id = @id RETURNING endpoint_id, `+holdsOnDead,
		args{"id": id, "by": by.Name, "note": by.Note}).Scan(&endpoint, &held); err != nil {
		return fmt.Errorf("discard delivery: %w", err)
	}
	if !wasPending && !held {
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

// PendingSinceSQL is since when an endpoint's oldest delivery in line has been
// pending, or null. A scheduled one counts from its time. It takes the SQL of the endpoint's id.
func PendingSinceSQL(endpoint string) string {
	return `(SELECT coalesce(pending_since, status_since) FROM postrider.deliveries
		WHERE endpoint_id = ` + endpoint + ` AND ` + InLine + ` ORDER BY seq LIMIT 1)`
}
