package resend

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

const (
	// stepSpan is how much of a paced run each step releases.
	stepSpan = 250 * time.Millisecond
	// maxRoomPause is the longest that a run goes without looking whether the backlog has room.
	maxRoomPause = 5 * time.Second
)

// progress is a running run, locked for one step.
type progress struct {
	ID               ids.Run
	Kind             Kind
	Tenant           string
	Endpoint         ids.Endpoint
	Rate             *float64
	Total, Processed int64
	RequestedBy      string
	Note             string
	Wait             time.Duration
}

// step moves a run on. The change and the count of it commit together, so a
// crash neither skips nor repeats a delivery.
func (sv *Service) step(ctx context.Context, id ids.Run, job int64) (wait time.Duration, more bool, err error) {
	err = sv.lanes.Tx(ctx, sv.pools.Work, func(tx *queue.Tx) error {
		found, err := db.Collect(ctx, tx, pgx.RowToStructByPos[progress], `
			SELECT id, kind, coalesce(tenant, ''), endpoint_id, rate, total, processed, requested_by, coalesce(note, ''), next_step_at - clock_timestamp()
			FROM postrider.runs WHERE id = $1 AND job_id = $2 AND state = 'running' FOR UPDATE`, id, job)
		if more = len(found) > 0; err != nil || !more {
			return err
		}
		run := found[0]
		if wait = run.Wait; wait > 0 {
			return nil
		}

		count, gap := run.nextSlice()
		items, err := nextItems(ctx, tx, run, count)
		if err == nil && run.Kind != KindDiscard {
			items, err = sv.thatFit(ctx, tx, items)
		}
		if err != nil {
			return err
		}
		if count = int64(len(items)); count == 0 {
			wait, err = awaitRoom(ctx, tx, id)
			return err
		}
		changed, woken, err := apply(ctx, tx, run, items, gap)
		if err != nil {
			return err
		}
		// A step that came a little late keeps its place, so that the pace is the one asked for.
		if err := tx.QueryRow(ctx, `
			UPDATE postrider.runs SET processed = processed + $2, changed = changed + $3, waiting_since = NULL,
				next_step_at = greatest(next_step_at, now() - interval '100 milliseconds') + $4
			WHERE id = $1 RETURNING next_step_at - clock_timestamp()`, id, count, changed, gap*time.Duration(count)).Scan(&wait); err != nil {
			return fmt.Errorf("note a run's progress: %w", err)
		}
		if more = run.Processed+count < run.Total; !more {
			if err := finish(ctx, tx, id, Done); err != nil {
				return err
			}
		}
		return tell(ctx, tx, run.Kind, woken)
	})
	return wait, more, err
}

// thatFit returns the items, from the first on, that their tenants' backlogs have room for.
func (sv *Service) thatFit(ctx context.Context, tx pgx.Tx, items []item) ([]item, error) {
	room, err := sv.limits.RoomForRuns(ctx, tx, slices.Compact(db.Column(items, func(i item) string { return i.Tenant })))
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

// awaitRoom notes that a run is held up. It looks less often the longer that lasts.
func awaitRoom(ctx context.Context, tx pgx.Tx, id ids.Run) (wait time.Duration, err error) {
	err = tx.QueryRow(ctx, `
		UPDATE postrider.runs SET waiting_since = coalesce(waiting_since, now()),
			next_step_at = now() + least(coalesce(now() - waiting_since, '0') + interval '100 milliseconds', $2)
		WHERE id = $1 RETURNING next_step_at - clock_timestamp()`, id, maxRoomPause).Scan(&wait)
	return wait, err
}

// tell wakes lanes. After a discard they drop what they have read, or they would still send it.
func tell(ctx context.Context, tx *queue.Tx, kind Kind, endpoints []ids.Endpoint) error {
	if kind != KindDiscard {
		return tx.Wake(ctx, endpoints...)
	}
	for _, endpoint := range endpoints {
		if err := tx.Edited(ctx, endpoint, queue.Edit{}); err != nil {
			return err
		}
	}
	return nil
}

// nextSlice returns how many deliveries the next step takes, and how far apart they fall due.
func (p progress) nextSlice() (count int64, gap time.Duration) {
	count = min(p.Total-p.Processed, chunkSize-p.Processed%chunkSize)
	if p.Rate == nil {
		return count, 0
	}
	return min(count, int64(math.Ceil(*p.Rate*stepSpan.Seconds()))), gapOf(*p.Rate)
}

func gapOf(rate float64) time.Duration { return time.Duration(float64(time.Second) / rate) }
