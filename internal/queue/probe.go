package queue

import (
	"context"
	"maps"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// ProbeChoice steers the choice of the one delivery that is sent while a lane's breaker is open.
type ProbeChoice struct {
	Endpoint ids.Endpoint
	Order
	Pauses Pauses
	// MaxAge is the endpoint's retry.max_age once it has failed for long enough to be disabled, and else zero.
	MaxAge time.Duration
	// RefusedTypes are the event types that it refuses, with the one refused last at the end.
	RefusedTypes []string
}

// dueProbes leaves out what is held back and still in line. A lane sets aside only
// what reaches its front, so one of those would be picked in vain, probe after probe.
var dueProbes = withPriorities(`SELECT ` + storedColumns + ` FROM postrider.deliveries
	WHERE endpoint_id = @endpoint AND ` + InLine + ` AND priority >= {live} AND next_attempt_at <= now()
		AND NOT (` + paused + ` OR ` + behind + ` OR ` + withdrawn + ` OR ` + Recalled + `)`)

// FindProbe picks the probe, given the delivery that is first in line. It returns one or none.
func (s *Store) FindProbe(ctx context.Context, choice ProbeChoice, first Waiting) ([]Waiting, error) {
	find := func(query string, named args) ([]Waiting, error) {
		maps.Copy(named, choice.args(choice.Endpoint))
		named["pauses"] = []string(choice.Pauses)
		scan := func(row pgx.CollectableRow) (d Waiting, err error) {
			err = row.Scan(d.fields()...)
			return d, err
		}
		return db.Collect(ctx, s.pools.Work, scan, `SELECT `+waitingColumns+` FROM `+laneWithOrder+`, LATERAL (`+query+`) AS deliveries`, named)
	}
	if choice.MaxAge > 0 {
		// With new events to probe with, no delivery's retries would ever run
		// out, and an endpoint that is down for good would never be disabled.
		last, err := find(dueProbes+` AND budget_started_at <= now() - @max_age::interval ORDER BY seq LIMIT 1`, args{"max_age": choice.MaxAge})
		if err != nil || len(last) > 0 {
			return last, err
		}
	}
	switch {
	case len(choice.RefusedTypes) > 0:
		// The types take turns, in case the receiver refuses only some. A resent
		// delivery has least to lose, and the newest is least like those refused.
		return find(dueProbes+`
			ORDER BY array_position(@refused::text[], type) NULLS FIRST, budget_attempts, generation > 0 DESC, seq DESC LIMIT 1`,
			args{"refused": choice.RefusedTypes})
	case first.Attempts > 0:
		// The least tried is least likely to be at fault itself. An untried one
		// ends the search without a sort.
		return find(`
			(`+dueProbes+` AND attempt_count = 0 ORDER BY seq LIMIT 1)
			UNION ALL
			(`+dueProbes+` ORDER BY attempt_count, next_attempt_at LIMIT 1)
			LIMIT 1`, args{})
	default:
		return []Waiting{first}, nil
	}
}
