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
var recall = `status = 'discarded', reason = 'recalled', status_since = now(), next_attempt_at = NULL, idle_since = ` + idleSince

// idleSince is the last moment at which a request can have started for a delivery that is being recalled.
// It is long ago if none can be open: it had ended, was set aside, waited for its retry, or has no lease.
var idleSince = `CASE
	WHEN deliveries.status <> 'pending' OR waits_for IS NOT NULL OR budget_attempts > 0 AND next_attempt_at > now() AND next_attempt_at < ` + Parked + `
	THEN 'epoch'
	ELSE least(now(), (
		SELECT CASE WHEN pull THEN coalesce((SELECT started_at FROM postrider.pull_leases WHERE delivery_id = deliveries.id), 'epoch')
			WHEN state = 'paused' AND NOT deliveries.test THEN updated_at END
		FROM postrider.endpoints WHERE endpoints.id = deliveries.endpoint_id
	), (
		SELECT min(own.created_at) FROM (` + PausesOfSQL("deliveries.tenant") + `) AS own
		WHERE NOT deliveries.test AND postrider.type_matches(deliveries.type, own.type)
	)) END`

// These are about a row called "deliveries".
const (
	// LastRecall is the time of its event's latest recall, or null.
	LastRecall = `(SELECT max(recalled_at) FROM postrider.recalled_events WHERE recalled_events.event_id = deliveries.event_id)`
	// AwaitsErasure is true if an erasure has its event on its list.
	AwaitsErasure = `coalesce(` + LastRecall + ` = 'infinity', false)`
	// Arrived is true if the subscriber has accepted it, even if it was resent since.
	Arrived = `(status = 'delivered' OR maybe_received AND (SELECT true FROM postrider.attempts
		WHERE delivery_id = deliveries.id AND attempts.cause IS NULL AND coalesce(status_code, 200) BETWEEN 200 AND 299 LIMIT 1) IS NOT NULL)`
)

// ListRecalled adds the events that a query finds to those that a run takes back. What
// is to be erased is recalled for all time, so that no admin's resend comes after it.
func (tx *Tx) ListRecalled(ctx context.Context, run ids.Run, erases bool, events string, where db.Where) error {
	insert := `
		INSERT INTO postrider.recalled_events (event_id, run_id, recalled_at)
		SELECT id, ` + where.Arg(run) + `::uuid, CASE WHEN ` + where.Arg(erases) + ` THEN 'infinity' ELSE statement_timestamp() END
		FROM (` + events + `) AS found ON CONFLICT DO NOTHING`
	_, err := tx.Exec(ctx, insert, where.Args()...)
	return err
}

// StopRecalled makes the lanes of a run's events drop what they have read. It must be
// the last step of the transaction that locks a row.
func (tx *Tx) StopRecalled(ctx context.Context, run ids.Run) error {
	lanes, err := db.Collect(ctx, tx, pgx.RowTo[ids.Endpoint], `
		SELECT DISTINCT endpoint_id FROM postrider.deliveries
		WHERE event_id IN (SELECT event_id FROM postrider.recalled_events WHERE run_id = @run) AND status IN ('pending', 'dead', 'skipped')`, args{"run": run})
	if err != nil {
		return fmt.Errorf("find the lanes of recalled events: %w", err)
	}
	return tx.Wake(ctx, lanes...)
}

// RecallAll discards the unfinished deliveries of some of a recall's events, but for those that an admin has
// resent since. Its count includes what the lanes have discarded for the run. One that a person had
// discarded stays theirs, and gets the reason, which now says why it cannot be resent.
func (tx *Tx) RecallAll(ctx context.Context, run ids.Run, by Asker, events []ids.Event) (changed Changed, err error) {
	const bound = `event_id = ANY (@events) AND (SELECT (recalled_at <= reinstated_at) IS NOT TRUE FROM postrider.recalled_events
		WHERE recalled_events.event_id = deliveries.event_id AND run_id = @run)`
	named := args{"run": run, "events": events}
	var statements pgx.Batch
	statements.Queue(`SELECT FROM postrider.deliveries WHERE status <> 'delivered' AND `+bound+` ORDER BY id FOR NO KEY UPDATE`, named)
	statements.Queue(`
		UPDATE postrider.deliveries SET reason = 'recalled', idle_since = CASE WHEN reason IS NULL THEN status_since ELSE 'epoch' END
		WHERE status = 'discarded' AND NOT test AND coalesce(reason, '') NOT IN ('recalled', 'expired', 'erased') AND `+bound, named)
	statements.Queue(`
		WITH discarded AS (
			UPDATE postrider.deliveries SET `+recall+`, run_id = @run, `+signed+`
			WHERE status IN ('pending', 'dead', 'skipped') AND `+bound+` RETURNING endpoint_id
		)
		SELECT ARRAY(SELECT DISTINCT endpoint_id FROM discarded)`, args{"run": run, "events": events, "by": by.Name, "note": by.Note}).
		QueryRow(func(row pgx.Row) error { return row.Scan(&changed.Lanes) })
	statements.Queue(`
		SELECT count(*) FILTER (WHERE run_id = @run AND status = 'discarded'), count(*) FILTER (WHERE `+Arrived+`)
		FROM postrider.deliveries WHERE `+bound, named).
		QueryRow(func(row pgx.Row) error { return row.Scan(&changed.Count, &changed.Arrived) })
	if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
		return Changed{}, fmt.Errorf("recall deliveries: %w", err)
	}
	return changed, nil
}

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
