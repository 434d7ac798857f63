package queue

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

const sweepChunk = 1000

// Sweep gives a new job to every lane that needs one and has none: asleep with
// its time about to come or under pauses that have changed, running on a dead node, or queued
// behind a job that no longer waits. This one step covers retries, resuming, crashes and lost jobs.
func (s *Store) Sweep(ctx context.Context) error {
	for {
		// Lanes wake a sweep early and wait out the rest, so retries are on time.
		// A job that River has just started gets a moment to take its lane.
		found, err := db.Collect(ctx, s.pools.Path, pgx.RowToStructByPos[seenLane], `
			SELECT endpoint_id, state, job_id FROM postrider.lanes
			WHERE state = 'asleep' AND wake_at <= now() + interval '1 second'
			UNION ALL
			SELECT endpoint_id, state, job_id FROM postrider.lanes
			WHERE state = 'asleep' AND aside_under < `+pauseRevision+` AND (wake_at <= now() + interval '1 second') IS NOT TRUE
			UNION ALL
			SELECT endpoint_id, state, job_id FROM postrider.lanes
			WHERE state <> 'asleep' AND CASE state
				WHEN 'running' THEN NOT EXISTS (
					SELECT FROM postrider.nodes WHERE nodes.id = lanes.node_id AND expires_at > now())
				ELSE NOT EXISTS (
					SELECT FROM postrider.river_job AS job WHERE job.id = lanes.job_id
						AND (job.state = 'available' OR job.state = 'running' AND job.attempted_at > now() - interval '5 seconds')
					OFFSET 0)
				END
			LIMIT @chunk`, args{"chunk": sweepChunk})
		if err != nil {
			return fmt.Errorf("find lanes without a job: %w", err)
		}
		requeued, err := s.requeue(ctx, found, skipLocked)
		if err != nil || len(found) < sweepChunk || requeued == 0 {
			return err
		}
	}
}

// seenLane is a lane as it was seen without a lock.
type seenLane struct {
	Endpoint ids.Endpoint
	State    string
	Job      *int64
}

func (s *Store) queueWoken(ctx context.Context, batch [][]seenLane) ([]struct{}, error) {
	seen := slices.Concat(batch...)
	slices.SortFunc(seen, func(a, b seenLane) int { return a.Endpoint.Compare(b.Endpoint) })
	_, err := s.requeue(ctx, slices.Compact(seen), waitForLocks)
	return make([]struct{}, len(batch)), err
}

const (
	waitForLocks = "FOR UPDATE" // for lanes in id order only
	skipLocked   = "FOR UPDATE SKIP LOCKED"
)

// requeue gives a new job to the lanes that are still as they were seen. That
// fences out any older job.
func (s *Store) requeue(ctx context.Context, seen []seenLane, lock string) (requeued int, err error) {
	if len(seen) == 0 {
		return 0, nil
	}
	err = db.Tx(ctx, s.pools.Path, func(tx pgx.Tx) error {
		endpoints, err := db.Collect(ctx, tx, pgx.RowTo[ids.Endpoint], `
			SELECT seen.endpoint_id
			FROM unnest(@endpoint::uuid[], @state::text[], @job::bigint[]) AS seen (endpoint_id, state, job_id), LATERAL (
				SELECT FROM postrider.lanes
				WHERE endpoint_id = seen.endpoint_id AND state = seen.state AND job_id IS NOT DISTINCT FROM seen.job_id
				`+lock+`) AS locked`, args{
			"endpoint": column(seen, func(l seenLane) ids.Endpoint { return l.Endpoint }),
			"state":    column(seen, func(l seenLane) string { return l.State }),
			"job":      column(seen, func(l seenLane) *int64 { return l.Job }),
		})
		if requeued = len(endpoints); err != nil || requeued == 0 {
			return err
		}
		jobs, err := s.jobs.InsertManyTx(ctx, tx, db.Column(endpoints, func(id ids.Endpoint) river.InsertManyParams {
			return river.InsertManyParams{Args: Args{Endpoint: id}}
		}))
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			UPDATE postrider.lanes SET
				interrupted_at = CASE WHEN state = 'running' AND NOT pull THEN now() ELSE interrupted_at END,
				state = 'queued', job_id = job.id, node_id = NULL, wake_at = NULL, closed_until = NULL
			FROM unnest(@endpoint::uuid[], @job::bigint[]) AS job (endpoint_id, id)
			WHERE lanes.endpoint_id = ANY (ARRAY[job.endpoint_id])`,
			args{"endpoint": endpoints, "job": column(jobs, func(job *rivertype.JobInsertResult) int64 { return job.Job.ID })})
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("give lanes a job: %w", err)
	}
	return requeued, nil
}

// Review reads the versions of the lanes that run on this node. It nudges any
// that missed a NOTIFY or a change of the pauses, and frees any that the node is not in fact serving.
func (s *Store) Review(ctx context.Context, node ids.Node) error {
	type lane struct {
		Endpoint                    ids.Endpoint
		Job, Version, PauseRevision int64
	}
	rows, err := db.Collect(ctx, s.pools.Path, pgx.RowToStructByPos[lane],
		`SELECT endpoint_id, job_id, version, `+pauseRevision+` FROM postrider.lanes WHERE state <> 'asleep' AND node_id = @node`, args{"node": node})
	if err != nil {
		return fmt.Errorf("read this node's lanes: %w", err)
	}
	var unserved []seenLane
	for _, row := range rows {
		switch inbox := s.running.find(row.Job); {
		case inbox == nil:
			unserved = append(unserved, seenLane{Endpoint: row.Endpoint, State: "running", Job: &row.Job})
		case inbox.pauseRevision.Load() < row.PauseRevision:
			inbox.nudge()
		case inbox.version.Load() < row.Version:
			inbox.offer(Offer{Endpoint: row.Endpoint, Version: row.Version})
		}
	}
	_, err = s.requeue(ctx, unserved, skipLocked)
	return err
}
