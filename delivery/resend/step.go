package resend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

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
	MustWait         bool
	Reinstates       *time.Time
	LastEvent        ids.Event
}

func (p progress) asker() queue.Asker {
	return queue.Asker{Name: p.RequestedBy, Note: p.Note, Reinstates: *cmp.Or(p.Reinstates, &time.Time{})}
}

// step moves a run on. The change and the count of it commit together, so a
// crash neither skips nor repeats a delivery.
func (sv *Service) step(ctx context.Context, id ids.Run, job int64) (wait time.Duration, more bool, err error) {
	err = sv.lanes.Tx(ctx, sv.pools.Work, func(tx *queue.Tx) error {
		found, err := db.Collect(ctx, tx, pgx.RowToStructByPos[progress], `
			SELECT id, kind, coalesce(tenant, ''), endpoint_id, rate, total, processed, requested_by, coalesce(note, ''), next_step_at - clock_timestamp(),
				`+mustWaitSQL+`, reinstates, last_event
			FROM postrider.runs WHERE id = $1 AND job_id = $2 AND state = 'running' FOR UPDATE`, id, job)
		if more = len(found) > 0; err != nil || !more {
			return err
		}
		run := found[0]
		if run.Kind.takesBack() {
			more, err = sv.stepThroughEvents(ctx, tx, run)
			return err
		}
		if wait = run.Wait; wait > 0 {
			return nil
		}
		if run.MustWait {
			wait, err = holdUp(ctx, tx, id)
			return err
		}

		count, gap := run.nextSlice()
		items, err := nextItems(ctx, tx, run, count)
		if err == nil && run.Kind != KindDiscard {
			items, err = sv.releasable(ctx, tx, run, items)
		}
		if err != nil {
			return err
		}
		if count = int64(len(items)); count == 0 {
			wait, err = holdUp(ctx, tx, id)
			return err
		}
		changed, err := apply(ctx, tx, run, items, gap)
		if err != nil {
			return err
		}
		// A step that came a little late keeps its place, so that the pace is the one asked for.
		if err := tx.QueryRow(ctx, `
			UPDATE postrider.runs SET processed = processed + $2, changed = changed + $3, waiting_since = NULL,
				next_step_at = greatest(next_step_at, now() - interval '100 milliseconds') + $4
			WHERE id = $1 RETURNING next_step_at - clock_timestamp()`, id, count, changed.Count, gap*time.Duration(count)).Scan(&wait); err != nil {
			return fmt.Errorf("note a run's progress: %w", err)
		}
		if more = run.Processed+count < run.Total; !more {
			if err := finish(ctx, tx, id, run.Kind, Done); err != nil {
				return err
			}
		}
		return tx.Wake(ctx, changed.Lanes...)
	})
	return wait, more, err
}

// holdUp notes that a run is held up. It looks less often the longer that lasts.
func holdUp(ctx context.Context, tx pgx.Tx, id ids.Run) (wait time.Duration, err error) {
	err = tx.QueryRow(ctx, `
		UPDATE postrider.runs SET waiting_since = coalesce(waiting_since, now()),
			next_step_at = now() + least(coalesce(now() - waiting_since, '0') + interval '100 milliseconds', $2)
		WHERE id = $1 RETURNING next_step_at - clock_timestamp()`, id, maxRoomPause).Scan(&wait)
	return wait, err
}

func nextItems(ctx context.Context, tx pgx.Tx, run progress, count int64) ([]queue.RunItem, error) {
	items, err := db.Collect(ctx, tx, pgx.RowToStructByPos[queue.RunItem], `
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

// apply resends or discards the items.
func apply(ctx context.Context, tx *queue.Tx, run progress, items []queue.RunItem, gap time.Duration) (queue.Changed, error) {
	step := queue.RunStep{Run: run.ID, By: run.asker(), Items: items, Gap: gap}
	if run.Kind == KindDiscard {
		return tx.DiscardAll(ctx, step)
	}
	added, err := tx.AddMissing(ctx, step, run.Endpoint)
	if err != nil {
		return queue.Changed{}, err
	}
	changed, err := tx.ResendAll(ctx, step, run.Kind == KindRecover)
	if added > 0 {
		changed.Count, changed.Lanes = changed.Count+added, append(changed.Lanes, run.Endpoint)
	}
	return changed, err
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
