package lanes

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/ids"
)

// Tx is a transaction that can wake lanes. Wake last: lane rows come after
// endpoints, events and deliveries in the order of locks.
type Tx struct {
	pgx.Tx
	store   *Store
	running []int64 // the jobs to nudge after the commit
}

// Tx runs work in a transaction, then nudges the running lanes that it woke.
func (s *Store) Tx(ctx context.Context, pool *pgxpool.Pool, work func(*Tx) error) error {
	var tx *Tx
	err := db.Tx(ctx, pool, func(inner pgx.Tx) error {
		tx = &Tx{Tx: inner, store: s}
		return work(tx)
	})
	if err == nil {
		s.nudge(tx.running)
	}
	return err
}

// Open gives a new endpoint its lane.
func (tx *Tx) Open(ctx context.Context, endpoint ids.Endpoint) error {
	_, err := tx.Exec(ctx, `INSERT INTO postrider.lanes (endpoint_id) VALUES ($1)`, endpoint)
	return err
}

// Wake tells lanes of new deliveries. One that sleeps through a hold is left
// to wake at the hold's end.
func (tx *Tx) Wake(ctx context.Context, endpoints ...ids.Endpoint) error {
	return tx.wake(ctx, endpoints, false)
}

// WakeNow wakes lanes whether they are held or not.
func (tx *Tx) WakeNow(ctx context.Context, endpoints ...ids.Endpoint) error {
	return tx.wake(ctx, endpoints, true)
}

// wake bumps the rows' versions and holds their locks until the commit. A lane
// sleeps only if its version is the one it last read, so no wake-up is lost.
func (tx *Tx) wake(ctx context.Context, endpoints []ids.Endpoint, evenIfHeld bool) error {
	if len(endpoints) == 0 {
		return nil
	}
	var sleepers []ids.Endpoint
	var statements pgx.Batch
	queueLock(&statements, endpoints)
	statements.Queue(`
		UPDATE postrider.lanes SET
			version = version + 1,
			wake_at = CASE WHEN closed_until > now() THEN least(wake_at, closed_until) ELSE wake_at END
		WHERE endpoint_id = ANY ($1)
		RETURNING endpoint_id, state, coalesce(job_id, 0), coalesce(closed_until > now(), false)`,
		distinct(endpoints)).Query(func(rows pgx.Rows) error {
		var (
			endpoint ids.Endpoint
			state    string
			job      int64
			held     bool
		)
		_, err := pgx.ForEachRow(rows, []any{&endpoint, &state, &job, &held}, func() error {
			switch {
			case state == "running":
				tx.running = append(tx.running, job)
			case state == "asleep" && (evenIfHeld || !held):
				sleepers = append(sleepers, endpoint)
			}
			return nil
		})
		return err
	})
	if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
		return fmt.Errorf("wake lanes: %w", err)
	}
	return tx.queue(ctx, sleepers)
}

// queue gives each locked lane a new job, which fences out any older one.
func (tx *Tx) queue(ctx context.Context, endpoints []ids.Endpoint) error {
	if len(endpoints) == 0 {
		return nil
	}
	jobs, err := tx.store.jobs.InsertManyTx(ctx, tx.Tx, db.Column(endpoints, func(id ids.Endpoint) river.InsertManyParams {
		return river.InsertManyParams{Args: Args{Endpoint: id}}
	}))
	if err != nil {
		return fmt.Errorf("insert lane jobs: %w", err)
	}
	if _, err := tx.Exec(ctx, `
		UPDATE postrider.lanes SET
			interrupted_at = CASE state WHEN 'running' THEN now() ELSE interrupted_at END,
			state = 'queued', job_id = job.id, node_id = NULL, wake_at = NULL, closed_until = NULL
		FROM unnest($1::uuid[], $2::bigint[]) AS job (endpoint_id, id)
		WHERE lanes.endpoint_id = ANY (ARRAY[job.endpoint_id])`,
		endpoints, db.Column(jobs, func(job *rivertype.JobInsertResult) int64 { return job.Job.ID })); err != nil {
		return fmt.Errorf("queue lanes: %w", err)
	}
	return nil
}

// Edit says what a change to an endpoint means for its lane's flow.
type Edit struct {
	ClearHolds   bool // end the hold, close the breaker, start the window again
	ClearFailure bool // forget since when it has been failing
	RetryNow     bool // make waiting retries due even if no hold kept them back
}

// Edited wakes the lane, held or not, and makes it drop what it has read.
func (tx *Tx) Edited(ctx context.Context, endpoint ids.Endpoint, edit Edit) error {
	if _, err := tx.Exec(ctx, `UPDATE postrider.lanes SET revision = revision + 1 WHERE endpoint_id = $1`, endpoint); err != nil {
		return fmt.Errorf("revise lane: %w", err)
	}
	if edit.ClearHolds {
		if _, err := tx.Exec(ctx, `
			UPDATE postrider.lanes SET
				catching_up = catching_up OR $3 OR probe_at IS NOT NULL OR coalesce(held_until > now(), false),
				failing_since = CASE WHEN NOT $2 THEN failing_since END,
				held_until = NULL, probe_at = NULL, pace = '{}', resets = resets + 1
			WHERE endpoint_id = $1`,
			endpoint, edit.ClearFailure, edit.RetryNow); err != nil {
			return fmt.Errorf("clear holds: %w", err)
		}
	}
	return tx.WakeNow(ctx, endpoint)
}

// Resets returns how many edits have cleared the lane's holds.
func (tx *Tx) Resets(ctx context.Context, endpoint ids.Endpoint) (resets int64, err error) {
	err = tx.QueryRow(ctx, `SELECT resets FROM postrider.lanes WHERE endpoint_id = $1`, endpoint).Scan(&resets)
	return resets, err
}
