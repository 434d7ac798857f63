package queue

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Woken is a lane as a wake-up left it.
type Woken struct {
	Endpoint ids.Endpoint
	Job      int64 // of a running lane, else 0
	NeedsJob bool
	Version  int64
}

// QueueWake adds a wake-up to the statements of db.CommitOnPath. It must be the
// last that locks anything: lane rows come after endpoints, events and
// deliveries. Pass what it finds to Rouse after the commit.
//
// It bumps the rows' versions and holds their locks until the commit. A lane
// sleeps only if its version is the one it last read, so no wake-up is lost.
// One that sleeps through a hold is left to wake at the hold's end, unless
// evenIfHeld.
func QueueWake(statements *pgx.Batch, endpoints []ids.Endpoint, evenIfHeld bool, woken *[]Woken) {
	if len(endpoints) == 0 {
		return
	}
	statements.Queue(`
		UPDATE postrider.lanes SET
			version = version + 1,
			wake_at = CASE WHEN state = 'asleep' THEN least(wake_at, greatest(now(), CASE WHEN NOT $2 THEN closed_until END)) END
		WHERE endpoint_id = ANY ($1)
		RETURNING endpoint_id, CASE state WHEN 'running' THEN job_id ELSE 0 END, state = 'asleep' AND wake_at <= now(), version`,
		endpoints, evenIfHeld).Query(func(rows pgx.Rows) error {
		var lane Woken
		return db.Each(rows, []any{&lane.Endpoint, &lane.Job, &lane.NeedsJob, &lane.Version}, func() { *woken = append(*woken, lane) })
	})
}

// Rouse acts on committed wake-ups: it nudges the lanes that run, and finds
// jobs for those that sleep, spare ones or else new. It only saves time. Should
// the process die first, the next review or sweep does the same.
func (s *Store) Rouse(woken []Woken, fresh map[ids.Endpoint][]Fresh) {
	var sleepers []sighting
	var elsewhere []int64
	for _, lane := range woken {
		switch bell := s.running.find(lane.Job); {
		case lane.NeedsJob:
			select {
			case s.vacancies <- newOffer(lane, fresh[lane.Endpoint]):
			default:
				sleepers = append(sleepers, sighting{Endpoint: lane.Endpoint, State: "asleep"})
			}
		case bell != nil:
			bell.offer(newOffer(lane, fresh[lane.Endpoint]))
		case lane.Job != 0:
			elsewhere = append(elsewhere, lane.Job)
		}
	}
	if len(sleepers) > 0 {
		go func() { _, _ = s.wakings.Do(context.Background(), sleepers) }()
	}
	if len(elsewhere) > 0 {
		go func() { _, _ = s.nudges.Do(context.Background(), elsewhere) }()
	}
}

// Tx is a transaction that can wake lanes.
type Tx struct {
	pgx.Tx
	woken []Woken
}

// Tx runs work in a transaction, then rouses the lanes that it woke.
func (s *Store) Tx(ctx context.Context, pool *pgxpool.Pool, work func(*Tx) error) error {
	var tx *Tx
	err := db.Tx(ctx, pool, func(inner pgx.Tx) error {
		tx = &Tx{Tx: inner}
		return work(tx)
	})
	if err == nil {
		s.Rouse(tx.woken, nil)
	}
	return err
}

// Open gives a new endpoint its lane.
func (tx *Tx) Open(ctx context.Context, endpoint ids.Endpoint) error {
	_, err := tx.Exec(ctx, `INSERT INTO postrider.lanes (endpoint_id) VALUES ($1)`, endpoint)
	return err
}

// Wake is for changes to what a lane may have read already, such as a resend.
// It wakes lanes whether they are held or not, and makes them read afresh.
// See QueueWake.
func (tx *Tx) Wake(ctx context.Context, endpoints ...ids.Endpoint) error {
	var statements pgx.Batch
	// No plan is pinned here, so the order of the locks must be asked for.
	statements.Queue(`SELECT FROM postrider.lanes WHERE endpoint_id = ANY ($1) ORDER BY endpoint_id FOR UPDATE`, endpoints)
	QueueWake(&statements, endpoints, true, &tx.woken)
	statements.Queue(`UPDATE postrider.lanes SET revision = revision + 1 WHERE endpoint_id = ANY ($1)`, endpoints)
	if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
		return fmt.Errorf("wake lanes: %w", err)
	}
	return nil
}

// Edit says what a change to an endpoint means for its lane's flow.
type Edit struct {
	ClearHolds   bool // end the hold, close the breaker, start the window again
	ClearFailure bool // forget since when it has been failing
	RetryNow     bool // make waiting retries due even if no hold kept them back
	Paced        bool // leave waiting retries to the caller, who makes them due at its own pace
}

// Edited wakes the lane, held or not, and makes it drop what it has read.
func (tx *Tx) Edited(ctx context.Context, endpoint ids.Endpoint, edit Edit) error {
	if edit.ClearHolds {
		if _, err := tx.Exec(ctx, `
			UPDATE postrider.lanes SET
				catching_up = NOT $4 AND (catching_up OR $3 OR probe_at IS NOT NULL OR coalesce(held_until > now(), false)),
				failing_since = CASE WHEN NOT $2 THEN failing_since END,
				held_until = NULL, probe_at = NULL, pace = '{}', resets = resets + 1
			WHERE endpoint_id = $1`,
			endpoint, edit.ClearFailure, edit.RetryNow, edit.Paced); err != nil {
			return fmt.Errorf("clear holds: %w", err)
		}
	}
	return tx.Wake(ctx, endpoint)
}

// Resets returns how many edits have cleared the lane's holds.
func (tx *Tx) Resets(ctx context.Context, endpoint ids.Endpoint) (resets int64, err error) {
	err = tx.QueryRow(ctx, `SELECT resets FROM postrider.lanes WHERE endpoint_id = $1`, endpoint).Scan(&resets)
	return resets, err
}
