package queue

import (
	"context"
	"fmt"
)

const (
	// ifScheduled is the waits_for of a delivery that becomes pending.
	ifScheduled = `CASE WHEN deliver_at > now() THEN 'time' END`
	scheduled   = `status = 'pending' AND waits_for = 'time'`
	// A busy delivery is left to finish, as its request may have started in time.
	expiring = `status = 'pending' AND expires_at IS NOT NULL AND ` + notBusy
	// Expired is true of a delivery, or an event, whose time is up.
	Expired = `coalesce(expires_at <= now(), false)`
)

// Admit brings a chunk of the scheduled deliveries that are due into line, or of all
// of them. They join its tail, so a schedule holds up no ordered endpoint. Elsewhere one
// with a key keeps its place, as order by key may yet be turned on. It reports whether there were any.
func (s *Store) Admit(ctx context.Context, t Tidying, all bool) (bool, error) {
	changed, err := s.changeBacklog(ctx, s.pools.Work, `
		UPDATE postrider.deliveries SET waits_for = NULL, pending_since = least(deliver_at, now()),
			seq = CASE WHEN NOT @ordered AND ordering_key IS NOT NULL THEN seq ELSE due.tail END
		FROM (SELECT id, nextval('postrider.delivery_order') AS tail FROM (
			SELECT id FROM postrider.deliveries
			WHERE endpoint_id = @endpoint AND `+scheduled+` AND next_attempt_at <= CASE WHEN @all THEN 'infinity' ELSE now() END
			ORDER BY next_attempt_at, seq LIMIT @chunk FOR NO KEY UPDATE SKIP LOCKED) AS first) AS due
		WHERE deliveries.id = ANY (ARRAY[due.id])`, args{"endpoint": t.Endpoint, "ordered": t.Read.Ordered, "all": all, "chunk": tidyChunk})
	if err != nil {
		return false, fmt.Errorf("admit scheduled deliveries: %w", err)
	}
	return changed > 0, nil
}

// Expire discards a chunk of the deliveries whose time is up, wherever they wait. It reports whether there were any.
func (s *Store) Expire(ctx context.Context, t Tidying) (bool, error) {
	changed, err := s.changeBacklog(ctx, s.pools.Work, `
		UPDATE postrider.deliveries SET status = 'discarded', reason = 'expired', status_since = now(), next_attempt_at = NULL, requested_by = NULL, note = NULL
		WHERE id = ANY (ARRAY(
			SELECT id FROM postrider.deliveries WHERE endpoint_id = @endpoint AND `+expiring+` AND expires_at <= now()
			ORDER BY expires_at LIMIT @chunk FOR NO KEY UPDATE SKIP LOCKED))`, args{"endpoint": t.Endpoint, "busy": t.Read.Busy, "chunk": tidyChunk})
	if err != nil {
		return false, fmt.Errorf("discard expired deliveries: %w", err)
	}
	return changed > 0, nil
}
