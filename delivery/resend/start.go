package resend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	chunkSize = 1000
	// These bound the runs that a tenant's own people may have under way, and the deliveries that those list.
	maxRuns   = 1000
	maxListed = 5_000_000
)

// StartTimeout is how long a run may take to count and list what it matches.
// That outlasts any request's own time limit, so a handler that starts a run
// moves its write deadline.
const StartTimeout = time.Hour

// countSQL ends a statement that has the candidates as a table.
const countSQL = `
	SELECT coalesce(jsonb_object_agg(status, count), '{}'), now() FROM (
		SELECT CASE WHEN sendable THEN status ELSE 'unsendable' END AS status, count(*) FROM candidates GROUP BY 1) AS counts`

// start writes down what matches, in one statement and so as of one moment.
// A River job then works through that list, whatever happens meanwhile.
func (sv *Service) start(caller context.Context, by access.Actor, p plan, options Options) (Run, error) {
	if err := options.check(); err != nil {
		return Run{}, err
	}
	run := newRun(by, p.kind, p.tenant, options)
	if !p.endpoint.IsZero() {
		run.Endpoint = &p.endpoint
	}
	asked := p.request(by, options)
	p.keepToRules(by)
	ctx, cancel := sv.outliving(caller, options)
	defer cancel()
	if options.DryRun {
		found, err := p.candidates(ctx)
		if err != nil {
			return Run{}, err
		}
		err = sv.pools.General.QueryRow(ctx, `WITH candidates AS (`+found.sql+`)`+countSQL, found.where.Args()...).Scan(&run.Matched, &run.CreatedAt)
		run.Total = run.Matched.total()
		return run, err
	}

	// A repeat must not prepare again: its endpoint may have been disabled since.
	earlier, err := findEarlier(caller, sv.pools.General, asked)
	if err == nil && earlier.IsZero() {
		err = checkRunLimits(caller, sv.pools.General, by.Reach)
	}
	if err == nil && earlier.IsZero() && p.prepare != nil {
		err = p.prepare(ctx)
	}
	if err != nil {
		return Run{}, err
	}
	if earlier.IsZero() {
		if earlier, err = sv.store(ctx, by, run, p, asked); err != nil {
			return Run{}, err
		}
	}
	return sv.started(ctx, by.Reach, *run.ID, earlier)
}

func newRun(by access.Actor, kind Kind, tenant string, options Options) Run {
	id := ids.New[ids.Run]()
	run := Run{Kind: kind, State: Done, DryRun: options.DryRun, Rate: options.Rate, RequestedBy: by.Name, CreatedAt: id.Time()}
	if !options.DryRun {
		run.ID = &id
	}
	if tenant != "" {
		run.Tenant = &tenant
	}
	return run
}

// outliving returns the context of a start. Size must not fail a run, so it outlives the
// request, and a caller who gave up finds the run by asking again. A dry run ends with its caller.
func (sv *Service) outliving(caller context.Context, options Options) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(turns.For(sv.life, turns.Whose(caller)), StartTimeout)
	stop := context.AfterFunc(caller, func() {
		if options.DryRun && errors.Is(caller.Err(), context.Canceled) {
			cancel()
		}
	})
	return ctx, func() {
		stop()
		cancel()
	}
}

// started is the answer to a start: the earlier run if there is one, or else the new.
func (sv *Service) started(ctx context.Context, reach access.Reach, id ids.Run, earlier earlierRun) (Run, error) {
	run, err := sv.Run(ctx, reach, cmp.Or(earlier.ID, id))
	run.AlreadyRunning = !earlier.IsZero() && !earlier.SameKey
	return run, err
}

// store writes the run and its list, unless another request has come first.
func (sv *Service) store(ctx context.Context, by access.Actor, run Run, p plan, asked request) (earlier earlierRun, err error) {
	if shown := asked.Shown; shown != nil {
		p.where.And("status_since <= ?", shown.At)
	}
	found, err := p.candidates(ctx)
	if err != nil {
		return earlier, err
	}
	err = sv.lanes.Tx(ctx, sv.pools.General, func(tx *queue.Tx) (err error) {
		if err := markTenant(ctx, tx, p); err != nil {
			return err
		}
		if earlier, err = claim(ctx, tx, run, asked); err != nil || !earlier.IsZero() {
			return err
		}
		if err := keepPayloads(ctx, tx, p.kind); err != nil {
			return err
		}
		if err := noteNamedTenants(ctx, tx, *run.ID, p); err != nil {
			return err
		}
		if run.Matched, err = snapshot(ctx, tx, *run.ID, p, found); err != nil {
			return fmt.Errorf("write down what matches: %w", err)
		}
		if asked.reinstates {
			if err := overrideOnlyWhatIsSeen(ctx, tx, *run.ID); err != nil {
				return err
			}
		}
		run.Total = run.Matched.total()
		if shown := asked.Shown; shown != nil && (run.Total > shown.Total || run.Total == 0) {
			return problem.Conflict("selection_changed", "these deliveries have changed since they were counted, so nothing was done")
		}
		if err := sv.begin(ctx, tx, run); err != nil {
			return err
		}
		entry := run.audited(by, string(p.kind), fmt.Sprintf("%d deliveries: %s", run.Total, p.description))
		entry.Note = asked.Note
		if err := audit.Write(ctx, tx, entry); err != nil || p.open == nil {
			return err
		}
		return p.open(ctx, tx, run)
	})
	return earlier, err
}

