package history

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// Activity is the attempts of one stretch of time, by what followed them.
type Activity struct {
	From                     time.Time
	Delivered, Retried, Dead int64
}

// Activity returns every tenant's attempts in steps of time that end with the current one.
func (r *Reader) Activity(ctx context.Context, step time.Duration, steps int) ([]Activity, error) {
	activity, err := db.Collect(ctx, r.from, pgx.RowToStructByPos[Activity], `
		SELECT start, coalesce(delivered, 0), coalesce(retried, 0), coalesce(dead, 0)
		FROM (SELECT date_bin($1, now(), '2000-01-01Z') - $1 * back AS start FROM generate_series(0, $2::integer - 1) AS back) AS steps
		LEFT JOIN (
			SELECT date_bin($1, minute, '2000-01-01Z') AS start, sum(delivered) AS delivered, sum(retried) AS retried, sum(dead) AS dead
			FROM postrider.activity WHERE minute > now() - $1 * $2::integer GROUP BY 1) AS sums USING (start)
		ORDER BY start`, step, steps)
	if err != nil {
		return nil, fmt.Errorf("read activity: %w", err)
	}
	return activity, nil
}

// Backlog is the pending deliveries in reach.
type Backlog struct {
	Pending     int64
	OldestSince *time.Time
}

// Backlog returns how much waits, and since when.
func (r *Reader) Backlog(ctx context.Context, reach access.Reach) (b Backlog, err error) {
	err = r.from.QueryRow(ctx, `
		SELECT coalesce(sum(pending), 0), min(`+queue.PendingSinceSQL("backlog.endpoint_id")+`)
		FROM postrider.current_backlogs AS backlog
		WHERE pending > 0 AND ($1::text IS NULL OR endpoint_id IN (SELECT id FROM postrider.endpoints WHERE tenant = $1))`,
		reach).Scan(&b.Pending, &b.OldestSince)
	if err != nil {
		return b, fmt.Errorf("read the backlog: %w", err)
	}
	return b, nil
}

// OldestOwed returns when an endpoint's oldest dead or skipped delivery, or the
// first in its backlog, was created, or when it was disabled if that is earlier:
// events may have passed it over since. It is zero if there is none.
func (r *Reader) OldestOwed(ctx context.Context, reach access.Reach, endpoint ids.Endpoint) (oldest time.Time, err error) {
	err = r.from.QueryRow(ctx, `
		SELECT least(disabled_at,
			(SELECT min(created_at) FROM postrider.deliveries WHERE endpoint_id = $1 AND status IN ('dead', 'skipped')),
			(SELECT created_at FROM postrider.deliveries WHERE endpoint_id = $1 AND `+queue.InLine+` ORDER BY seq LIMIT 1))
		FROM postrider.endpoints WHERE id = $1 AND tenant = coalesce($2, tenant)`, endpoint, reach).Scan(db.OrZero(&oldest))
	return oldest, err
}

// Suspects counts the suspect deliveries in reach.
func (r *Reader) Suspects(ctx context.Context, reach access.Reach) (count int64, err error) {
	err = r.from.QueryRow(ctx, `SELECT count(*) FROM postrider.deliveries WHERE suspect AND ($1::text IS NULL OR tenant = $1)`, reach).Scan(&count)
	return count, err
}

// LatestCauses returns, for each endpoint, what went wrong at its last failed attempt, if it has had one.
func (r *Reader) LatestCauses(ctx context.Context, reach access.Reach, endpoints ...ids.Endpoint) (map[ids.Endpoint]cause.Cause, error) {
	// The lane knows, unless it was last served by a version that did not note it. Then a sample of
	// its deliveries tells. ANY and the order pick the index by endpoint, as in page.Query.Within.
	rows, _ := r.from.Query(ctx, `
		SELECT wanted.id, coalesce(pace #>> '{recent,cause}', (
			SELECT cause FROM (
				(SELECT cause, last_attempt_at, test FROM postrider.deliveries WHERE endpoint_id = ANY (ARRAY[wanted.id]) ORDER BY endpoint_id DESC, id DESC LIMIT 100)
				UNION ALL
				(SELECT cause, last_attempt_at, test FROM postrider.deliveries WHERE endpoint_id = wanted.id AND `+queue.InLine+` ORDER BY seq LIMIT 100)
			) AS sample WHERE NOT test AND cause NOT LIKE 'endpoint%' AND cause <> 'erased' ORDER BY last_attempt_at DESC NULLS LAST LIMIT 1), '')
		FROM postrider.endpoints AS wanted JOIN postrider.lanes ON lanes.endpoint_id = wanted.id
		WHERE wanted.id = ANY ($1) AND tenant = coalesce($2, tenant)`, endpoints, reach)
	causes := map[ids.Endpoint]cause.Cause{}
	var endpoint ids.Endpoint
	var latest cause.Cause
	if err := db.Each(rows, []any{&endpoint, &latest}, func() { causes[endpoint] = latest }); err != nil {
		return nil, fmt.Errorf("find the latest causes: %w", err)
	}
	return causes, nil
}
