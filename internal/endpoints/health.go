package endpoints

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
)

// Health is how delivery to an endpoint is going.
type Health struct {
	Rating             queue.Rating       `json:"rating"`
	RecentFailures     *RecentFailures    `json:"recent_failures"`
	Breaker            string             `json:"breaker"` // "closed" or "open"
	NextProbeAt        *time.Time         `json:"next_probe_at"`
	HeldUntil          *time.Time         `json:"held_until"`
	HeldBehind         *ids.Delivery      `json:"held_behind"`    // the oldest dead letter that holds others back
	SendingPaused      bool               `json:"sending_paused"` // a pause keeps everything from it
	Backlog            int64              `json:"backlog"`
	OldestWait         *duration.Duration `json:"oldest_wait"`
	FailingSince       *time.Time         `json:"failing_since"`
	FilterFailingSince *time.Time         `json:"filter_failing_since"`
	DisabledReason     *string            `json:"disabled_reason"`
	OldSecretUntil     *time.Time         `json:"old_secret_until"`
	LastPulledAt       *time.Time         `json:"last_pulled_at"` // right to within a minute
	// NotPulled is set at a pull endpoint if a delivery has waited for five minutes in which nobody pulled.
	NotPulled bool `json:"not_pulled"`
	// CertificateExpiresAt is when the first of the certificates in its TLS settings ends.
	CertificateExpiresAt *time.Time `json:"certificate_expires_at"`
}

// pullPatience is well over the minute by which the time of the last pull may be behind.
const pullPatience = 5 * time.Minute

// CertificateWarning is how long before a certificate's end the warnings begin.
const CertificateWarning = 30 * 24 * time.Hour

// CertificateExpiresSoon reports whether it is time to warn. It stays true once the certificate has expired.
func (h Health) CertificateExpiresSoon(now time.Time) bool {
	return h.CertificateExpiresAt != nil && h.CertificateExpiresAt.Sub(now) < CertificateWarning
}

// DownSince is FailingSince if the endpoint is rated as failing. Else it is nil, as one failure among successes is no outage.
func (h Health) DownSince() *time.Time {
	if h.Rating != queue.Failing {
		return nil
	}
	return h.FailingSince
}

// RecentFailures says how many of an endpoint's latest attempts failed, and when and why the last did.
type RecentFailures struct {
	Failed   int         `json:"failed"`
	Attempts int         `json:"attempts"`
	LastAt   time.Time   `json:"last_at"`
	Cause    cause.Cause `json:"cause"`
}

// ratingSQL brings the rating on a lane's row up to now. Failing lasts until a
// success or an edit ends it, and unreliable until the failures have lapsed.
// A lane that has been failing since before there were ratings has none.
var ratingSQL = fmt.Sprintf(`CASE
	WHEN probe_at IS NOT NULL OR failing_since IS NOT NULL AND coalesce(pace #>> '{recent,rating}', 'failing') = 'failing' THEN 'failing'
	WHEN pace #>> '{recent,rating}' <> 'healthy' AND (pace #>> '{recent,failed_at}')::timestamptz > now() - interval '%d seconds' THEN 'unreliable'
	ELSE 'healthy' END`, queue.RecentSpan/time.Second)

// sendingPaused is true if a pause keeps everything from a row called "endpoints". An ordered one waits with its head.
var sendingPaused = `((SELECT true FROM (` + queue.PausesOfSQL("endpoints.tenant") + `) AS own WHERE type = '*' LIMIT 1) IS NOT NULL
	OR ordered AND coalesce((SELECT ` + queue.IsPausedSQL + ` FROM postrider.deliveries
		WHERE endpoint_id = endpoints.id AND ` + queue.InLine + ` AND NOT test ORDER BY seq LIMIT 1), false))`

