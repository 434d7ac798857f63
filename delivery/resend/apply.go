package resend

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// item is one entry of a run, as it was at the run's start.
type item struct {
	Event      ids.Event
	Delivery   ids.Delivery // zero if the endpoint never had one
	Generation int
	Status     string
	Tenant     string
	Seq        int64 // its new place in the order, should it need one
}

// unchanged joins the items to those of their deliveries that nobody has dealt
// with since the run began. Its arguments are $4 to $7.
const unchanged = `
	FROM unnest($4::uuid[], $5::integer[], $6::text[], $7::bigint[]) WITH ORDINALITY AS item (id, old_generation, was, new_seq, place)
	WHERE deliveries.id = ANY (ARRAY[item.id]) AND generation = old_generation
		AND (status = was OR was = 'pending' AND status = 'dead')`

func nextItems(ctx context.Context, tx pgx.Tx, run progress, count int64) ([]item, error) {
	items, err := db.Collect(ctx, tx, pgx.RowToStructByPos[item], `
		SELECT item.*, coalesce(nullif($5, ''), (SELECT tenant FROM postrider.deliveries WHERE id = item.delivery), ''),
			nextval('postrider.delivery_order')
		FROM postrider.run_chunks,
			unnest(event_ids[$3:$4], delivery_ids[$3:$4], generations[$3:$4], statuses[$3:$4]) AS item (event, delivery, generation, status)
		WHERE run_id = $1 AND number = $2`,
		run.ID, run.Processed/chunkSize, run.Processed%chunkSize+1, run.Processed%chunkSize+count, run.Tenant)
	if err == nil && len(items) == 0 {
		err = errors.New("its list has none")
	}
	if err != nil {
		return nil, fmt.Errorf("read a run's next deliveries: %w", err)
	}
	return items, nil
}

// apply resends or discards the items, and returns the lanes that must hear of it.
func apply(ctx context.Context, tx pgx.Tx, run progress, items []item, gap time.Duration) (changed int, woken []ids.Endpoint, err error) {
	created, err := createMissing(ctx, tx, run, items, gap)
	if err != nil {
		return 0, nil, fmt.Errorf("create missing deliveries: %w", err)
	}

	deliveries := db.Column(items, func(i item) ids.Delivery { return i.Delivery })
	if _, err := tx.Exec(ctx, `SELECT FROM postrider.deliveries WHERE id = ANY ($1) ORDER BY id FOR UPDATE`, deliveries); err != nil {
		return 0, nil, fmt.Errorf("lock deliveries: %w", err)
	}
	args := []any{run.ID, run.RequestedBy, run.Note, deliveries,
		db.Column(items, func(i item) int { return i.Generation }),
		db.Column(items, func(i item) string { return i.Status }),
		db.Column(items, func(i item) int64 { return i.Seq })}
	change := `UPDATE postrider.deliveries SET run_id = $1, ` + putAway + unchanged
	if run.Kind != KindDiscard {
		// A recovery only hurries what is pending. With a new generation, one
		// whose request is open just now would be sent twice.
		args, change = append(args, gap, run.Kind == KindRecover), `
			UPDATE postrider.deliveries SET run_id = $1, `+startAgain+`,
				generation = CASE WHEN $9 AND status = 'pending' THEN generation ELSE generation + 1 END,
				seq = CASE WHEN status = 'pending' THEN seq ELSE new_seq END,
				next_attempt_at = now() + (place - 1) * $8::interval, priority = CASE WHEN test THEN 0 ELSE 3 END`+unchanged+`
				AND NOT erased AND (SELECT state FROM postrider.endpoints WHERE id = endpoint_id) IN ('active', 'paused')`
	}
	// A lane knows nothing of a dead letter, so discarding one is no news to it.
	change += ` RETURNING CASE WHEN 'pending' IN (status, was) THEN endpoint_id END`
	if woken, err = db.Collect(ctx, tx, pgx.RowTo[ids.Endpoint], change, args...); err != nil {
		return 0, nil, fmt.Errorf("%s deliveries: %w", run.Kind, err)
	}
	woken = append(woken, created...)
	changed = len(woken)
	slices.SortFunc(woken, ids.Endpoint.Compare) // the order in which lanes are locked
	return changed, slices.DeleteFunc(slices.Compact(woken), ids.Endpoint.IsZero), nil
}

// createMissing gives the run's endpoint a delivery of each event that it has
// none of. The events' locks keep two recoveries from both doing so.
func createMissing(ctx context.Context, tx pgx.Tx, run progress, items []item, gap time.Duration) ([]ids.Endpoint, error) {
	var missing []item
	var places []int
	for place, i := range items {
		if i.Delivery.IsZero() {
			i.Delivery = ids.New[ids.Delivery]()
			missing, places = append(missing, i), append(places, place)
		}
	}
	if len(missing) == 0 {
		return nil, nil
	}
	events := db.Column(missing, func(i item) ids.Event { return i.Event })
	if _, err := tx.Exec(ctx, `SELECT FROM postrider.events WHERE id = ANY ($1) ORDER BY tenant, idempotency_key FOR UPDATE`, events); err != nil {
		return nil, err
	}
	return db.Collect(ctx, tx, pgx.RowTo[ids.Endpoint], `
		WITH created AS (
			INSERT INTO postrider.deliveries (id, created_at, event_id, endpoint_id, tenant, type, payload_size, seq, priority,
				status, status_since, next_attempt_at, run_id, requested_by, note)
			SELECT item.id, item.created_at, events.id, $1, tenant, type, payload_size, item.seq, 3,
				'pending', now(), now() + item.place * $2::interval, $3, $4, nullif($5, '')
			FROM unnest($6::uuid[], $7::timestamptz[], $8::uuid[], $9::bigint[], $10::integer[]) AS item (id, created_at, event_id, seq, place)
			JOIN postrider.events ON events.id = item.event_id
			WHERE payload IS NOT NULL AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = events.id AND endpoint_id = $1)
			RETURNING event_id
		)
		UPDATE postrider.events SET delivery_count = delivery_count + 1 FROM created WHERE id = event_id RETURNING $1::uuid`,
		run.Endpoint, gap, run.ID, run.RequestedBy, run.Note,
		db.Column(missing, func(i item) ids.Delivery { return i.Delivery }),
		db.Column(missing, func(i item) time.Time { return i.Delivery.Time() }),
		events, db.Column(missing, func(i item) int64 { return i.Seq }), places)
}
