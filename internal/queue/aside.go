package queue

import (
	"context"
	"fmt"
	"maps"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// A lane reads only the first few deliveries of its line, so those that may not go
// must leave the line, or they would hide the rest. The column waits_for says why one has:
//
//	time   it is scheduled; schedule.go has that
//	pause  its type is paused
//	key    it is behind another of its key; the trigger pass_key_on brings it back
//	run    a bulk discard has it on its list
//
// Being in line allows nothing. Each read says afresh what holds a delivery back.

// mustRecheck is true of a lane's row once the reasons for what it has set aside may have ended.
const mustRecheck = `coalesce(aside_under < ` + pauseRevision + `, false)`

const paused = `(NOT test AND EXISTS (SELECT FROM unnest(@pauses::text[]) AS pattern WHERE postrider.type_matches(type, pattern)))`

// Tidying is a lane that is changing its backlog, as it knows itself.
type Tidying struct {
	Claim
	Row  Row
	Read ReadRequest
}

func (t Tidying) args(more args) args {
	named := t.Read.args(t.Endpoint)
	maps.Copy(named, more)
	return named
}

// changeBacklog commits a change to deliveries, with its plans pinned, and then one to their lane if
// there is any. It returns how many deliveries changed. Only small changes may use Path.
func (s *Store) changeBacklog(ctx context.Context, pool *pgxpool.Pool, change string, named args, then ...func(*pgx.Batch)) (changed int64, err error) {
	err = s.pools.CommitPinned(db.Impatient(ctx, db.LockPatience), pool, func(statements *pgx.Batch) {
		statements.Queue(change, named).Exec(func(tag pgconn.CommandTag) error {
			changed = tag.RowsAffected()
			return nil
		})
		for _, add := range then {
			add(statements)
		}
	})
	return changed, err
}

// reach is how far into the line a step looks, and on which pool.
func (s *Store) reach(t Tidying, far bool) (int, *pgxpool.Pool) {
	if far {
		return tidyChunk, s.pools.Work
	}
	return t.Read.Limit, s.pools.Path
}

// setAsideSQL locks what a delivery is behind. Whoever finishes that one then
// waits for this commit, and so finds the delivery to bring back.
var setAsideSQL = `
	UPDATE postrider.deliveries SET waits_for = held.reason
	FROM (
		SELECT id, CASE WHEN ` + withdrawn + ` THEN 'run' WHEN ` + paused + ` THEN 'pause'
			WHEN by_key AND (` + earlierOfKey + ` FOR SHARE SKIP LOCKED) THEN 'key' END AS reason
		FROM ` + laneWithOrder + `, LATERAL (` + frontSQL("@wanted", "0") + `) AS deliveries
		WHERE next_attempt_at < ` + Parked + ` OFFSET 0
	) AS held, LATERAL (
		SELECT FROM postrider.deliveries WHERE id = held.id AND held.reason IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED
	) AS locked
	WHERE deliveries.id = ANY (ARRAY[held.id]) AND held.reason IS NOT NULL`

// SetAside takes out of line what is held back at the front of an unordered
// lane, or far into it. It reports whether it took any.
func (s *Store) SetAside(ctx context.Context, t Tidying, far bool) (bool, error) {
	wanted, pool := s.reach(t, far)
	named := t.args(args{"wanted": wanted, "busy": t.Read.Busy, "pauses": []string(t.Row.Pauses)})
	changed, err := s.changeBacklog(ctx, pool, setAsideSQL, named, func(statements *pgx.Batch) {
		// If the lane was revised meanwhile, the reasons may have ended already.
		statements.Queue(`
			UPDATE postrider.lanes SET aside_under = CASE revision WHEN @revision THEN least(aside_under, @pause_revision) ELSE 0 END
			WHERE endpoint_id = @endpoint AND (aside_under IS NULL OR aside_under > @pause_revision OR revision <> @revision)`,
			args{"endpoint": t.Endpoint, "revision": t.Row.Revision, "pause_revision": t.Row.PauseRevision})
	})
	if err != nil {
		return false, fmt.Errorf("set deliveries aside: %w", err)
	}
	return changed > 0, nil
}

// recheckSQL looks only at what waits for a pause, unless the lane was edited.
const recheckSQL = `
	UPDATE postrider.deliveries SET waits_for = NULL WHERE id = ANY (ARRAY(
		SELECT freed.id FROM ` + laneWithOrder + `, unnest('{pause, run, key}'::text[]) AS kind, LATERAL (
			SELECT id FROM postrider.deliveries
			WHERE endpoint_id = lane.endpoint AND status = 'pending' AND waits_for = kind
				AND (kind = 'pause' OR (SELECT aside_under = 0 FROM postrider.lanes WHERE endpoint_id = @endpoint))
				AND (@all OR NOT CASE kind WHEN 'pause' THEN ` + paused + ` WHEN 'run' THEN ` + withdrawn + ` ELSE ` + behind + ` END)
			ORDER BY next_attempt_at, seq LIMIT @chunk FOR NO KEY UPDATE) AS freed
		LIMIT @chunk))`

// Recheck brings a chunk of deliveries back into line: those that are no longer held
// back, or all but the scheduled. With the last chunk, it notes that the lane is up to date.
func (s *Store) Recheck(ctx context.Context, t Tidying, all bool) error {
	changed, err := s.changeBacklog(ctx, s.pools.Work, recheckSQL, t.args(args{"all": all, "chunk": tidyChunk, "pauses": []string(t.Row.Pauses)}))
	if err == nil && changed < tidyChunk {
		_, err = s.changeBacklog(ctx, s.pools.Path, `
			UPDATE postrider.lanes SET aside_under = (
				SELECT @pause_revision::bigint FROM postrider.deliveries
				WHERE endpoint_id = @endpoint AND status = 'pending' AND waits_for < 'time' ORDER BY waits_for LIMIT 1)
			WHERE endpoint_id = @endpoint AND job_id = @job AND revision = @revision`,
			args{"endpoint": t.Endpoint, "job": t.Job, "revision": t.Row.Revision, "pause_revision": t.Row.PauseRevision})
	}
	if err != nil {
		return fmt.Errorf("bring deliveries back into line: %w", err)
	}
	return nil
}

// reconsider is Wake for a change that may free any of what the lanes have set aside.
func (tx *Tx) reconsider(ctx context.Context, endpoints ...ids.Endpoint) error {
	if err := tx.Wake(ctx, endpoints...); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `UPDATE postrider.lanes SET aside_under = 0 WHERE endpoint_id = ANY (@endpoints) AND aside_under > 0`, args{"endpoints": endpoints})
	return err
}
