package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// wokenLane is a lane as a wake-up left it.
type wokenLane struct {
	Endpoint ids.Endpoint
	Job      int64 // of a running lane, else 0
	NeedsJob bool
	Version  int64
	Seen
	TellsPulls bool // it is a pull endpoint's, and a pull may be waiting for this
}

const wokenColumns = `endpoint_id, CASE state WHEN 'running' THEN job_id ELSE 0 END, (state = 'asleep' AND wake_at <= now()) IS TRUE, version, pull, ` + seenColumns

func scanWoken(rows pgx.Rows, woken *[]wokenLane) error {
	var lane wokenLane
	return db.Each(rows, []any{&lane.Endpoint, &lane.Job, &lane.NeedsJob, &lane.Version, &lane.TellsPulls, &lane.At, &lane.PauseRevision},
		func() { *woken = append(*woken, lane) })
}

// atOnce is a time to wake by that has long passed.
var atOnce = time.Unix(0, 0)

// wake adds a wake-up to the statements of db.CommitOnPath. It must be the
// last that locks anything: lane rows come after endpoints, events and
// deliveries. Pass what it finds to notify after the commit.
//
// It bumps the rows' versions and holds their locks until the commit. A lane
// sleeps only if its version is the one it last read, so no wake-up is lost.
// One that sleeps through a hold is left to wake at the hold's end, or at the
// time given if that is set and sooner.
func wake(statements *pgx.Batch, endpoints []ids.Endpoint, by time.Time, woken *[]wokenLane) {
	if len(endpoints) == 0 {
		return
	}
	statements.Queue(`
		UPDATE postrider.lanes SET
			version = version + 1,
			wake_at = CASE WHEN state = 'asleep' THEN least(wake_at, greatest(now(), CASE WHEN closed_until > @by THEN @by ELSE closed_until END)) END
		WHERE endpoint_id = ANY (@endpoints)
		RETURNING `+wokenColumns,
		args{"endpoints": endpoints, "by": db.NullTime(by)}).Query(func(rows pgx.Rows) error { return scanWoken(rows, woken) })
}

// notify acts on committed wake-ups: it nudges the lanes that run, and finds
// jobs for those that sleep, spare ones or else new. It only saves time. Should
// the process die first, the next review or sweep does the same.
func (s *Store) notify(woken []wokenLane, fresh map[ids.Endpoint][]Loaded) {
	s.notifyPulls(woken)
	var sleepers []seenLane
	var elsewhere []int64
	for _, lane := range woken {
		switch inbox := s.running.find(lane.Job); {
		case lane.NeedsJob:
			select {
			case s.unserved <- newOffer(lane, fresh[lane.Endpoint]):
			default:
				sleepers = append(sleepers, seenLane{Endpoint: lane.Endpoint, State: "asleep"})
			}
		case inbox != nil:
			inbox.offer(newOffer(lane, fresh[lane.Endpoint]))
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
	woken []wokenLane
}

// Tx runs work in a transaction, then notifies the lanes that it woke.
func (s *Store) Tx(ctx context.Context, pool *pgxpool.Pool, work func(*Tx) error) error {
	var tx *Tx
	err := db.Tx(ctx, pool, func(inner pgx.Tx) error {
		tx = &Tx{Tx: inner}
		return work(tx)
	})
	if err == nil {
		s.notify(tx.woken, nil)
	}
	return err
}

// Open gives a new endpoint its lane.
func (tx *Tx) Open(ctx context.Context, endpoint ids.Endpoint) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO postrider.lanes (endpoint_id, pull) VALUES (@endpoint, (SELECT pull FROM postrider.endpoints WHERE id = @endpoint) IS TRUE)`, args{"endpoint": endpoint})
	return err
}

// Wake is for changes to what a lane may have read already, such as a resend.
// It wakes lanes whether they are held or not, and makes them read afresh.
// It must be the last step of the transaction that locks a row.
func (tx *Tx) Wake(ctx context.Context, endpoints ...ids.Endpoint) error {
	named := args{"endpoints": endpoints}
	var statements pgx.Batch
	// No plan is pinned here, so the order of the locks must be asked for.
	statements.Queue(`SELECT FROM postrider.lanes WHERE endpoint_id = ANY (@endpoints) ORDER BY endpoint_id FOR UPDATE`, named)
	wake(&statements, endpoints, atOnce, &tx.woken)
	statements.Queue(`UPDATE postrider.lanes SET revision = revision + 1 WHERE endpoint_id = ANY (@endpoints)`, named)
	if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
		return fmt.Errorf("wake lanes: %w", err)
	}
	return nil
}

// Edit says what a change to an endpoint means for its lane's flow.
type Edit struct {
	ClearHolds   bool // end the hold, close the breaker, start the window again
	ClearFailure bool // forget since when it has been failing
	KeepRecent   bool // go on counting its latest attempts, which ClearHolds otherwise forgets
	RetryNow     bool // make waiting retries due even if no hold kept them back
	Paced        bool // leave waiting retries to the caller, who makes them due at its own pace
}

// Edited wakes the lane, held or not, and makes it drop what it has read.
func (tx *Tx) Edited(ctx context.Context, endpoint ids.Endpoint, edit Edit) error {
	if edit.ClearHolds {
		if _, err := tx.Exec(ctx, `
			UPDATE postrider.lanes SET
				catching_up = NOT @paced AND (catching_up OR @retry_now OR probe_at IS NOT NULL OR coalesce(held_until > now(), false)),
				failing_since = CASE WHEN NOT @clear_failure THEN failing_since END,
				pace = CASE WHEN @keep_recent AND pace ? 'recent' THEN jsonb_build_object('recent', pace->'recent') ELSE '{}' END,
				held_until = NULL, probe_at = NULL, resets = resets + 1
			WHERE endpoint_id = @endpoint`,
			args{
				"endpoint": endpoint, "clear_failure": edit.ClearFailure, "keep_recent": edit.KeepRecent,
				"retry_now": edit.RetryNow, "paced": edit.Paced,
			}); err != nil {
			return fmt.Errorf("clear holds: %w", err)
		}
	}
	return tx.reconsider(ctx, endpoint)
}

// Resets returns how many edits have cleared the lane's holds.
func (tx *Tx) Resets(ctx context.Context, endpoint ids.Endpoint) (resets int64, err error) {
	err = tx.QueryRow(ctx, `SELECT resets FROM postrider.lanes WHERE endpoint_id = @endpoint`, args{"endpoint": endpoint}).Scan(&resets)
	return resets, err
}
