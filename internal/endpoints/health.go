package endpoints

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
)

// Health is how delivery to an endpoint is going.
type Health struct {
	Breaker            string             `json:"breaker"` // "closed" or "open"
	NextProbeAt        *time.Time         `json:"next_probe_at"`
	HeldUntil          *time.Time         `json:"held_until"`
	Backlog            int64              `json:"backlog"`
	OldestWait         *duration.Duration `json:"oldest_wait"`
	FailingSince       *time.Time         `json:"failing_since"`
	FilterFailingSince *time.Time         `json:"filter_failing_since"`
	DisabledReason     *string            `json:"disabled_reason"`
}

func addHealth(ctx context.Context, from db.Querier, endpoints ...*Endpoint) error {
	rows, err := from.Query(ctx, `
		SELECT wanted.place, probe_at, CASE WHEN held_until > now() THEN held_until END, failing_since,
			(SELECT filter_failing_since FROM postrider.endpoints WHERE id = wanted.id),
			coalesce(backlog.pending, 0),
			(SELECT greatest(date_trunc('milliseconds', now() - status_since), '0') FROM postrider.deliveries
			 WHERE endpoint_id = wanted.id AND status = 'pending' ORDER BY seq LIMIT 1)
		FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (id, place)
		JOIN postrider.lanes ON lanes.endpoint_id = wanted.id
		LEFT JOIN (SELECT * FROM postrider.current_backlogs WHERE endpoint_id = ANY ($1) OFFSET 0) AS backlog
			ON backlog.endpoint_id = wanted.id`,
		db.Column(endpoints, func(e *Endpoint) ids.Endpoint { return e.ID }))
	if err != nil {
		return fmt.Errorf("read endpoints' health: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var place int
		var wait *time.Duration
		health := Health{Breaker: "closed"}
		if err := rows.Scan(&place, &health.NextProbeAt, &health.HeldUntil, &health.FailingSince, &health.FilterFailingSince,
			&health.Backlog, &wait); err != nil {
			return fmt.Errorf("read an endpoint's health: %w", err)
		}
		if health.NextProbeAt != nil {
			health.Breaker = "open"
		}
		endpoint := endpoints[place-1]
		health.OldestWait, health.DisabledReason = (*duration.Duration)(wait), endpoint.Health.DisabledReason
		endpoint.Health = health
	}
	return rows.Err()
}

// Troubled returns the endpoints in reach that are failing, whose filter is, or
// that have deliveries waiting behind a pause or for over a minute. Failing ones
// come first, the largest backlog on top. One that was disabled by hand is no trouble.
func (s *Store) Troubled(ctx context.Context, reach access.Reach, limit int) ([]Endpoint, error) {
	found, err := db.Collect(ctx, s.pools.General, s.scanMasked(reach), selectTargets+` JOIN (
			SELECT endpoint_id, failing_since, coalesce(pending, 0) AS pending
			FROM postrider.lanes LEFT JOIN postrider.current_backlogs USING (endpoint_id)
		) AS lane ON endpoint_id = id
		WHERE tenant = coalesce($1, tenant) AND CASE state
			WHEN 'deleted' THEN false
			WHEN 'disabled' THEN disabled_reason <> 'manual'
			ELSE failing_since IS NOT NULL OR filter_failing_since IS NOT NULL OR pending > 0 AND (state = 'paused' OR now() - interval '1 minute' > (
				SELECT status_since FROM postrider.deliveries WHERE endpoint_id = endpoints.id AND status = 'pending' ORDER BY seq LIMIT 1))
			END
		ORDER BY state = 'disabled', coalesce(failing_since, filter_failing_since) IS NULL, pending DESC, failing_since LIMIT $2`, reach, limit)
	if err != nil {
		return nil, fmt.Errorf("find troubled endpoints: %w", err)
	}
	return found, s.addHealthToAll(ctx, found)
}
