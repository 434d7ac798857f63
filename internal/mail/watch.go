package mail

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
)

const (
	// stride is the most time that one look covers.
	stride = 5 * time.Minute
	// overlap is looked at again, for what was committed some time after it was stamped.
	overlap = time.Minute
)

// isFailing needs the tables endpoints and lanes. The failures themselves must span
// five minutes, so that one failure before a pause or a quiet night is no outage.
const isFailing = `(endpoints.state = 'active' AND (probe_at IS NOT NULL
	OR (pace #>> '{recent,failed_at}')::timestamptz >= failing_since + interval '5 minutes'))`

// certificateExpiresSoon needs the table endpoints.
var certificateExpiresSoon = fmt.Sprintf(`(endpoints.state IN ('active', 'paused') AND certificate_expires_at < now() + interval '%d seconds')`,
	endpoints.CertificateWarning/time.Second)

// isDeadLetter picks the deliveries that a customer should hear of as dead. Those
// that died of their endpoint's end are told with that, and the recalled not at all.
const isDeadLetter = `status = 'dead' AND NOT test AND NOT erased AND reason NOT IN ('endpoint_disabled', 'endpoint_deleted', 'gone')
	AND NOT EXISTS (SELECT FROM postrider.recalled_events WHERE event_id = deliveries.event_id AND (recalled_at <= reinstated_at) IS NOT TRUE)`

// watch makes a topic of each endpoint that has got into trouble since the last look.
func (s *Service) watch(ctx context.Context) error {
	return db.Tx(ctx, s.pools.Work, func(tx pgx.Tx) error {
		var ours bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(hashtext('postrider.mail'))`).Scan(&ours); err != nil || !ours {
			return err
		}
		var now, seen time.Time
		if err := tx.QueryRow(ctx, `SELECT clock_timestamp(), (SELECT seen_until FROM postrider.mail_watch)`).Scan(&now, db.OrZero(&seen)); err != nil {
			return err
		}
		started, until := now.Add(-time.Since(s.started)), seen.Add(stride)
		if until.Before(started) {
			// No node has had mail settings for a while. What happened meanwhile is not sent now.
			if err := errors.Join(noteTrouble(ctx, tx, seen, until), skipTo(ctx, tx, started)); err != nil {
				return err
			}
			seen, until = started, started.Add(stride)
		}
		if until.After(now) {
			until = now
		}
		if err := noteTrouble(ctx, tx, seen, until); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `INSERT INTO postrider.mail_watch VALUES ($1, $2) ON CONFLICT (tenant) DO UPDATE SET seen_until = $2`,
			access.SystemTenant, until)
		return err
	})
}

func skipTo(ctx context.Context, tx pgx.Tx, start time.Time) error {
	_, err := tx.Exec(ctx, `UPDATE postrider.mail_recipients SET since = $1 WHERE since < $1`, start)
	return err
}

func noteTrouble(ctx context.Context, tx pgx.Tx, from, until time.Time) error {
	span := args{"from": from.Add(-overlap), "until": until}
	// An endpoint that was made disabled has not changed.
	if _, err := tx.Exec(ctx, `
		INSERT INTO postrider.mail_topics (recipient_id, endpoint_id, tenant)
		SELECT recipient.id, endpoints.id, tenant
		FROM postrider.mail_recipients AS recipient JOIN postrider.endpoints USING (tenant) JOIN postrider.lanes ON endpoint_id = endpoints.id
		WHERE removed_at IS NULL AND (`+isFailing+` OR `+certificateExpiresSoon+`
			OR endpoints.state = 'disabled' AND disabled_at BETWEEN greatest(@from, since) AND @until
			AND (disabled_reason <> 'manual' OR updated_at > created_at))
		ON CONFLICT DO NOTHING`, span); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO postrider.mail_topics AS topic (recipient_id, endpoint_id, tenant, dead_told, dead_seen)
		SELECT recipient.id, endpoint_id, recipient.tenant, min(status_since) - interval '1 microsecond', max(status_since)
		FROM postrider.deliveries JOIN postrider.mail_recipients AS recipient USING (tenant)
		WHERE `+isDeadLetter+` AND status_since BETWEEN @from AND @until AND status_since >= since AND removed_at IS NULL
		GROUP BY recipient.id, endpoint_id
		ON CONFLICT (recipient_id, endpoint_id) DO UPDATE SET dead_seen = excluded.dead_seen, dead_told = coalesce(topic.dead_told, excluded.dead_told)
		WHERE topic.dead_seen IS NULL OR topic.dead_seen < excluded.dead_seen`, span)
	return err
}
