package resend

import (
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

// plan is a run that has yet to start.
type plan struct {
	kind        Kind
	tenant      string
	endpoint    ids.Endpoint
	named       named
	description string // for the audit log
	where       db.Where
	candidates  string                      // a query over where's arguments
	prepare     func(context.Context) error // runs before a real start, once the request is known to be good
	// widen adds candidates that depend on the moment. It runs after prepare, and a run is not known by what it adds.
	widen func(context.Context, plan) (plan, error)
}

func (p plan) widened(ctx context.Context) (plan, error) {
	if p.widen == nil {
		return p, nil
	}
	return p.widen(ctx, p)
}

// countSQL ends a statement that has the candidates as a table.
const countSQL = `
	SELECT coalesce(jsonb_object_agg(status, count), '{}') FROM (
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
		p, err := p.widened(ctx)
		if err != nil {
			return Run{}, err
		}
		err = sv.pools.General.QueryRow(ctx, `WITH candidates AS (`+p.candidates+`)`+countSQL, p.where.Args()...).Scan(&run.Matched)
		run.Total = run.Matched.total()
		return run, err
	}

	run.ID = new(id)
	fingerprint := sha256.Sum256(fmt.Appendf(nil, "%s %s %t %s %q", p.kind, p.tenant, p.widen != nil, p.candidates, fmt.Sprint(p.where.Args())))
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
	if !earlier.IsZero() {
		return sv.Run(ctx, by.Reach, earlier)
	}
	if p, err = p.widened(ctx); err != nil {
		return Run{}, err
	}
	err = db.Tx(ctx, sv.pools.General, func(tx pgx.Tx) error {
		id = *run.ID
		earlier, err := claim(ctx, tx, run, fingerprint[:], options)
		if err != nil || !earlier.IsZero() {
			id = earlier
			return err
		}
		if err := noteNamedTenants(ctx, tx, id, p); err != nil {
			return err
		}
		if run.Matched, err = snapshot(ctx, tx, id, p); err != nil {
			return fmt.Errorf("write down what matches: %w", err)
		}
		if err := sv.begin(ctx, tx, run); err != nil {
			return err
		}
		entry := run.audited(by, string(p.kind), fmt.Sprintf("%d deliveries: %s", run.Matched.total(), p.description))
		entry.Note = options.Note
		return audit.Write(ctx, tx, entry)
	})
	if err != nil {
		return Run{}, err
	}
	return sv.Run(ctx, by.Reach, id)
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

// findEarlier returns the run that the same request started, if there is one.
func findEarlier(ctx context.Context, from db.Querier, fingerprint []byte, options Options) (earlier ids.Run, err error) {
	err = from.QueryRow(ctx, `
		SELECT (SELECT id FROM postrider.runs WHERE fingerprint = $1 AND (state = 'running' OR idempotency_key = $2) ORDER BY id LIMIT 1)`,
		fingerprint, options.IdempotencyKey).Scan(&earlier)
	return earlier, err
}

// claim stores the run, unless the same request has already started one.
func claim(ctx context.Context, tx pgx.Tx, run Run, fingerprint []byte, options Options) (earlier ids.Run, err error) {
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
// endpoint then receives them in.
func snapshot(ctx context.Context, tx pgx.Tx, id ids.Run, p plan) (matched Matched, err error) {
	where := p.where
	runArg := where.Arg(id) + "::uuid"
	err = tx.QueryRow(ctx, fmt.Sprintf(`
		WITH candidates AS (%s), tenants AS (%s), chunks AS (
			INSERT INTO postrider.run_chunks (run_id, number, event_ids, delivery_ids, generations, statuses)
			SELECT %s, place / %d, array_agg(event_id ORDER BY place), array_agg(id ORDER BY place),
				array_agg(generation ORDER BY place), array_agg(status ORDER BY place)
			FROM (SELECT *, row_number() OVER (ORDER BY event_id, id) - 1 AS place FROM candidates WHERE sendable) AS placed
			GROUP BY 2
		)`+countSQL, p.candidates, matchedTenantsSQL(p, runArg), runArg, chunkSize), where.Args()...).Scan(&matched)
	return matched, err
}

func (sv *Service) begin(ctx context.Context, tx pgx.Tx, run Run) error {
	total := run.Matched.total()
	if _, err := tx.Exec(ctx, `UPDATE postrider.runs SET matched = $2, total = $3, next_step_at = clock_timestamp() WHERE id = $1`,
		run.ID, run.Matched, total); err != nil {
		return fmt.Errorf("start run: %w", err)
	}
	if total == 0 {
		return finish(ctx, tx, *run.ID, Done)
	}
	return sv.queue(ctx, tx, runArgs{Run: *run.ID})
}
