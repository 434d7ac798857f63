package history

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// Hold is a dead letter, or a skipped delivery, and how many pending ones wait behind it.
type Hold struct {
	Letter ids.Delivery
	Key    *string // nil if it holds the whole endpoint
	Held   int64
	// Expired is set if it cannot be resent, so that only a discard ends the hold.
	Expired bool
}

// Holds is what an endpoint's dead letters hold back.
type Holds struct {
	// Largest has the first letter of each key, or of the endpoint, up to a limit.
	Largest []Hold
	// Count is how many such letters there are, and Held how many deliveries wait behind them all.
	Count, Held int64
}

// Holds says what the dead letters of an endpoint that the caller has read hold back.
func (r *Reader) Holds(ctx context.Context, reach access.Reach, endpoint endpoints.Endpoint, limit int) (Holds, error) {
	return r.holds(ctx, reach, endpoint, limit, "true")
}

// HoldOf says what one delivery of that endpoint holds back. It is zero if that is nothing.
func (r *Reader) HoldOf(ctx context.Context, reach access.Reach, endpoint endpoints.Endpoint, d Delivery) (Hold, error) {
	if d.Status != Dead && d.Status != Skipped {
		return Hold{}, nil
	}
	holds, err := r.holds(ctx, reach, endpoint, 1, "id = $4", d.ID)
	if len(holds.Largest) == 0 {
		return Hold{}, err
	}
	return holds.Largest[0], err
}

func (r *Reader) holds(ctx context.Context, reach access.Reach, endpoint endpoints.Endpoint, limit int, letters string, args ...any) (all Holds, err error) {
	if endpoint.Health.HeldBehind == nil {
		return all, nil
	}
	scan := func(row pgx.CollectableRow) (h Hold, err error) {
		err = row.Scan(&h.Letter, &h.Key, &h.Held, &h.Expired, &all.Count, &all.Held)
		return h, err
	}
	const behind = `SELECT count(*) FROM postrider.deliveries WHERE endpoint_id = $1 AND status = 'pending' AND seq > letter.seq AND NOT test`
	all.Largest, err = db.Collect(ctx, r.from, scan, `
		SELECT id, key, held, expired, count(*) OVER (), sum(held) OVER ()::bigint FROM (
			SELECT id, key, expired, CASE WHEN key IS NULL THEN (`+behind+`) ELSE (`+behind+` AND ordering_key = letter.key) END AS held
			FROM (
				SELECT DISTINCT ON (key) id, seq, `+queue.Expired+` AS expired, CASE WHEN $2 THEN ordering_key END AS key FROM postrider.deliveries
				WHERE endpoint_id = $1 AND `+queue.MayHold+` AND (NOT $2 OR ordering_key IS NOT NULL)
					AND `+letters+` AND `+seenDeliveries(reach)+`
				ORDER BY key, seq) AS letter
			OFFSET 0) AS counted
		WHERE held > 0 ORDER BY held DESC, id LIMIT $3`, append([]any{endpoint.ID, endpoint.OrderByKey, limit}, args...)...)
	if err != nil {
		return all, fmt.Errorf("count what dead letters hold back: %w", err)
	}
	return all, nil
}
