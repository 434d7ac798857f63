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
	for _, tenant := range tenants {
		room.tenants[tenant] = share(l.Tenant, 0)
	}
	var tenant *string // nil for the total
	var pending int64
	rows, _ := from.Query(ctx, `
		WITH counted AS (
			SELECT tenant, state, pending FROM postrider.current_backlogs JOIN postrider.endpoints ON id = endpoint_id
		)
		SELECT tenant, sum(pending)::bigint FROM counted WHERE tenant = ANY ($1) GROUP BY tenant
		UNION ALL
		SELECT NULL, coalesce(sum(pending), 0)::bigint FROM (
			SELECT least(sum(pending), $2::bigint) AS pending FROM counted WHERE state <> 'paused' GROUP BY tenant) AS tenants`, tenants, l.Tenant)
	if err := db.Each(rows, []any{&tenant, &pending}, func() {
		if tenant == nil {
			room.total = share(l.Total, pending)
		} else {
			room.tenants[*tenant] = share(l.Tenant, pending)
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
