package history

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// Group is one endpoint's dead letters, or skipped deliveries, of one cause.
type Group struct {
	Endpoint       ids.Endpoint
	URL            string
	Tenant         string
	EndpointState  string
	Status         Status
	Cause          cause.Cause
	Count          int64
	Oldest, Newest time.Time
	Erased         int64 // how many of them have no payload left to resend
	// Run is one under way that has some of them on its list, or zero.
	Run     ids.Run
	RunKind string
}

// Resendable is how many of the group still have their payload.
func (g Group) Resendable() int64 { return g.Count - g.Erased }

// Inbox is what was not delivered and has not been dealt with.
type Inbox struct {
	Groups        []Group // the largest first, up to the limit
	AllGroups     int
	Dead, Skipped int64
}

// Inbox groups the dead and skipped deliveries that the filter's tenant and endpoint match.
func (r *Reader) Inbox(ctx context.Context, reach access.Reach, tenant string, endpoint ids.Endpoint, limit int) (inbox Inbox, err error) {
	var where db.Where
	where.And("status IN ('dead', 'skipped')")
	where.AndIf(!endpoint.IsZero(), "endpoint_id = ?", endpoint)
	// By endpoint and not by the tenant column, so that the index alone answers.
	var ofTenant db.Where
	if err := reach.Narrow(&ofTenant, "tenant", tenant); err != nil {
		return inbox, err
	}
	if args := ofTenant.Args(); len(args) > 0 {
		where.And("endpoint_id = ANY (ARRAY(SELECT id FROM postrider.endpoints WHERE tenant = ?))", args...)
	}
	rows, _ := r.from.Query(ctx, fmt.Sprintf(`
		SELECT endpoint_id, url, tenant, state, status, coalesce(cause, ''), count, oldest, newest,
			(SELECT count(*) FROM postrider.deliveries WHERE erased AND status IN ('dead', 'skipped')
				AND endpoint_id = largest.endpoint_id AND status = largest.status AND cause IS NOT DISTINCT FROM largest.cause) AS erased,
			run_id, coalesce(kind, ''), groups, dead, skipped
		FROM (
			SELECT *, count(*) OVER () AS groups,
				coalesce(sum(count) FILTER (WHERE status = 'dead') OVER (), 0) AS dead,
				coalesce(sum(count) FILTER (WHERE status = 'skipped') OVER (), 0) AS skipped
			FROM (SELECT endpoint_id, status, cause, count(*), min(created_at) AS oldest, max(created_at) AS newest
				FROM postrider.deliveries WHERE %s GROUP BY endpoint_id, status, cause) AS counted
			ORDER BY count DESC, newest DESC LIMIT %d) AS largest
		JOIN postrider.endpoints ON id = endpoint_id
		LEFT JOIN LATERAL (
			SELECT run_id, kind FROM postrider.run_groups AS listed JOIN postrider.runs ON runs.id = run_id
			WHERE listed.endpoint_id = largest.endpoint_id AND status = largest.status AND cause IS NOT DISTINCT FROM largest.cause
			ORDER BY run_id LIMIT 1) AS under_way ON true
		ORDER BY count DESC, newest DESC`, where.SQL(), limit), where.Args()...)
	var g Group
	err = db.Each(rows, []any{&g.Endpoint, &g.URL, &g.Tenant, &g.EndpointState, &g.Status, &g.Cause, &g.Count, &g.Oldest, &g.Newest,
		&g.Erased, &g.Run, &g.RunKind, &inbox.AllGroups, &inbox.Dead, &inbox.Skipped}, func() { inbox.Groups = append(inbox.Groups, g) })
	if err != nil {
		return inbox, fmt.Errorf("group dead letters: %w", err)
	}
	return inbox, nil
}
