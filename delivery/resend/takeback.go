package resend

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// A recall and an erasure both take events back. The commit that starts either lists
// them in recalled_events, which stops the lanes. The run's steps then go through that list.

// commitLag is how long a preview lets the events that already have ids be stored. One
// that it missed would make the confirmed run larger than what was shown, and so refuse it.
const commitLag = 200 * time.Millisecond

// The planner prices the search for copies so high that it would spend longer compiling than searching.
const withoutJIT = `SET LOCAL jit = off`

// takeBack is a recall or an erasure that has yet to start.
type takeBack struct {
	by      access.Actor
	kind    Kind
	filter  eventFilter
	options Options
}

func (sv *Service) takeBack(caller context.Context, by access.Actor, kind Kind, selection EventSelection, options Options) (Run, error) {
	if by.Reach.IsCustomer() {
		return Run{}, problem.Forbidden("only our support can take events back: ask them")
	}
	if options.Rate != nil {
		return Run{}, problem.Invalid("rate", "is for runs that send, and this one sends nothing: leave it out")
	}
	filter, err := selection.check(by.Reach)
	if err = cmp.Or(err, options.check()); err != nil {
		return Run{}, err
	}
	ctx, cancel := sv.outliving(caller, options)
	defer cancel()
	if len(filter.IDs) == 0 { // Rows in the outbox have no ids yet.
		if err := sv.outbox.Flush(ctx, filter.inOutbox()); err != nil {
			return Run{}, err
		}
	}
	t := takeBack{by, kind, filter, options}
	run := newRun(by, kind, filter.Tenant, options)
	if options.DryRun {
		return t.preview(ctx, sv.pools.General, run)
	}
	var earlier earlierRun
	if err := sv.lanes.Tx(ctx, sv.pools.General, func(tx *queue.Tx) (err error) {
		if _, err := tx.Exec(ctx, withoutJIT); err != nil {
			return err
		}
		if earlier, err = t.claim(ctx, tx, run); err != nil || !earlier.IsZero() {
			return err
		}
		return sv.bind(ctx, tx, t, run)
	}); err != nil {
		return Run{}, err
	}
	return sv.started(ctx, by.Reach, *run.ID, earlier)
}

func (t takeBack) preview(ctx context.Context, pool *pgxpool.Pool, run Run) (Run, error) {
	run.CreatedAt = time.Now().UTC().Truncate(time.Millisecond).Add(time.Millisecond)
	t.filter.storedBefore = run.CreatedAt
	time.Sleep(commitLag)
	err := db.Tx(ctx, pool, func(tx pgx.Tx) error {
		var refusals int64
		_, err := tx.Exec(ctx, withoutJIT)
		if err == nil && t.kind == KindErase {
			refusals, err = countRefusals(ctx, tx, t.filter)
		}
		if err != nil {
			return err
		}
		matches, where := t.filter.events()
		return run.count(ctx, tx, refusals, t.withCopies(matches), where.Args()...)
	})
	return run, err
}

func (t takeBack) withCopies(events string) string {
	if t.kind == KindErase {
		return HoldersSQL(events)
	}
	return withSameCopiesSQL(events)
}

// count fills in what the run matches, from a query for its events. An erasure's refusals count as events.
func (r *Run) count(ctx context.Context, from db.Querier, refusals int64, events string, args ...any) error {
	if err := from.QueryRow(ctx, `
		WITH taken (event) AS (`+events+`)
		SELECT (SELECT count(*) FROM taken), coalesce(jsonb_object_agg(status, count), '{}'), coalesce(sum(arrived), 0)::bigint FROM (
			SELECT status, count(*), count(*) FILTER (WHERE `+queue.Arrived+`) AS arrived
			FROM taken JOIN postrider.deliveries ON event_id = event GROUP BY status) AS counts`,
		args...).Scan(&r.Events, &r.Matched, &r.AlreadyDelivered); err != nil {
		return fmt.Errorf("count the events that match: %w", err)
	}
	r.Events += refusals
	if r.Total = r.Events; r.Kind == KindRecall {
		r.Total = r.Matched.Pending + r.Matched.Dead + r.Matched.Skipped
	}
	return nil
}

