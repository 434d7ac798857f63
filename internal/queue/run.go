package queue

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// These steps act on a slice of a bulk run's deliveries. They leave the waking to
// the caller, as lanes must be the last rows that a transaction locks.

// RunItem is one entry of a run, as it was at the run's start.
type RunItem struct {
	Event      ids.Event
	Delivery   ids.Delivery // zero if the endpoint never had one
	Generation int
	Status     string
	Tenant     string
	Seq        int64 // its new place in the order, should it need one
}

// RunStep is the next slice of a run.
type RunStep struct {
	Run   ids.Run
	By    Asker
	Items []RunItem
	Gap   time.Duration // between the times at which they fall due
}

// Changed says how many deliveries a step changed, and whose lanes must be woken.
type Changed struct {
	Count int
	Lanes []ids.Endpoint
	// Arrived is how many a recall came too late for.
	Arrived int
}

// unchanged joins the items to those of their deliveries that nobody has dealt with since the run began.
// A recall's slower step does not count, for a run that overrides it.
const unchanged = `
	FROM unnest(@id::uuid[], @generation::integer[], @status::text[], @seq::bigint[])
		WITH ORDINALITY AS item (id, old_generation, was, new_seq, place)
	WHERE deliveries.id = ANY (ARRAY[item.id]) AND generation = old_generation
		AND (status = was OR was = 'pending' AND status = 'dead' OR reason = 'recalled' AND @reinstates::timestamptz IS NOT NULL)`

// ResendAll makes the items pending, behind their lanes' fresh events. With
// onlyHurry, one that is pending keeps its generation: with a new one, a
// delivery whose request is open just now would be sent twice.
func (tx *Tx) ResendAll(ctx context.Context, step RunStep, onlyHurry bool) (Changed, error) {
	return tx.changeAll(ctx, step, withPriorities(`
		UPDATE postrider.deliveries SET run_id = @run, `+startAgain+`,
			generation = CASE WHEN @only_hurry AND status = 'pending' THEN generation ELSE generation + 1 END,
			seq = CASE WHEN `+keepsPlace+` THEN seq ELSE new_seq END,
			next_attempt_at = greatest(now() + (place - 1) * @gap::interval, deliver_at),
			priority = CASE WHEN test THEN {test} ELSE {bulk} END`+unchanged+`
			AND NOT erased AND NOT `+PayloadRemoved+` AND NOT `+Expired+` AND (NOT `+Recalled+` OR `+LastRecall+` <= @reinstates::timestamptz)
			AND (SELECT state FROM postrider.endpoints WHERE id = endpoint_id) IN ('active', 'paused')
		RETURNING endpoint_id`), args{"gap": step.Gap, "only_hurry": onlyHurry})
}

// DiscardAll gives the items up. Discarding a dead letter is news only to a lane that it holds.
func (tx *Tx) DiscardAll(ctx context.Context, step RunStep) (Changed, error) {
	return tx.changeAll(ctx, step, `
		UPDATE postrider.deliveries SET run_id = @run, `+putAway+unchanged+`
		RETURNING CASE WHEN was = 'pending' OR `+holdsOnDead+` THEN endpoint_id END`, args{})
}

func (tx *Tx) changeAll(ctx context.Context, step RunStep, change string, named args) (Changed, error) {
	deliveries := column(step.Items, func(i RunItem) ids.Delivery { return i.Delivery })
	if _, err := tx.Exec(ctx, `SELECT FROM postrider.deliveries WHERE id = ANY (@id) ORDER BY id FOR UPDATE`, args{"id": deliveries}); err != nil {
		return Changed{}, fmt.Errorf("lock deliveries: %w", err)
	}
	named["run"], named["by"], named["note"], named["id"] = step.Run, step.By.Name, step.By.Note, deliveries
	named["reinstates"] = db.NullTime(step.By.Reinstates)
	named["generation"] = column(step.Items, func(i RunItem) int { return i.Generation })
	named["status"] = column(step.Items, func(i RunItem) string { return i.Status })
	named["seq"] = column(step.Items, func(i RunItem) int64 { return i.Seq })
	lanes, err := db.Collect(ctx, tx, pgx.RowTo[ids.Endpoint], change, named)
	if err != nil {
		return Changed{}, fmt.Errorf("change a run's deliveries: %w", err)
	}
	count := len(lanes)
	slices.SortFunc(lanes, ids.Endpoint.Compare)
	return Changed{Count: count, Lanes: slices.DeleteFunc(slices.Compact(lanes), ids.Endpoint.IsZero)}, nil
}

// AddMissing gives the endpoint a delivery for each item that has none, and
// returns how many it made. The events' locks keep two recoveries from both doing so.
func (tx *Tx) AddMissing(ctx context.Context, step RunStep, endpoint ids.Endpoint) (int, error) {
	var missing []RunItem
	var places []int
	for place, i := range step.Items {
		if i.Delivery.IsZero() {
			i.Delivery = ids.New[ids.Delivery]()
			missing, places = append(missing, i), append(places, place)
		}
	}
	if len(missing) == 0 {
		return 0, nil
	}
	events := column(missing, func(i RunItem) ids.Event { return i.Event })
	if _, err := tx.Exec(ctx, `SELECT FROM postrider.events WHERE id = ANY (@id) ORDER BY tenant, idempotency_key FOR UPDATE`, args{"id": events}); err != nil {
		return 0, fmt.Errorf("lock events: %w", err)
	}
	added, err := tx.Exec(ctx, withPriorities(`
		WITH created AS (
			INSERT INTO postrider.deliveries (id, created_at, event_id, endpoint_id, tenant, type, payload_size, seq, priority,
				status, status_since, next_attempt_at, run_id, requested_by, note, waits_for, ordering_key, deliver_at, expires_at)
			SELECT item.id, item.created_at, events.id, @endpoint, tenant, type, payload_size, item.seq, {bulk},
				'pending', now(), greatest(now() + item.place * @gap::interval, deliver_at), @run, @by, nullif(@note, ''),
				`+ifScheduled+`, ordering_key, deliver_at, expires_at
			FROM unnest(@id::uuid[], @created_at::timestamptz[], @event::uuid[], @seq::bigint[], @place::integer[])
				AS item (id, created_at, event_id, seq, place)
			JOIN postrider.events ON events.id = item.event_id
			WHERE payload IS NOT NULL AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = events.id AND endpoint_id = @endpoint)
				AND NOT `+Expired+` AND NOT EXISTS (SELECT FROM postrider.recalled_events WHERE event_id = events.id)
				AND `+MayReach("@endpoint")+` -- The list of the run may be hours old.
			RETURNING event_id, tenant, endpoint_id
		), counted AS (`+tally(`
			SELECT tenant, endpoint_id, (SELECT CASE delivery_count WHEN 0 THEN {given} + {sent} ELSE {given} END FROM postrider.events WHERE id = event_id), 0
			FROM created`)+`)
		UPDATE postrider.events SET delivery_count = delivery_count + 1 FROM created WHERE id = event_id`), args{
		"endpoint": endpoint, "gap": step.Gap, "run": step.Run, "by": step.By.Name, "note": step.By.Note, "event": events, "place": places,
		"id":         column(missing, func(i RunItem) ids.Delivery { return i.Delivery }),
		"created_at": column(missing, func(i RunItem) time.Time { return i.Delivery.Time() }),
		"seq":        column(missing, func(i RunItem) int64 { return i.Seq }),
	})
	if err != nil {
		return 0, fmt.Errorf("create missing deliveries: %w", err)
	}
	return int(added.RowsAffected()), nil
}
