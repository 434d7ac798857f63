package queue

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// These steps serve the removal of payloads, which has locked the events.

const (
	// needsNoPayload is true of a delivery that nobody has yet to deal with. A suspect may still have to be sent as a copy.
	needsNoPayload = `(status IN ('delivered', 'discarded') AND NOT suspect)`
	// FinishedAt is since when no delivery of a row of events has needed its payload, or infinity if one does.
	FinishedAt = `coalesce((SELECT max(CASE WHEN ` + needsNoPayload + ` THEN status_since ELSE 'infinity' END)
		FROM postrider.deliveries WHERE event_id = events.id), events.created_at)`
	// PayloadRemoved is true of a delivery whose payload retention has taken. Read it in a statement that follows the delivery's lock.
	PayloadRemoved = `(status IN ('delivered', 'discarded')
		AND (SELECT payload_removed_at FROM postrider.events WHERE events.id = deliveries.event_id) IS NOT NULL)`
)

// LockFinished returns those of the events whose deliveries all finished before
// a time, and are now locked against a resend. It waits for no lock.
func LockFinished(ctx context.Context, tx pgx.Tx, events []ids.Event, before time.Time) ([]ids.Event, error) {
	busy, err := db.Collect(ctx, tx, pgx.RowTo[ids.Event], `
		WITH locked AS MATERIALIZED (
			SELECT event_id FROM postrider.deliveries WHERE event_id = ANY (@events) AND `+needsNoPayload+` AND status_since < @before
			FOR NO KEY UPDATE SKIP LOCKED)
		SELECT event_id FROM postrider.deliveries WHERE event_id = ANY (@events) EXCEPT ALL SELECT event_id FROM locked`,
		args{"events": events, "before": before})
	return slices.DeleteFunc(slices.Clone(events), func(id ids.Event) bool { return slices.Contains(busy, id) }), err
}

// removeAnswersSQL drops what receivers answered, and the errors that may quote it or the payload.
const removeAnswersSQL = `
	UPDATE postrider.attempts SET response_headers = NULL, response_body = NULL, answer_erased = status_code IS NOT NULL OR answer_erased,
		error = CASE WHEN status_code IS NULL AND cause <> 'transform_failed' THEN error END
	WHERE delivery_id = ANY (ARRAY(SELECT id FROM postrider.deliveries WHERE event_id = ANY (@events)))`

// RemoveAnswers adds the statements that drop the events' stored answers.
func RemoveAnswers(statements *pgx.Batch, events []ids.Event) {
	statements.Queue(removeAnswersSQL, args{"events": events})
	// A discarded delivery may still have a request open, and the mark keeps that answer from being
	// stored. Delivered ones go without it, as a new version of each would enter all their indexes.
	statements.Queue(`UPDATE postrider.deliveries SET erased = true WHERE event_id = ANY (@events) AND status = 'discarded'`, args{"events": events})
}
