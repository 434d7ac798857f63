package resend

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

const repeatPatience = 30 * time.Second

// request is what a start is known by, so that its repeat finds the same run.
type request struct {
	Options
	fingerprint []byte
	reinstates  bool
	// aloneAt is set if any recovery of that endpoint will do.
	aloneAt ids.Endpoint
}

// request must be called before keepToRules, so that a filter keeps the fingerprint under which 0.1.0 stored its runs.
func (p plan) request(by access.Actor, options Options) request {
	asked := request{Options: options, reinstates: p.reinstates(by)}
	text := fmt.Appendf(nil, "%s %s %t %s %q", p.kind, p.tenant, p.missing != nil, p.matches(), fmt.Sprint(p.where.Args()))
	if p.wantsRecalled && p.kind != KindDiscard && !asked.reinstates {
		text = append(text, " but not what was recalled"...)
	}
	fingerprint := sha256.Sum256(text)
	if asked.fingerprint = fingerprint[:]; p.alone {
		asked.aloneAt = p.endpoint
	}
	return asked
}

// earlierRun is a run that makes a new one needless.
type earlierRun struct {
	ID      ids.Run
	SameKey bool // so it is this very request's
}

func (e earlierRun) IsZero() bool { return e.ID.IsZero() }

// findEarlier also looks where forgetFilter leaves a run, which is under its key.
func findEarlier(ctx context.Context, from db.Querier, asked request) (earlier earlierRun, err error) {
	rows, _ := from.Query(ctx, `
		SELECT id, coalesce(idempotency_key = $2, false) AS same_key FROM postrider.runs
		WHERE fingerprint IN ($1, convert_to($2, 'UTF8')) AND idempotency_key = $2
			OR state = 'running' AND (fingerprint = $1 OR kind = 'recover' AND endpoint_id = $3)
		ORDER BY same_key DESC, id LIMIT 1`, asked.fingerprint, asked.IdempotencyKey, asked.aloneAt)
	err = db.Each(rows, []any{&earlier.ID, &earlier.SameKey}, func() {})
	return earlier, err
}

// claim stores the run, unless the same request has already started one.
func claim(ctx context.Context, tx pgx.Tx, run Run, asked request) (earlier earlierRun, err error) {
	rivals := asked.fingerprint
	if run.Kind == KindRecover {
		rivals = run.Endpoint[:]
	}
	// Repeats wait here for the first, and must not hold the pool's connections for as long as it may take.
	waiting, cancel := context.WithTimeout(ctx, repeatPatience)
	defer cancel()
	if _, err := tx.Exec(waiting, `SELECT pg_advisory_xact_lock(hashtext('postrider.runs'), hashtext(encode($1, 'hex')))`, rivals); err != nil {
		return earlier, err
	}
	if earlier, err = findEarlier(ctx, tx, asked); err != nil || !earlier.IsZero() {
		return earlier, err
	}
	// A recall that came after the preview was not what the admin chose to override.
	var shownAt *time.Time
	if asked.Shown != nil {
		shownAt = &asked.Shown.At
	}
	_, err = tx.Exec(ctx, `
		INSERT INTO postrider.runs (id, kind, tenant, endpoint_id, fingerprint, idempotency_key, state, rate, matched, total,
			requested_by, note, next_step_at, created_at, reinstates)
		VALUES ($1, $2, $3, $4, $5, nullif($6, ''), 'running', $7, '{}', 0, $8, nullif($9, ''), now(), $10, CASE WHEN $11 THEN least(now(), $12) END)`,
		run.ID, run.Kind, run.Tenant, run.Endpoint, asked.fingerprint, asked.IdempotencyKey, run.Rate, run.RequestedBy, asked.Note, run.CreatedAt,
		asked.reinstates, shownAt)
	return earlier, err
}
