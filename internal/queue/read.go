package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// ReadRequest asks for the front of one lane.
type ReadRequest struct {
	Tenant   string
	Endpoint ids.Endpoint
	Order
	Limit int
	// Busy are the deliveries that the lane has already. They are left out, but for an ordered lane's head.
	Busy []ids.Delivery
}

// View is a lane's row and the front of its queue, in the order of sending.
// The front includes deliveries that are not yet due.
type View struct {
	Job, Version, Revision int64
	Seen
	Front []Waiting
	// NextScheduled and NextExpiry are the first of those times among its deliveries, or zero.
	NextScheduled, NextExpiry time.Time
	// MustRecheck says that what the lane has set aside may be free to go.
	MustRecheck bool
}

const notBusy = `id NOT IN (SELECT unnest(@busy::uuid[]))`

// frontSQL is the first deliveries in the line of a row called "lane". It reads
// bulk resends apart, or a wall of retries that are not yet due would hide them.
// It takes the SQL of how many are wanted, and of how many if the lane is ordered.
func frontSQL(wanted, inOrder string) string {
	const inLane = `SELECT ` + storedColumns + ` FROM postrider.deliveries WHERE endpoint_id = lane.endpoint AND ` + InLine
	return withPriorities(`
		(` + inLane + ` AND priority <= CASE WHEN ordered THEN {test} ELSE {live} END AND ` + notBusy + `
		 ORDER BY priority, next_attempt_at, seq LIMIT ` + wanted + `)
		UNION ALL
		(` + inLane + ` AND NOT ordered AND priority = {bulk} AND ` + notBusy + ` ORDER BY next_attempt_at, seq LIMIT ` + wanted + `)
		UNION ALL
		(` + inLane + ` AND ordered AND NOT test ORDER BY seq LIMIT ` + inOrder + `)`)
}

// The last row of each front is there so that an empty lane has one too.
var readSQL = `
	SELECT place, stored.*, ` + seenColumns + `, ` + waitingColumns + `
	FROM unnest(@endpoint::uuid[], @ordered::boolean[], @by_key::boolean[], @holds::boolean[], @wanted::integer[])
		WITH ORDINALITY AS lane (endpoint, ordered, by_key, holds, wanted, place),
	LATERAL (
		SELECT coalesce(job_id, 0), version, revision, ` + mustRecheck + `,
			(SELECT next_attempt_at FROM postrider.deliveries WHERE endpoint_id = lane.endpoint AND ` + scheduled + ` ORDER BY next_attempt_at LIMIT 1),
			(SELECT expires_at FROM postrider.deliveries WHERE endpoint_id = lane.endpoint AND ` + expiring + ` ORDER BY expires_at LIMIT 1)
		FROM postrider.lanes WHERE endpoint_id = lane.endpoint LIMIT 1) AS stored (job, version, revision, must_recheck, next_scheduled, next_expiry),
	LATERAL (` + frontSQL("wanted", "1") + `
		UNION ALL
		SELECT NULL, NULL, NULL, '', NULL, 0, now(), NULL, NULL, 0, false, 0, 0, 0, NULL, NULL, NULL, NULL
	) AS deliveries`

// Read looks at many lanes at once. It is one statement, so each view is of one
// moment: it has all that its version announced and nothing later, and no
// event that was published after an edit which its revision does not show.
func (s *Store) Read(ctx context.Context, requests []ReadRequest) ([]View, error) {
	return read(ctx, s.pools.Path, requests)
}

func read(ctx context.Context, from db.Querier, requests []ReadRequest) ([]View, error) {
	busy := []ids.Delivery{}
	for _, request := range requests {
		busy = append(busy, request.Busy...)
	}
	rows, _ := from.Query(ctx, readSQL, args{
		"endpoint": column(requests, func(r ReadRequest) ids.Endpoint { return r.Endpoint }),
		"ordered":  column(requests, func(r ReadRequest) bool { return r.Ordered }),
		"by_key":   column(requests, func(r ReadRequest) bool { return r.ByKey }),
		"holds":    column(requests, func(r ReadRequest) bool { return r.HoldOnDead }),
		"wanted":   column(requests, func(r ReadRequest) int { return r.Limit }),
		"busy":     busy,
	})
	views := make([]View, len(requests))
	var place int
	var lane View
	var d Waiting
	ofLane := []any{&place, &lane.Job, &lane.Version, &lane.Revision, &lane.MustRecheck,
		db.OrZero(&lane.NextScheduled), db.OrZero(&lane.NextExpiry), &lane.At, &lane.PauseRevision}
	if err := db.Each(rows, append(ofLane, d.fields()...), func() {
		if lane.Front = views[place-1].Front; !d.ID.IsZero() {
			lane.Front = append(lane.Front, d)
		}
		views[place-1] = lane
	}); err != nil {
		return nil, fmt.Errorf("read due deliveries: %w", err)
	}
	return views, nil
}

// ErrErased says that a payload went between the read and the load. Its deliveries are no longer pending.
var ErrErased = errors.New("a payload was erased")

// LoadRequest asks for the events of some of one lane's deliveries.
type LoadRequest struct {
	Tenant     string
	Deliveries []Waiting
	// WithoutTags spares the reading of what only a transform needs.
	WithoutTags bool
}

// Load reads events for many lanes, with the fields that a webhook carries.
func (s *Store) Load(ctx context.Context, requests []LoadRequest) ([][]Loaded, error) {
	var wanted, tagged []ids.Event
	for _, request := range requests {
		for _, d := range request.Deliveries {
			wanted = append(wanted, d.EventID)
			if !request.WithoutTags {
				tagged = append(tagged, d.EventID)
			}
		}
	}
	found := make(map[ids.Event]*Event, len(wanted))
	var id ids.Event
	var e Event
	rows, _ := s.pools.Path.Query(ctx, `
		SELECT id, type, `+CorrelationID+`, coalesce(traceparent, ''), payload, CASE WHEN id = ANY (@tagged) THEN tags END
		FROM postrider.events WHERE id = ANY (@ids)`, args{"ids": wanted, "tagged": tagged})
	if err := db.Each(rows, []any{&id, &e.Type, &e.CorrelationID, &e.Traceparent, (*[]byte)(&e.Payload), &e.Tags}, func() { found[id] = new(e) }); err != nil {
		return nil, fmt.Errorf("load events: %w", err)
	}
	if slices.ContainsFunc(wanted, func(id ids.Event) bool { return found[id] == nil || found[id].Payload == nil }) {
		return nil, ErrErased
	}
	return db.Column(requests, func(r LoadRequest) []Loaded {
		return db.Column(r.Deliveries, func(d Waiting) Loaded { return Loaded{Waiting: d, Event: found[d.EventID]} })
	}), nil
}
