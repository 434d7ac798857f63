package resend

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// A run keeps the payloads of all that it lists, however long it takes to come to them.

const listingLock = `hashtext('postrider.listing')`

// keepPayloads stops the removal of payloads until the run's list is there for it to see.
func keepPayloads(ctx context.Context, tx pgx.Tx, kind Kind) error {
	if kind == KindDiscard {
		return nil
	}
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock_shared(`+listingLock+`)`)
	return err
}

// TryHoldStarts lets no resend or recovery start until the transaction ends.
// It reports false if one is starting, or if another transaction holds them.
func TryHoldStarts(ctx context.Context, tx pgx.Tx) (held bool, err error) {
	err = tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(`+listingLock+`)`).Scan(&held)
	return held, err
}

// Unlisted returns those of the finished events that no run under way is going to send.
// A run passes over what has finished since it was listed, so lists of dead letters need no reading.
func Unlisted(ctx context.Context, tx pgx.Tx, events []ids.Event) ([]ids.Event, error) {
	return db.Collect(ctx, tx, pgx.RowTo[ids.Event], `
		SELECT unnest($1::uuid[])
		EXCEPT
		SELECT unnest(event_ids) FROM postrider.run_chunks WHERE run_id = ANY (ARRAY(
			SELECT id FROM postrider.runs WHERE state = 'running' AND kind IN ('resend', 'recover')
				AND (reinstates IS NOT NULL OR matched @@ '$.delivered > 0 || $.discarded > 0 || $.missing > 0')))`, events)
}
