package resend

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// holdersAtOnce is how many dead letters a step may resend into a full backlog, to free what they hold back.
const holdersAtOnce = 100

// mustWaitSQL is true of a run that may release nothing now.
//
// What a paced run released while its endpoint was paused would all go at once afterwards.
// A recovery would add its pace to that of an earlier one, so it waits for its turn. If
// the earlier one is held up, that may be for room which only this one can make.
const mustWaitSQL = `
	kind <> 'discard' AND rate IS NOT NULL AND EXISTS (SELECT FROM postrider.endpoints WHERE id = endpoint_id AND state = 'paused')
	OR kind = 'recover' AND EXISTS (
		SELECT FROM postrider.runs AS earlier WHERE state = 'running' AND kind = 'recover' AND endpoint_id = runs.endpoint_id
			AND id < runs.id AND rate IS NOT NULL AND waiting_since IS NULL)`

// releasable returns the items, from the first on, that may be made pending now.
func (sv *Service) releasable(ctx context.Context, tx pgx.Tx, run progress, items []queue.RunItem) (_ []queue.RunItem, err error) {
	if run.Rate != nil {
		if items, err = beforePaused(ctx, tx, items); err != nil || len(items) == 0 {
			return nil, err
		}
	}
	if fitting, err := sv.thatFit(ctx, tx, items); err != nil || len(fitting) > 0 {
		return fitting, err
	}
	return thatHoldBack(ctx, tx, items[:min(len(items), holdersAtOnce)])
}

// beforePaused returns the items up to the first that a pause covers.
func beforePaused(ctx context.Context, tx pgx.Tx, items []queue.RunItem) ([]queue.RunItem, error) {
	return itemsBefore(ctx, tx, items, `
		EXISTS (SELECT FROM postrider.events WHERE id = item.event AND EXISTS (
			`+queue.PausesOfSQL("events.tenant")+` AND postrider.type_matches(events.type, pauses.type)))`)
}

// thatFit returns the items, from the first on, that their tenants' backlogs have room for.
func (sv *Service) thatFit(ctx context.Context, tx pgx.Tx, items []queue.RunItem) ([]queue.RunItem, error) {
	room, err := sv.limits.RoomForRuns(ctx, tx, slices.Compact(db.Column(items, func(i queue.RunItem) string { return i.Tenant })))
	if err != nil {
		return nil, err
	}
	for n, i := range items {
		if i.Status != string(history.Pending) && !room.Take(i.Tenant) {
			return items[:n], nil
		}
	}
	return items, nil
}

// mayHoldSQL is true of the dead letters of an endpoint that has hold_on_dead in force.
const mayHoldSQL = `(status IN ('dead', 'skipped') AND endpoint_id IN (SELECT id FROM postrider.endpoints WHERE hold_on_dead AND (ordered OR order_by_key)))`

// thatHoldBack returns the items, from the first on, that are dead letters with nothing in line before them. The
// backlog may be full of what they hold, and would then never have room. It also passes those that need no more resending.
func thatHoldBack(ctx context.Context, tx pgx.Tx, items []queue.RunItem) ([]queue.RunItem, error) {
	return itemsBefore(ctx, tx, items, `
		item.delivery IS NULL OR EXISTS (SELECT FROM postrider.deliveries WHERE id = item.delivery AND generation = item.generation AND (
			NOT `+mayHoldSQL+` AND status = item.status OR EXISTS (
				SELECT FROM postrider.deliveries AS earlier WHERE endpoint_id = deliveries.endpoint_id AND seq < deliveries.seq
					AND `+queue.InLine+` AND next_attempt_at < `+queue.Parked+`)))`)
}

// itemsBefore returns the items up to the first that meets a condition on the row called "item".
func itemsBefore(ctx context.Context, tx pgx.Tx, items []queue.RunItem, stop string) ([]queue.RunItem, error) {
	var count int
	if err := tx.QueryRow(ctx, `
		SELECT coalesce(min(place) - 1, cardinality($1::uuid[]))
		FROM unnest($1::uuid[], $2::uuid[], $3::integer[], $4::text[]) WITH ORDINALITY AS item (event, delivery, generation, status, place)
		WHERE `+stop,
		db.Column(items, func(i queue.RunItem) ids.Event { return i.Event }),
		db.Column(items, func(i queue.RunItem) ids.Delivery { return i.Delivery }),
		db.Column(items, func(i queue.RunItem) int { return i.Generation }),
		db.Column(items, func(i queue.RunItem) string { return i.Status })).Scan(&count); err != nil {
		return nil, fmt.Errorf("look for what a run must wait for: %w", err)
	}
	return items[:count], nil
}
