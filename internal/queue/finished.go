package queue

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/values/ids"
)

// A finished delivery stays in the indexes of its line until a vacuum, unless a read has come across it.
// A lane that lives on offers never reads, and on a large table the next vacuum is hours away. So its line
// is read now and then, only so that Postgres notes what has finished and reuses the room.

// passEvery is how many outcomes, on average, a line gets between two such reads.
const passEvery = 24

// passFinishedSQL keeps to the young end of each index, as a drained backlog leaves a long way to walk.
var passFinishedSQL = withPriorities(`
	SELECT FROM unnest(@endpoints::uuid[]) AS lane (endpoint), LATERAL (
		(SELECT FROM postrider.deliveries WHERE endpoint_id = lane.endpoint AND ` + InLine + `
			AND priority = {live} AND next_attempt_at > now() - interval '10 seconds' ORDER BY next_attempt_at, seq OFFSET 16 LIMIT 1)
		UNION ALL
		(SELECT FROM postrider.deliveries WHERE endpoint_id = lane.endpoint AND ` + InLine + `
			AND seq > (SELECT last_value FROM postrider.delivery_order) - 50000 ORDER BY seq OFFSET 16 LIMIT 1)) AS passed`)

// passFinished adds that read for some of the outcomes' lanes. The end of an id is random, so it serves as the dice.
func passFinished(statements *pgx.Batch, outcomes []*Outcome) {
	var endpoints []ids.Endpoint
	for _, o := range outcomes {
		if o.Delivery[len(o.Delivery)-1]%passEvery == 0 && !slices.Contains(endpoints, o.Endpoint) {
			endpoints = append(endpoints, o.Endpoint)
		}
	}
	if endpoints != nil {
		statements.Queue(passFinishedSQL, args{"endpoints": endpoints})
	}
}
