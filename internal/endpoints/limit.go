package endpoints

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
)

// checkRoom says why the tenant cannot have another endpoint, if it cannot. A
// deleted one keeps its place on a worker until its open requests end, so it
// counts too. It has as much room again, so that any endpoint can be replaced at once.
func (s *Store) checkRoom(ctx context.Context, from db.Querier, tenant string) error {
	var live, ending int
	if err := from.QueryRow(ctx, `
		SELECT (SELECT count(*) FROM postrider.endpoints WHERE tenant = $1 AND state <> 'deleted'),
			(SELECT count(*) FROM postrider.endpoints JOIN postrider.lanes ON endpoint_id = id
			 WHERE tenant = $1 AND endpoints.state = 'deleted' AND lanes.state = 'running')`, tenant).Scan(&live, &ending); err != nil {
		return fmt.Errorf("count the tenant's endpoints: %w", err)
	}
	switch limit := s.rules.MaxPerTenant; {
	case live >= limit:
		return problem.New(http.StatusUnprocessableEntity, "too_many_endpoints",
			"tenant %q has reached the limit of %d endpoints: delete one, or raise POSTRIDER_MAX_TENANT_ENDPOINTS", tenant, limit)
	case live+ending-limit >= limit:
		return problem.New(http.StatusTooManyRequests, "too_many_deleted_endpoints",
			"%d deleted endpoints are still finishing their requests, and with them the limit is %d endpoints: add this one again shortly",
			ending, 2*limit).After(5 * time.Second)
	}
	return nil
}