func (o *Options) check() (err error) {
	if o.Rate != nil && (*o.Rate < 0.01 || *o.Rate > 100_000 || math.IsNaN(*o.Rate)) {
		return problem.Invalid("rate", "is %v, and must be from 0.01 to 100000 deliveries a second, or left out for no limit", *o.Rate)
	}
	if o.IdempotencyKey, err = input.Name("idempotency_key", o.IdempotencyKey); err != nil {
		return err
	}
	o.Note, err = input.Prose("note", o.Note, input.MaxNote)
	return err
}

func checkRunLimits(ctx context.Context, from db.Querier, reach access.Reach) error {
	tenant, bound := reach.Bound()
	if !bound {
		return nil
	}
	var runs, listed int64
	err := from.QueryRow(ctx, `SELECT count(*), coalesce(sum(total), 0) FROM postrider.runs WHERE state = 'running' AND tenant = $1`, tenant).Scan(&runs, &listed)
	if err == nil && (runs >= maxRuns || listed >= maxListed) {
		return problem.New(http.StatusTooManyRequests, "too_many_runs",
			"%d runs of %d deliveries are under way, and the limit is %d runs or %d deliveries: wait for some to end, or cancel them",
			runs, listed, maxRuns, maxListed).After(time.Minute)
	}
	return err
}

// snapshot lists the candidates in the order of their events, which an ordered
// endpoint then receives them in. A recovery has those that are pending first:
// they are first in an ordered lane, and they take up the room that the rest wait for.
// Dead letters that may hold others back come before all, as nothing behind them can go.
func snapshot(ctx context.Context, tx pgx.Tx, id ids.Run, p plan, found candidates) (matched Matched, err error) {
	order := "event_id, id"
	if p.kind == KindRecover {
		order = "status <> 'pending', " + order
	}
	if p.kind != KindDiscard {
		order = "NOT " + mayHoldSQL + ", " + order
	}
	runArg := found.where.Arg(id) + "::uuid"
	err = tx.QueryRow(ctx, fmt.Sprintf(`
		WITH candidates AS (%[1]s), tenants AS (%[2]s), chunks AS (
			INSERT INTO postrider.run_chunks (run_id, number, event_ids, delivery_ids, generations, statuses)
			SELECT %[3]s, place / %[4]d, array_agg(event_id ORDER BY place), array_agg(id ORDER BY place),
				array_agg(generation ORDER BY place), array_agg(status ORDER BY place)
			FROM (SELECT *, row_number() OVER (ORDER BY %[5]s) - 1 AS place FROM candidates WHERE sendable) AS placed
			GROUP BY 2
		), groups AS (
			INSERT INTO postrider.run_groups (run_id, endpoint_id, status, cause)
			SELECT DISTINCT %[3]s, endpoint_id, status, cause FROM candidates WHERE sendable AND id IS NOT NULL
		)`+countSQL, found.sql, matchedTenantsSQL(p, runArg), runArg, chunkSize, order), found.where.Args()...).Scan(&matched, nil)
	return matched, err
}

func (sv *Service) begin(ctx context.Context, tx pgx.Tx, run Run) error {
	if _, err := tx.Exec(ctx, `
		UPDATE postrider.runs SET matched = $2, total = $3, events = $4, already_delivered = $5, processed = $6, changed = $6,
			next_step_at = clock_timestamp()
		WHERE id = $1`, run.ID, run.Matched, run.Total, run.Events, run.AlreadyDelivered, run.Processed); err != nil {
		return fmt.Errorf("start run: %w", err)
	}
	// A recall has work for discarded deliveries too, though its total leaves them out.
	if run.Total == run.Processed && run.Matched.Discarded == 0 {
		return finish(ctx, tx, *run.ID, run.Kind, Done)
	}
	return sv.queue(ctx, tx, runArgs{Run: *run.ID})
}