// claim stores the run, unless a run of the same request does all that it would.
func (t takeBack) claim(ctx context.Context, tx pgx.Tx, run Run) (earlierRun, error) {
	if err := markTenant(ctx, tx, plan{tenant: t.filter.Tenant}); err != nil {
		return earlierRun{}, err
	}
	fingerprint := sha256.Sum256(fmt.Appendf(nil, "%s %q", t.kind, t.filter.EventSelection))
	// The stored key stands for the filter too, so that it still finds the run after forgetFilter.
	options := t.options
	if options.IdempotencyKey != "" {
		options.IdempotencyKey = fmt.Sprintf("%x", sha256.Sum256(append(fingerprint[:], options.IdempotencyKey...)))
	}
	earlier, err := claim(ctx, tx, run, request{fingerprint: fingerprint[:], Options: options})
	if err != nil || earlier.IsZero() || earlier.SameKey {
		return earlier, err
	}
	if more, err := t.goesBeyond(ctx, tx, earlier.ID); err != nil || !more {
		return earlier, err
	}
	if err := forgetFilter(ctx, tx, earlier.ID); err != nil {
		return earlier, err
	}
	return claim(ctx, tx, run, request{fingerprint: fingerprint[:], Options: options})
}

// goesBeyond reports whether anything matches that a run of the same filter does not bind, as it came or was resent later.
// A run that overrides the earlier one may also have yet to come to it.
func (t takeBack) goesBeyond(ctx context.Context, tx pgx.Tx, earlier ids.Run) (more bool, err error) {
	if t.kind == KindErase {
		if refusals, err := countRefusals(ctx, tx, t.filter); err != nil || refusals > 0 {
			return true, err
		}
	}
	matches, where := t.filter.events()
	query := `
		SELECT EXISTS (SELECT FROM (` + t.withCopies(matches) + `) AS taken WHERE NOT EXISTS (
			SELECT FROM postrider.recalled_events WHERE event_id = taken.id AND run_id = ` + where.Arg(earlier) + `
				AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = taken.id AND reinstated_at >= recalled_at)
				AND recalled_at > coalesce((SELECT max(reinstates) FROM postrider.runs WHERE state = 'running'), '-infinity')))`
	err = tx.QueryRow(ctx, query, where.Args()...).Scan(&more)
	return more, err
}

// forgetFilter leaves a run to be found by its key alone. The hash of a filter would confirm a guess at it.
func forgetFilter(ctx context.Context, tx pgx.Tx, id ids.Run) error {
	_, err := tx.Exec(ctx, `UPDATE postrider.runs SET fingerprint = convert_to(coalesce(idempotency_key, id::text), 'UTF8') WHERE id = $1`, id)
	return err
}

// listedEventsSQL is a query for the events of the run $1.
const listedEventsSQL = `SELECT event_id FROM postrider.recalled_events WHERE run_id = $1`

// bind lists the events, starts the run, and stops their lanes.
func (sv *Service) bind(ctx context.Context, tx *queue.Tx, t takeBack, run Run) (err error) {
	shown := t.options.Shown
	if shown != nil {
		t.filter.storedBefore = shown.At
	}
	if err := t.list(ctx, tx, *run.ID); err != nil {
		return fmt.Errorf("list the events that match: %w", err)
	}
	if t.kind == KindErase {
		if run.Processed, err = eraseRefusals(ctx, tx, t.filter); err != nil {
			return err
		}
	}
	if err := run.count(ctx, tx, run.Processed, listedEventsSQL, run.ID); err != nil {
		return err
	}
	if shown != nil && (run.Total > shown.Total || run.Events == 0) {
		return problem.Conflict("selection_changed", "these events have changed since they were counted, so nothing was done")
	}
	if err := sv.begin(ctx, tx, run); err != nil {
		return err
	}
	entry := run.audited(t.by, string(t.kind), fmt.Sprintf("%d events: %s", run.Events, t.filter.describe(t.kind)))
	entry.Note = t.options.Note
	if err := audit.Write(ctx, tx, entry); err != nil {
		return err
	}
	if t.kind == KindErase {
		if err := eraseMentions(ctx, tx, t.by.Reach, t.filter); err != nil {
			return err
		}
	}
	return tx.StopRecalled(ctx, *run.ID)
}

