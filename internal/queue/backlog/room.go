package backlog

import (
	"context"
	"fmt"

	"example.com/postrider/internal/pg/db"
)

// Room is how many more deliveries one step of a bulk run may make pending.
type Room struct {
	total   int64
	tenants map[string]int64
}

// RoomForRuns leaves half of each limit to fresh events. A step gets a quarter
// of what remains, as steps on other connections may have read the same counts.
// The total counts each tenant only up to its own limit, as the [Gauge] does.
func (l Limits) RoomForRuns(ctx context.Context, from db.Querier, tenants []string) (*Room, error) {
	share := func(limit, pending int64) int64 { return ((limit+1)/2 - pending + 3) / 4 }
	room := &Room{tenants: map[string]int64{}}
	var tenant *string // nil for the total
	var pending, limit int64
	rows, _ := from.Query(ctx, `
		WITH counted AS (
			SELECT tenant, state, pending FROM postrider.current_backlogs JOIN postrider.endpoints ON id = endpoint_id
		)
		SELECT wanted.tenant, coalesce(sum(pending), 0)::bigint, `+LimitSQL("wanted.tenant", "$2")+`
		FROM (SELECT DISTINCT unnest($1::text[]) COLLATE "C" AS tenant) AS wanted LEFT JOIN counted USING (tenant) GROUP BY wanted.tenant
		UNION ALL
		SELECT NULL, coalesce(sum(pending), 0)::bigint, $3::bigint FROM (
			SELECT least(sum(pending), `+LimitSQL("tenant", "$2")+`) AS pending
			FROM counted WHERE state <> 'paused' GROUP BY tenant) AS tenants`, tenants, l.Tenant, l.Total)
	if err := db.Each(rows, []any{&tenant, &pending, &limit}, func() {
		if tenant == nil {
			room.total = share(limit, pending)
		} else {
			room.tenants[*tenant] = share(limit, pending)
		}
	}); err != nil {
		return nil, fmt.Errorf("read the backlogs: %w", err)
	}
	return room, nil
}

// Take reports whether there is room for one more of the tenant's deliveries, and uses it.
func (r *Room) Take(tenant string) bool {
	if r.total <= 0 || r.tenants[tenant] <= 0 {
		return false
	}
	r.total--
	r.tenants[tenant]--
	return true
}
