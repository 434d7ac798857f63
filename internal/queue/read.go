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

// Waiting is a pending delivery, without its event.
type Waiting struct {
	ID       ids.Delivery
	EventID  ids.Event
	Priority Priority
	DueAt    time.Time
	Size     int64 // of the payload
	Test     bool
	// Generation counts the resends. An outcome of an earlier one only adds history.
	Generation int
	Attempts   int
	// These two say how much of the retry budget has been spent since the last resend.
	BudgetAttempts int
	BudgetStarted  *time.Time
	RequestedBy    *string
}

// Loaded is a pending delivery with its event. Lanes share the event, so it must not be changed.
type Loaded struct {
	Waiting
	Event *Event
}

const waitingColumns = `id, event_id, priority, next_attempt_at, payload_size, test, generation,
	attempt_count, budget_attempts, budget_started_at, requested_by`

func (w *Waiting) fields() []any {
	return []any{&w.ID, &w.EventID, &w.Priority, &w.DueAt, &w.Size, &w.Test, &w.Generation,
		&w.Attempts, &w.BudgetAttempts, &w.BudgetStarted, &w.RequestedBy}
}

// ReadRequest asks for the front of one lane.
type ReadRequest struct {
	Tenant   string
	Endpoint ids.Endpoint
	Ordered  bool
	Limit    int
	// Busy are the deliveries that the lane has already. They are left out, but for an ordered lane's head.
	Busy []ids.Delivery
}

// View is a lane's row and the front of its queue, in the order of sending.
// The front includes deliveries that are not yet due.
type View struct {
	Job, Version, Revision int64
	Front                  []Waiting
}

const pendingInLane = `SELECT ` + waitingColumns + ` FROM postrider.deliveries WHERE endpoint_id = lane.endpoint AND status = 'pending'`

// readSQL reads bulk resends apart, or a wall of retries that are not yet due
// would hide them. Its last row is there so that an empty lane has one too.
var readSQL = withPriorities(`
	SELECT place, coalesce(job_id, 0), version, revision, front.*
	FROM unnest(@endpoint::uuid[], @ordered::boolean[], @wanted::integer[]) WITH ORDINALITY AS lane (endpoint, ordered, wanted, place),
	LATERAL (SELECT job_id, version, revision FROM postrider.lanes WHERE endpoint_id = lane.endpoint LIMIT 1) AS stored,
	LATERAL (
		(` + pendingInLane + ` AND priority <= CASE WHEN ordered THEN {test} ELSE {live} END AND id NOT IN (SELECT unnest(@busy::uuid[]))
		 ORDER BY priority, next_attempt_at, seq LIMIT wanted)
		UNION ALL
		(` + pendingInLane + ` AND NOT ordered AND priority = {bulk} AND id NOT IN (SELECT unnest(@busy::uuid[]))
		 ORDER BY next_attempt_at, seq LIMIT wanted)
		UNION ALL
		(` + pendingInLane + ` AND ordered AND NOT test ORDER BY seq LIMIT 1)
		UNION ALL
		SELECT NULL, NULL, 0, now(), 0, false, 0, 0, 0, NULL, NULL
	) AS front`)

// Read looks at many lanes at once. It is one statement, so each view is of one
// moment: it has all that its version announced and nothing later, and no
// event that was published after an edit which its revision does not show.
func (s *Store) Read(ctx context.Context, requests []ReadRequest) ([]View, error) {
	busy := []ids.Delivery{}
	for _, request := range requests {
		if !request.Ordered {
			busy = append(busy, request.Busy...)
		}
	}
	rows, _ := s.pools.Path.Query(ctx, readSQL, args{
		"endpoint": column(requests, func(r ReadRequest) ids.Endpoint { return r.Endpoint }),
		"ordered":  column(requests, func(r ReadRequest) bool { return r.Ordered }),
		"wanted":   column(requests, func(r ReadRequest) int { return r.Limit }),
		"busy":     busy,
	})
	views := make([]View, len(requests))
	var place int
	var lane View
	var d Waiting
	if err := db.Each(rows, append([]any{&place, &lane.Job, &lane.Version, &lane.Revision}, d.fields()...), func() {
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
}

// Load reads events for many lanes, with the fields that a webhook carries.
func (s *Store) Load(ctx context.Context, requests []LoadRequest) ([][]Loaded, error) {
	var wanted []ids.Event
	for _, request := range requests {
		for _, d := range request.Deliveries {
			wanted = append(wanted, d.EventID)
		}
	}
	found := make(map[ids.Event]*Event, len(wanted))
	var id ids.Event
	var e Event
	rows, _ := s.pools.Path.Query(ctx, `
		SELECT id, type, correlation_id, coalesce(traceparent, ''), payload FROM postrider.events WHERE id = ANY (@ids)`, args{"ids": wanted})
	if err := db.Each(rows, []any{&id, &e.Type, &e.CorrelationID, &e.Traceparent, (*[]byte)(&e.Payload)}, func() { found[id] = new(e) }); err != nil {
		return nil, fmt.Errorf("load events: %w", err)
	}
	if slices.ContainsFunc(wanted, func(id ids.Event) bool { return found[id] == nil || found[id].Payload == nil }) {
		return nil, ErrErased
	}
	return db.Column(requests, func(r LoadRequest) []Loaded {
		return db.Column(r.Deliveries, func(d Waiting) Loaded { return Loaded{Waiting: d, Event: found[d.EventID]} })
	}), nil
}