func (t takeBack) list(ctx context.Context, tx *queue.Tx, run ids.Run) error {
	matches, where := t.filter.events()
	if err := tx.ListRecalled(ctx, run, t.kind == KindErase, matches, where); err != nil {
		return err
	}
	// From here on a copy is either stored, and so is found, or waits and then sees the list.
	if err := publish.HoldCopies(ctx, tx); err != nil {
		return err
	}
	var ofRun db.Where
	ofRun.Arg(run)
	if err := tx.ListRecalled(ctx, run, t.kind == KindErase, t.withCopies(listedEventsSQL), ofRun); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO postrider.run_tenants (tenant, run_id)
		SELECT tenant, $1 FROM (SELECT tenant FROM postrider.events WHERE id IN (`+listedEventsSQL+`) UNION SELECT $2) AS named
		WHERE tenant <> ''`, run, t.filter.Tenant)
	return err
}

// stepThroughEvents takes the next of a run's events, fewer if they have many deliveries, and reports whether more may follow.
func (sv *Service) stepThroughEvents(ctx context.Context, tx *queue.Tx, run progress) (more bool, err error) {
	// Statistics know nothing of a list so new, and the planner would sort all of it for each step.
	if _, err := tx.Exec(ctx, `SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off`); err != nil {
		return false, err
	}
	events, err := db.Collect(ctx, tx, pgx.RowTo[ids.Event], `
		SELECT event_id FROM (
			SELECT event_id, sum(size) OVER (ORDER BY event_id) - size AS deliveries_before FROM (
				SELECT event_id, coalesce((SELECT delivery_count FROM postrider.events WHERE id = event_id), 0) AS size
				FROM postrider.recalled_events WHERE run_id = $1 AND event_id > $2 ORDER BY event_id LIMIT $3) AS next) AS sized
		WHERE deliveries_before < $3 ORDER BY event_id`, run.ID, [16]byte(run.LastEvent), chunkSize)
	if err != nil {
		return false, fmt.Errorf("read a run's next events: %w", err)
	}
	if len(events) == 0 {
		return false, sv.endTakeBack(ctx, tx, run)
	}
	var done queue.Changed
	if run.Kind == KindErase {
		done, err = eraseEvents(ctx, tx, events)
	} else {
		done, err = tx.RecallAll(ctx, run.ID, run.asker(), events)
	}
	if err != nil {
		return false, err
	}
	if _, err := tx.Exec(ctx, `
		UPDATE postrider.runs SET last_event = $2, processed = processed + $3, changed = changed + $3,
			total = greatest(total, processed + $3), delivered = delivered + $4
		WHERE id = $1`, run.ID, events[len(events)-1], done.Count, done.Arrived); err != nil {
		return false, fmt.Errorf("note a run's progress: %w", err)
	}
	return true, tx.Wake(ctx, done.Lanes...)
}

// endTakeBack counts as processed what someone else had dealt with first.
func (sv *Service) endTakeBack(ctx context.Context, tx *queue.Tx, run progress) error {
	if run.Kind == KindErase {
		// Forms keep their answers, and a sandbox's shows the payload.
		if err := submissions.EraseResults(ctx, sv.pools.General); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(ctx, `UPDATE postrider.runs SET processed = total WHERE id = $1`, run.ID); err != nil {
		return err
	}
	return finish(ctx, tx, run.ID, run.Kind, Done)
}
