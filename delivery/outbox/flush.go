package outbox

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/problem"
)

// flushPatience is how long a flush waits for rows of which none moves.
const flushPatience = 30 * time.Second

// Sought is the rows that a flush is for. Empty fields match all, but for the tenant of Postrider's own alerts.
// The others match a part of the row's text, which publishing has yet to trim.
type Sought struct{ Tenant, Type, Tag, CorrelationID string }

// Flush returns once the sought rows that are committed now have become events or refusals. It
// moves them itself if no worker does. The events keep the time at which their rows were written.
func (m *Mover) Flush(ctx context.Context, sought Sought) error {
	var tenants []string
	var lasts []int64
	if err := m.pools.General.QueryRow(ctx, `
		WITH marked AS (
			UPDATE postrider.outbox_flush SET up_to = last FROM (SELECT max(id) AS last FROM postrider.outbox) AS newest WHERE up_to < last
		)
		SELECT array_agg(tenant), array_agg(last) FROM (
			SELECT tenant, max(id) AS last FROM postrider.outbox
			WHERE (tenant COLLATE "C" = $1 OR $1 = '' AND tenant <> $2) AND strpos(type, $3) > 0
				AND strpos(coalesce(array_to_string(tags, ' '), ''), $4) > 0 AND strpos(coalesce(correlation_id, ''), $5) > 0
			GROUP BY tenant) AS waiting`,
		sought.Tenant, access.SystemTenant, sought.Type, sought.Tag, sought.CorrelationID).Scan(&tenants, &lasts); err != nil {
		return fmt.Errorf("look for rows in the outbox: %w", err)
	}

	var before int64
	for movedAt := time.Now(); len(tenants) > 0; {
		var fronts int64 // changes whenever any tenant's oldest row goes
		if err := m.pools.General.QueryRow(ctx, `
			SELECT coalesce(sum((SELECT min(id) FROM postrider.outbox WHERE tenant COLLATE "C" = waiting.tenant AND id <= last)), 0)::bigint
			FROM unnest($1::text[], $2::bigint[]) AS waiting (tenant, last)`, tenants, lasts).Scan(&fronts); err != nil || fronts == 0 {
			return err
		}
		if fronts != before {
			before, movedAt = fronts, time.Now()
		}
		if time.Since(movedAt) > flushPatience {
			return problem.New(http.StatusServiceUnavailable, "unavailable",
				"events that may match are stuck in the outbox, so nothing was done: the log has the cause; pause sending, and ask again").After(time.Second)
		}
		busy, err := m.Step(ctx)
		if err != nil {
			return err
		}
		if !busy { // Another node has claimed them.
			time.Sleep(Interval / 5)
		}
	}
	return nil
}
