package delivery

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
)

// While the breaker is open, one delivery at a time is sent as a probe. An
// ordered lane must send its head. Any other may choose.

const dueProbes = `SELECT ` + waitingColumns + ` FROM postrider.deliveries
	WHERE endpoint_id = @endpoint AND status = 'pending' AND priority >= @live AND next_attempt_at <= now()`

// chooseProbe picks the probe, given the delivery that is first in line.
func (e *Engine) chooseProbe(ctx context.Context, o order, first waiting) ([]waiting, error) {
	find := func(query string) ([]waiting, error) {
		return db.Collect(ctx, e.config.Pools.Work, pgx.RowToStructByPos[waiting], query, pgx.NamedArgs{
			"endpoint": o.claim.Endpoint, "live": queue.Live, "max_age": time.Duration(o.target.Retry.MaxAge), "refused": o.refusedTypes,
		})
	}
	if o.failedLong {
		// With new events to probe with, no delivery's retries would ever run
		// out, and an endpoint that is down for good would never be disabled.
		last, err := find(dueProbes + ` AND budget_started_at <= now() - @max_age::interval ORDER BY seq LIMIT 1`)
		if err != nil || len(last) > 0 {
			return last, err
		}
	}
	switch {
	case len(o.refusedTypes) > 0:
		// The types take turns, in case the receiver refuses only some. A resent
		// delivery has least to lose, and the newest is least like those refused.
		return find(dueProbes + `
			ORDER BY array_position(@refused::text[], type) NULLS FIRST, budget_attempts, generation > 0 DESC, seq DESC LIMIT 1`)
	case first.Attempts > 0:
		// The least tried is least likely to be at fault itself. An untried one
		// ends the search without a sort.
		return find(`
			(` + dueProbes + ` AND attempt_count = 0 ORDER BY seq LIMIT 1)
			UNION ALL
			(` + dueProbes + ` ORDER BY attempt_count, next_attempt_at LIMIT 1)
			LIMIT 1`)
	default:
		return []waiting{first}, nil
	}
}
