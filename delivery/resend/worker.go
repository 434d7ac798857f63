package resend

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/lanes"
)

const (
	// turn is how long a job works before it makes way, which also bounds how
	// long it can hold up a node's stop.
	turn = 2 * time.Second
	// stepSpan is how much of a paced run each step releases.
	stepSpan = 250 * time.Millisecond
)

// runArgs are the arguments of the River job that works through a run.
type runArgs struct {
	Run ids.Run `json:"run_id"`
}

func (runArgs) Kind() string { return "run" }

// InsertOpts gives the job one attempt: Revive, not River, replaces a lost one.
func (runArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: lanes.ChoreQueue, MaxAttempts: 1}
}

// AddWorker lets a River client work through runs.
func (d *Desk) AddWorker(workers *river.Workers) {
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[runArgs]) error {
		for deadline := time.Now().Add(turn); ; {
			wait, more, err := d.step(ctx, job.Args.Run, job.ID)
			if err != nil || !more {
				return err
			}
			select {
			case <-time.After(min(wait, time.Until(deadline))):
			case <-ctx.Done():
				return ctx.Err()
			}
			if !time.Now().Before(deadline) {
				return river.JobSnooze(0)
			}
		}
	}))
}

// queue gives a run a new job, which fences out any older one.
func (d *Desk) queue(ctx context.Context, tx pgx.Tx, id ids.Run) error {
	job, err := d.lanes.Jobs().InsertTx(ctx, tx, runArgs{Run: id}, nil)
	if err == nil {
		_, err = tx.Exec(ctx, `UPDATE postrider.runs SET job_id = $2 WHERE id = $1`, id, job.Job.ID)
	}
	if err != nil {
		return fmt.Errorf("queue run: %w", err)
	}
	return nil
}

// Revive gives a new job to each run whose job failed or died with its node.
// River alone would wait for the job's timeout.
func (d *Desk) Revive(ctx context.Context) error {
	const stalled = `
		SELECT id FROM postrider.runs WHERE state = 'running' AND NOT EXISTS (
			SELECT FROM postrider.river_job AS job WHERE job.id = runs.job_id
				AND (job.state = 'available' OR job.state = 'running' AND job.attempted_at > now() - interval '8 seconds'))`
	var found bool
	if err := d.pools.Path.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.runs WHERE state = 'running')`).Scan(&found); err != nil || !found {
		return err
	}
	return db.Tx(ctx, d.pools.General, func(tx pgx.Tx) error {
		runs, err := db.Collect(ctx, tx, pgx.RowTo[ids.Run], stalled+` FOR UPDATE SKIP LOCKED`)
		for _, id := range runs {
			err = errors.Join(err, d.queue(ctx, tx, id))
		}
		return err
	})
}

// progress is a running run, locked for one step.
type progress struct {
	ID               ids.Run
	Kind             Kind
	Endpoint         ids.Endpoint
	Rate             *float64
	Total, Processed int64
	RequestedBy      string
	Note             string
	Wait             time.Duration
}

// step moves a run on. The change and the count of it commit together, so a
// crash neither skips nor repeats a delivery.
func (d *Desk) step(ctx context.Context, id ids.Run, job int64) (wait time.Duration, more bool, err error) {
	err = d.lanes.Tx(ctx, d.pools.General, func(tx *lanes.Tx) error {
		found, err := db.Collect(ctx, tx, pgx.RowToStructByPos[progress], `
			SELECT id, kind, endpoint_id, rate, total, processed, requested_by, coalesce(note, ''), next_step_at - clock_timestamp()
			FROM postrider.runs WHERE id = $1 AND job_id = $2 AND state = 'running' FOR UPDATE`, id, job)
		if more = len(found) > 0; err != nil || !more {
			return err
		}
		run := found[0]
		if wait = run.Wait; wait > 0 {
			return nil
		}

		count, gap := run.nextSlice()
		changed, woken, err := apply(ctx, tx, run, count, gap)
		if err != nil {
			return err
		}
		// A step that came a little late keeps its place, so that the pace is the one asked for.
		if err := tx.QueryRow(ctx, `
			UPDATE postrider.runs SET processed = processed + $2, changed = changed + $3,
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

// tell wakes lanes. After a discard they drop what they have read, or they would still send it.
func tell(ctx context.Context, tx *lanes.Tx, kind Kind, endpoints []ids.Endpoint) error {
	if kind != KindDiscard {
		return tx.Wake(ctx, endpoints...)
	}
	for _, endpoint := range endpoints {
		if err := tx.Edited(ctx, endpoint, lanes.Edit{}); err != nil {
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
