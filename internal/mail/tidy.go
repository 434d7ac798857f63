package mail

import (
	"context"
	"time"

	"example.com/postrider/internal/values/duration"
)

// remembered is how long a removed contact's link works, and an invitation counts towards limits.
const remembered = 30 * duration.Day

func (s *Service) tidy(ctx context.Context) error {
	// A report that could not be sent was not told, so whatever of it still holds is
	// written again. The margin lets a last try end first, which keeps the order.
	if _, err := s.pools.Work.Exec(ctx, `
		WITH lost AS (
			DELETE FROM postrider.mail_messages WHERE created_at < now() - $1::interval RETURNING recipient_id, content, waiting)
		UPDATE postrider.mail_topics AS topic SET told = was, dead_told = coalesce(dead_after, dead_told), dead_next_at = now(),
			certificate_told = nullif(certificate_told, certificate_ends)
		FROM lost, jsonb_to_recordset(content->'news') AS news (endpoint_id uuid, was text, dead_after timestamptz, certificate_ends timestamptz)
		WHERE waiting AND topic.recipient_id = lost.recipient_id AND topic.endpoint_id = news.endpoint_id`, patience+10*time.Minute); err != nil {
		return err
	}
	if _, err := s.pools.Work.Exec(ctx, `DELETE FROM postrider.mail_recipients WHERE removed_at < now() - $1::interval`, remembered); err != nil {
		return err
	}
	if _, err := s.pools.Work.Exec(ctx, `DELETE FROM postrider.mail_invitations WHERE keep_until < now()`); err != nil {
		return err
	}
	_, err := s.pools.Work.Exec(ctx, `
		DELETE FROM postrider.mail_topics
		WHERE told = 'working' AND greatest(spent_until, dead_seen) < now() - interval '7 days'
				AND NOT EXISTS (SELECT FROM postrider.endpoints WHERE id = endpoint_id AND certificate_expires_at = certificate_told)
			OR NOT EXISTS (SELECT FROM postrider.endpoints WHERE id = endpoint_id AND state <> 'deleted')`)
	return err
}
