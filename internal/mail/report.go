package mail

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

const (
	// An endpoint may cause this many mails at once, and earns one back in each refill.
	allowance = 4
	refill    = 8 * time.Hour
	// deadLetterGap is the least time between mails that are sent only for an endpoint's dead letters.
	deadLetterGap = 12 * time.Hour
)

// rests is how long a recipient is left alone after the first, second and later reports
// within a day. The news of that time is gathered into the next, whichever endpoints it is of.
var rests = []time.Duration{0, 0, 0, 5 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour}

// condition is how an endpoint stands, as far as mail tells.
type condition string

const (
	working  condition = "working"
	failing  condition = "failing"
	disabled condition = "disabled"
)

// news is what a report says of one endpoint.
type news struct {
	Endpoint       uuid.UUID   `json:"endpoint_id"`
	Place          string      `json:"place"` // its host and masked path
	Was            condition   `json:"was"`
	Is             condition   `json:"is"`
	FailingSince   *time.Time  `json:"failing_since"`
	DisabledReason string      `json:"disabled_reason"`
	Cause          cause.Cause `json:"cause"`
	Dead           int64       `json:"dead"`
	DeadAfter      *time.Time  `json:"dead_after"`
	// CertificateEnds is set if the report warns of that.
	CertificateEnds *time.Time `json:"certificate_ends,omitempty"`
}

// topic is an endpoint of which a recipient may have something to hear.
type topic struct {
	news
	DeadSeen *time.Time
	Due      bool // it may cause a mail, and need not wait to join one
}

// untold selects the topics with news. A failing endpoint has recovered only after
// a success: an edit also clears failing_since, but leaves the lane with no window until then.
var untold = fmt.Sprintf(`
	SELECT topic.*, url, failing_since, disabled_reason, pace #>> '{recent,cause}' AS cause, stands, certificate_ends,
		spent_until <= now() + interval '%d seconds' AND (stands <> told OR certificate_ends IS NOT NULL OR dead_next_at <= now()) AS due
	FROM postrider.mail_topics AS topic JOIN postrider.endpoints ON id = topic.endpoint_id JOIN postrider.lanes ON lanes.endpoint_id = id,
	LATERAL (SELECT CASE
		WHEN endpoints.state = 'disabled' OR endpoints.state = 'paused' AND told = 'disabled' THEN 'disabled'
		WHEN `+isFailing+` THEN 'failing'
		WHEN told = 'failing' AND NOT (failing_since IS NULL AND probe_at IS NULL AND pace ? 'window') THEN 'failing'
		ELSE 'working' END AS stands,
		CASE WHEN `+certificateExpiresSoon+` THEN nullif(certificate_expires_at, certificate_told) END AS certificate_ends) AS judged
	WHERE endpoints.state <> 'deleted' AND (stands <> told OR certificate_ends IS NOT NULL OR dead_seen > dead_told)`,
	(allowance-1)*refill/time.Second)

const isFree = `removed_at IS NULL AND next_at <= now()
	AND NOT EXISTS (SELECT FROM postrider.mail_messages WHERE recipient_id = mail_recipients.id AND waiting)`

// writeReports gives each recipient a transaction of its own, those first who have waited longest.
func (s *Service) writeReports(ctx context.Context) error {
	recipients, err := db.Collect(ctx, s.pools.Work, pgx.RowTo[uuid.UUID], `
		SELECT id FROM postrider.mail_recipients WHERE id IN (SELECT recipient_id FROM (`+untold+`) AS untold WHERE due) AND `+isFree+`
		ORDER BY next_at LIMIT 500`)
	for _, recipient := range recipients {
		failure := db.Tx(ctx, s.pools.Work, func(tx pgx.Tx) error { return s.writeReport(ctx, tx, recipient) })
		if err = errors.Join(err, failure); db.Unavailable(failure) || ctx.Err() != nil {
			break
		}
	}
	return err
}

func (s *Service) writeReport(ctx context.Context, tx pgx.Tx, recipient uuid.UUID) error {
	locked, err := tx.Exec(ctx, `SELECT FROM postrider.mail_recipients WHERE id = $1 FOR NO KEY UPDATE SKIP LOCKED`, recipient)
	if err != nil || locked.RowsAffected() == 0 {
		return err
	}
	// This is a statement of its own, so that it sees what the lock's last holder wrote.
	m := message{ID: uuid.New(), Recipient: &recipient}
	var earlier int
	err = tx.QueryRow(ctx, `
		SELECT tenant, address, stop_token::text,
			(SELECT count(*) FROM postrider.mail_messages WHERE recipient_id = $1 AND created_at > now() - interval '24 hours')
		FROM postrider.mail_recipients WHERE id = $1 AND `+isFree, recipient).Scan(&m.Tenant, &m.Address, &m.Content.Token, &earlier)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	if m.Content.News, err = takeNews(ctx, tx, recipient); err != nil || len(m.Content.News) == 0 {
		return err
	}
	if _, err := tx.Exec(ctx, `UPDATE postrider.mail_recipients SET next_at = now() + $2::interval WHERE id = $1`,
		recipient, rests[min(earlier, len(rests)-1)]); err != nil {
		return err
	}
	return s.queue(ctx, tx, m)
}

// takeNews returns all of a recipient's news if any of it is due, and counts it as told.
func takeNews(ctx context.Context, tx pgx.Tx, recipient uuid.UUID) (all []news, _ error) {
	topics, err := db.Collect(ctx, tx, pgx.RowToStructByPos[topic], `
		SELECT endpoint_id, url, told, stands, failing_since, coalesce(disabled_reason, ''),
			coalesce(CASE WHEN stands <> told AND stands <> 'working' THEN cause END, dead.commonest, ''), dead.count, dead_told,
			certificate_ends, dead_seen, due
		FROM (`+untold+`) AS untold, LATERAL (
			SELECT count(*), mode() WITHIN GROUP (ORDER BY cause) AS commonest FROM postrider.deliveries
			WHERE endpoint_id = untold.endpoint_id AND `+isDeadLetter+` AND status_since > dead_told AND status_since <= dead_seen) AS dead
		WHERE recipient_id = $1 ORDER BY endpoint_id`, recipient)
	if err != nil {
		return nil, err
	}
	due := false
	for _, t := range topics {
		due = due || t.Due && t.hasNews()
	}
	var updates pgx.Batch
	for _, t := range topics {
		if t.hasNews() && !due {
			continue
		}
		if t.hasNews() { // Else its dead letters have been resent or discarded since they were seen.
			t.Place = placeOf(t.Place, ids.Endpoint(t.Endpoint))
			all = append(all, t.news)
		}
		updates.Queue(`
			UPDATE postrider.mail_topics SET told = @told, dead_told = coalesce(@dead_seen, dead_told),
				certificate_told = coalesce(@certificate_ends, certificate_told),
				dead_next_at = CASE WHEN @has_dead THEN now() + @gap::interval ELSE dead_next_at END,
				spent_until = CASE WHEN @spends THEN greatest(spent_until, now()) + @refill::interval ELSE spent_until END
			WHERE recipient_id = @recipient AND endpoint_id = @endpoint`,
			args{
				"recipient": recipient, "endpoint": t.Endpoint, "told": t.Is, "dead_seen": t.DeadSeen, "certificate_ends": t.CertificateEnds,
				"has_dead": t.Dead > 0, "gap": deadLetterGap, "spends": t.Due && t.hasNews(), "refill": refill,
			})
	}
	return all, tx.SendBatch(ctx, &updates).Close()
}

func (n news) hasNews() bool { return n.Is != n.Was || n.Dead > 0 || n.CertificateEnds != nil }
