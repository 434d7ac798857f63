package resend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
)

const (
	// turn is how long a job works before it makes way, which also bounds how
	// long it can hold up a node's stop.
	turn = 2 * time.Second
	// A run with a long wait ahead leaves its worker, and asks for one again riverLag before the wait ends.
	riverLag    = 5 * time.Second
	stepsAtOnce = 2
	// lockedPause follows a step that met a locked row.
	lockedPause = 500 * time.Millisecond
)

// runArgs are the arguments of the River job that works through a run. They
// name no tenant, because River keeps them after a tenant has been erased.
type runArgs struct {
	Run ids.Run `json:"run_id"`
}

func (runArgs) Kind() string { return "run" }

// InsertOpts gives the job one attempt: Revive, not River, replaces a lost one.
func (runArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.RunJobs, MaxAttempts: 1}
}

// AddWorker lets a River client work through runs.
func (sv *Service) AddWorker(workers *river.Workers) {
	river.AddWorker(workers, river.WorkFunc(sv.work))
}

func (sv *Service) work(ctx context.Context, job *river.Job[runArgs]) error {
	// Runs that may span tenants take their turns as one tenant without a name.
	var tenant string
	const whose = `SELECT coalesce((SELECT tenant FROM postrider.runs WHERE id = $1), '')`
	if err := sv.pools.Path.QueryRow(ctx, whose, job.Args.Run).Scan(&tenant); err != nil {
		return err
	}
	ctx = db.Impatient(turns.For(ctx, "runs of "+tenant), db.LockPatience)
	// A step that has begun goes on to its end. Only the waits end with the job's turn.
	waits, cancel := context.WithTimeout(ctx, turn)
	defer cancel()
	for {
		place, err := sv.steps.Take(waits, tenant)
		if err != nil {
			return cmp.Or(ctx.Err(), river.JobSnooze(0))
		}
		wait, more, err := sv.step(ctx, job.Args.Run, job.ID)
		place.End()
		switch {
		case db.Blocked(err):
			wait = lockedPause
		case err != nil || !more:
			return err
		case wait > 2*riverLag:
			return river.JobSnooze(wait - riverLag)
		}
		select {
		case <-time.After(wait):
		case <-waits.Done():
		}
	}
}

// queue gives a run a new job, which fences out any older one.
func (sv *Service) queue(ctx context.Context, tx pgx.Tx, args runArgs) error {
	job, err := sv.lanes.Jobs().InsertTx(ctx, tx, args, nil)
	if err == nil {
		_, err = tx.Exec(ctx, `UPDATE postrider.runs SET job_id = $2 WHERE id = $1`, args.Run, job.Job.ID)
	}
	if err != nil {
		return fmt.Errorf("queue run: %w", err)
	}
	return nil
}

// Revive gives a new job to each run whose job failed or died with its node.
// River alone would wait for the job's timeout.
func (sv *Service) Revive(ctx context.Context) error {
	const stalled = `
		SELECT id FROM postrider.runs WHERE state = 'running' AND NOT EXISTS (
			SELECT FROM postrider.river_job AS job WHERE job.id = runs.job_id
				AND (job.state IN ('available', 'scheduled') OR job.state = 'running' AND job.attempted_at > now() - interval '8 seconds'))
		LIMIT 500 FOR UPDATE SKIP LOCKED`
	var found bool
	if err := sv.pools.Path.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.runs WHERE state = 'running')`).Scan(&found); err != nil || !found {
		return err
	}
	return db.Tx(ctx, sv.pools.Work, func(tx pgx.Tx) error {
		runs, err := db.Collect(ctx, tx, pgx.RowToStructByPos[runArgs], stalled)
		for _, args := range runs {
			err = errors.Join(err, sv.queue(ctx, tx, args))
		}
		return err
	})
}