var selectHealth = `
	SELECT wanted.place, now(), ` + ratingSQL + `, coalesce(pace->'recent', '{}'),
		probe_at, CASE WHEN held_until > now() THEN held_until END, failing_since, pulled_at,
		own.*,
		coalesce(backlog.pending, 0), ` + queue.PendingSinceSQL("wanted.id") + `
	FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (id, place)
	JOIN postrider.lanes ON lanes.endpoint_id = wanted.id
	CROSS JOIN LATERAL (
		SELECT filter_failing_since, certificate_expires_at, ` + queue.HoldingLetterSQL + `, ` + sendingPaused + ` FROM postrider.endpoints WHERE id = wanted.id OFFSET 0) AS own
	LEFT JOIN (SELECT * FROM postrider.current_backlogs WHERE endpoint_id = ANY ($1) OFFSET 0) AS backlog
		ON backlog.endpoint_id = wanted.id`

func addHealth(ctx context.Context, from db.Querier, endpoints ...*Endpoint) error {
	rows, err := from.Query(ctx, selectHealth, db.Column(endpoints, func(e *Endpoint) ids.Endpoint { return e.ID }))
	if err != nil {
		return fmt.Errorf("read endpoints' health: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var (
			place        int
			now          time.Time
			recent       queue.Recent
			pendingSince *time.Time
		)
		health := Health{Breaker: "closed"}
		if err := rows.Scan(&place, &now, &health.Rating, &recent, &health.NextProbeAt, &health.HeldUntil, &health.FailingSince, &health.LastPulledAt,
			&health.FilterFailingSince, &health.CertificateExpiresAt, &health.HeldBehind, &health.SendingPaused, &health.Backlog, &pendingSince); err != nil {
			return fmt.Errorf("read an endpoint's health: %w", err)
		}
		if health.NextProbeAt != nil {
			health.Breaker = "open"
		}
		if pendingSince != nil {
			health.OldestWait = new(duration.Duration(max(now.Sub(*pendingSince), 0).Truncate(time.Millisecond)))
		}
		if recent.Failed != 0 && !recent.Lapsed(now) {
			health.RecentFailures = &RecentFailures{recent.Failures(), recent.Attempts, recent.FailedAt.UTC(), recent.Cause}
		}
		endpoint := endpoints[place-1]
		if endpoint.Pull && endpoint.State == Active && !health.SendingPaused && pendingSince != nil {
			longAgo := now.Add(-pullPatience)
			health.NotPulled = pendingSince.Before(longAgo) && (health.LastPulledAt == nil || health.LastPulledAt.Before(longAgo))
		}
		health.DisabledReason = endpoint.Health.DisabledReason
		if until := endpoint.Health.OldSecretUntil; until != nil && until.After(now) {
			health.OldSecretUntil = until
		}
		endpoint.Health = health
	}
	return rows.Err()
}

// Troubled returns the endpoints in reach that are failing or unreliable, whose filter is failing, whose certificate ends soon, that
// have asked us to wait, or that have deliveries waiting behind their own pause, behind a dead letter, or
// for over a minute. Those with failures come first, the largest backlog on top. One that was disabled
// by hand is no trouble, and nor is a wait while all sending to it is paused.
func (s *Store) Troubled(ctx context.Context, reach access.Reach, limit int) ([]Endpoint, error) {
	found, err := db.Collect(ctx, s.pools.General, s.scanMasked(reach), selectTargets+` JOIN (
			SELECT endpoint_id, failing_since, held_until, `+ratingSQL+` <> 'healthy' AS unwell, coalesce(pending, 0) AS pending
			FROM postrider.lanes LEFT JOIN postrider.current_backlogs USING (endpoint_id)
		) AS lane ON endpoint_id = id
		WHERE tenant = coalesce($1, tenant) AND CASE state
			WHEN 'deleted' THEN false
			WHEN 'disabled' THEN disabled_reason <> 'manual'
			ELSE unwell OR filter_failing_since IS NOT NULL OR held_until > now() OR certificate_expires_at < now() + $3::interval
				OR pending > 0 AND (state = 'paused' OR `+queue.HoldingLetterSQL+` IS NOT NULL
					OR now() - interval '1 minute' > `+queue.PendingSinceSQL("endpoints.id")+` AND NOT `+sendingPaused+`)
			END
		ORDER BY state = 'disabled', NOT unwell AND filter_failing_since IS NULL, pending DESC, failing_since LIMIT $2`, reach, limit, CertificateWarning)
	if err != nil {
		return nil, fmt.Errorf("find troubled endpoints: %w", err)
	}
	return found, s.addHealthToAll(ctx, found)
}
