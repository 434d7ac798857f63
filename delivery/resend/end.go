package resend

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Cancel stops a run where it is. What it has resent already stays pending.
// A run that is over is left as it is.
//
// A recovery has ended the endpoint's holds, so the pending deliveries that it
// has yet to release would all go at once. Cancelling it then pauses the endpoint.
func (sv *Service) Cancel(ctx context.Context, by access.Actor, id ids.Run) (Run, error) {
	if err := sv.lanes.Tx(ctx, sv.pools.General, func(tx *queue.Tx) error {
		run, err := findRun(ctx, tx, by.Reach, id, "FOR UPDATE OF runs")
		if run.Kind.takesBack() {
			return problem.Conflict("not_cancellable", "run %s has bound its events from its start, and cannot be cancelled: an admin can resend what was recalled", id)
		}
		if err != nil || run.State != Running {
			return err
		}
		if !run.MayBeCancelledBy(by) {
			return problem.Forbidden("only our support can stop what they started: ask them")
		}
		mustPause, err := hasPendingToRelease(ctx, tx, run)
		if err != nil {
			return err
		}
		if run.Kind == KindDiscard {
			if err := tx.Restore(ctx, id); err != nil {
				return err
			}
		}
		if err := finish(ctx, tx, id, run.Kind, Cancelled); err != nil {
			return err
		}
		if mustPause {
			if err := sv.pauseEndpoint(ctx, tx, by, run); err != nil {
				return err
			}
		}
		return audit.Write(ctx, tx, run.audited(by, "cancel", fmt.Sprintf("after %d of %d", run.Processed, run.Total)))
	}); err != nil {
		return Run{}, err
	}
	return sv.Run(ctx, by.Reach, id)
}

func hasPendingToRelease(ctx context.Context, tx pgx.Tx, run Run) (found bool, err error) {
	if run.Kind != KindRecover {
		return false, nil
	}
	err = tx.QueryRow(ctx, `
		SELECT EXISTS (
			SELECT FROM postrider.run_chunks, unnest(delivery_ids, statuses) WITH ORDINALITY AS item (delivery, was, place)
			WHERE run_id = @run AND number * @chunk + place > @processed AND was = 'pending'
				AND (SELECT status FROM postrider.deliveries WHERE id = delivery) = 'pending')`,
		pgx.StrictNamedArgs{"run": run.ID, "chunk": chunkSize, "processed": run.Processed}).Scan(&found)
	return found, err
}

func (sv *Service) pauseEndpoint(ctx context.Context, tx *queue.Tx, by access.Actor, run Run) error {
	if err := unpark(ctx, tx, *run.ID, *run.Endpoint); err != nil {
		return err
	}
	paused, err := sv.endpoints.PauseForCancel(ctx, tx, by, *run.Endpoint)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `UPDATE postrider.runs SET paused_endpoint = $2 WHERE id = $1`, run.ID, paused)
	return err
}

func finish(ctx context.Context, tx pgx.Tx, id ids.Run, kind Kind, state string) error {
	if kind.takesBack() {
		if err := forgetFilter(ctx, tx, id); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, `
		WITH list AS (DELETE FROM postrider.run_chunks WHERE run_id = $1), groups AS (DELETE FROM postrider.run_groups WHERE run_id = $1),
			withdrawn AS (DELETE FROM postrider.withdrawals WHERE run_id = $1)
		UPDATE postrider.runs SET state = $2, finished_at = now() WHERE id = $1`, id, state)
	return err
}

// unpark makes due a chunk of what a recovery that is over has left parked. If
// another is under way at the endpoint, all that is parked is left to that one.
func unpark(ctx context.Context, tx *queue.Tx, run ids.Run, endpoint ids.Endpoint) error {
	var more, hasHeir bool
	err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.runs WHERE parks AND state = 'running' AND endpoint_id = $1)`, endpoint).Scan(&hasHeir)
	if err == nil && !hasHeir {
		more, err = tx.Unpark(ctx, endpoint)
	}
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `UPDATE postrider.runs SET parks = $2 WHERE id = $1`, run, more); err != nil {
		return err
	}
	return tx.Wake(ctx, endpoint)
}

// Settle adds the latest results to their runs, and unparks what finished recoveries have left.
func (sv *Service) Settle(ctx context.Context) error {
	const over = `FROM postrider.runs WHERE parks AND state <> 'running'`
	var results, parked bool
	err := sv.pools.Path.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.run_results), EXISTS (SELECT `+over+`)`).Scan(&results, &parked)
	if err == nil && results {
		err = sv.foldResults(ctx)
	}
	for until := time.Now().Add(time.Second); parked && err == nil && time.Now().Before(until); {
		err = sv.lanes.Tx(ctx, sv.pools.Work, func(tx *queue.Tx) error {
			var run ids.Run
			var endpoint ids.Endpoint
			rows, _ := tx.Query(ctx, `SELECT id, endpoint_id `+over+` ORDER BY random() LIMIT 1 FOR UPDATE SKIP LOCKED`)
			err := db.Each(rows, []any{&run, &endpoint}, func() {})
			if parked = !run.IsZero(); err != nil || !parked {
				return err
			}
			return unpark(ctx, tx, run, endpoint)
		})
	}
	return err
}

// foldResults leaves for next time those of a run that is locked, and drops those of one that is gone.
func (sv *Service) foldResults(ctx context.Context) error {
	_, err := sv.pools.Work.Exec(ctx, `
		WITH free AS (
			SELECT id FROM postrider.runs WHERE id IN (SELECT run_id FROM postrider.run_results) FOR NO KEY UPDATE SKIP LOCKED
		), folded AS (
			DELETE FROM postrider.run_results
			WHERE run_id IN (SELECT id FROM free) OR NOT EXISTS (SELECT FROM postrider.runs WHERE id = run_id)
			RETURNING run_id, result
		)
		UPDATE postrider.runs SET delivered = delivered + more_delivered, dead = dead + more_dead, withdrawn = withdrawn + more_withdrawn
		FROM (SELECT `+resultCounts+` FROM folded GROUP BY run_id) AS counts WHERE id = run_id`)
	return err
}
