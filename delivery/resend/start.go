package resend

import (
	"cmp"
	"context"
	"crypto/sha256"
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
	chunkSize      = 1000
	repeatPatience = 30 * time.Second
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
func (sv *Service) start(request context.Context, by access.Actor, p plan, options Options) (Run, error) {
	if err := options.check(); err != nil {
		return Run{}, err
	}
	id := ids.New[ids.Run]()
	run := Run{Kind: p.kind, State: Done, DryRun: options.DryRun, Rate: options.Rate, RequestedBy: by.Name, CreatedAt: id.Time()}
	if p.tenant != "" {
		run.Tenant = &p.tenant
	}
	if !p.endpoint.IsZero() {
		run.Endpoint = &p.endpoint
	}

	// Size must not fail a run, so this outlives the request. A caller who gave
	// up finds the run by asking again.
	ctx, cancel := context.WithTimeout(turns.For(sv.life, turns.Whose(request)), StartTimeout)
	defer cancel()
	if options.DryRun {
		defer context.AfterFunc(request, func() {
			if errors.Is(request.Err(), context.Canceled) { // nobody is left to count for
				cancel()
			}
		})()
		found, err := p.candidates(ctx)
		if err != nil {
			return Run{}, err
		}
		err = sv.pools.General.QueryRow(ctx, `WITH candidates AS (`+found.sql+`)`+countSQL, found.where.Args()...).Scan(&run.Matched, &run.CreatedAt)
		run.Total = run.Matched.total()
		return run, err
	}

	run.ID = new(id)
	fingerprint := sha256.Sum256(fmt.Appendf(nil, "%s %s %t %s %q", p.kind, p.tenant, p.missing != nil, p.matches(), fmt.Sprint(p.where.Args())))
	// A repeat must not prepare again: its endpoint may have been disabled since.
	earlier, err := findEarlier(request, sv.pools.General, fingerprint[:], options)
	if err == nil && earlier.IsZero() {
		err = checkRunLimits(request, sv.pools.General, by.Reach)
	}
	if err == nil && earlier.IsZero() && p.prepare != nil {
		err = p.prepare(ctx)
	}
	if err != nil {
		return Run{}, err
	}
	if earlier.IsZero() {
		if earlier, err = sv.store(ctx, by, run, p, fingerprint[:], options); err != nil {
			return Run{}, err
		}
	}
	run, err = sv.Run(ctx, by.Reach, cmp.Or(earlier.ID, id))
	run.AlreadyRunning = !earlier.IsZero() && !earlier.SameKey
	return run, err
}

// store writes the run and its list, unless another request has come first.
func (sv *Service) store(ctx context.Context, by access.Actor, run Run, p plan, fingerprint []byte, options Options) (earlier earlierRun, err error) {
	if shown := options.Shown; shown != nil {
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
		if earlier, err = claim(ctx, tx, run, fingerprint, options); err != nil || !earlier.IsZero() {
			return err
		}
		if err := noteNamedTenants(ctx, tx, *run.ID, p); err != nil {
			return err
		}
		if run.Matched, err = snapshot(ctx, tx, *run.ID, p, found); err != nil {
			return fmt.Errorf("write down what matches: %w", err)
		}
		run.Total = run.Matched.total()
		if shown := options.Shown; shown != nil && (run.Total > shown.Total || run.Total == 0) {
			return problem.Conflict("selection_changed", "these deliveries have changed since they were counted, so nothing was done")
		}
		if err := sv.begin(ctx, tx, run); err != nil {
			return err
		}
		entry := run.audited(by, string(p.kind), fmt.Sprintf("%d deliveries: %s", run.Total, p.description))
		entry.Note = options.Note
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

// earlierRun is a run of the same filters that makes a new one needless.
type earlierRun struct {
	ID      ids.Run
	SameKey bool // so it is this very request's
}

func (e earlierRun) IsZero() bool { return e.ID.IsZero() }

func findEarlier(ctx context.Context, from db.Querier, fingerprint []byte, options Options) (earlier earlierRun, err error) {
	rows, _ := from.Query(ctx, `
		SELECT id, coalesce(idempotency_key = $2, false) FROM postrider.runs
		WHERE fingerprint = $1 AND (state = 'running' OR idempotency_key = $2) ORDER BY id LIMIT 1`, fingerprint, options.IdempotencyKey)
	err = db.Each(rows, []any{&earlier.ID, &earlier.SameKey}, func() {})
	return earlier, err
}

// claim stores the run, unless the same request has already started one.
func claim(ctx context.Context, tx pgx.Tx, run Run, fingerprint []byte, options Options) (earlier earlierRun, err error) {
	// Repeats wait here for the first, and must not hold the pool's connections for as long as it may take.
	waiting, cancel := context.WithTimeout(ctx, repeatPatience)
	defer cancel()
	if _, err := tx.Exec(waiting, `SELECT pg_advisory_xact_lock(hashtext('postrider.runs'), hashtext(encode($1, 'hex')))`, fingerprint); err != nil {
		return earlier, err
	}
	if earlier, err = findEarlier(ctx, tx, fingerprint, options); err != nil || !earlier.IsZero() {
		return earlier, err
	}
	_, err = tx.Exec(ctx, `
		INSERT INTO postrider.runs (id, kind, tenant, endpoint_id, fingerprint, idempotency_key, state, rate, matched, total,
			requested_by, note, next_step_at, created_at)
		VALUES ($1, $2, $3, $4, $5, nullif($6, ''), 'running', $7, '{}', 0, $8, nullif($9, ''), now(), $10)`,
		run.ID, run.Kind, run.Tenant, run.Endpoint, fingerprint, options.IdempotencyKey, run.Rate, run.RequestedBy, options.Note, run.CreatedAt)
	return earlier, err
}

// snapshot lists the candidates in the order of their events, which an ordered
// endpoint then receives them in. A recovery has those that are pending first:
// they are first in an ordered lane, and they take up the room that the rest wait for.
func snapshot(ctx context.Context, tx pgx.Tx, id ids.Run, p plan, found candidates) (matched Matched, err error) {
	order := "event_id, id"
	if p.kind == KindRecover {
		order = "status <> 'pending', " + order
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
	if _, err := tx.Exec(ctx, `UPDATE postrider.runs SET matched = $2, total = $3, next_step_at = clock_timestamp() WHERE id = $1`,
		run.ID, run.Matched, run.Total); err != nil {
		return fmt.Errorf("start run: %w", err)
	}
	if run.Total == 0 {
		return finish(ctx, tx, *run.ID, Done)
	}
	return sv.queue(ctx, tx, runArgs{Run: *run.ID})
}
