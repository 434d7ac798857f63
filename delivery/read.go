package delivery

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// waiting is a pending delivery, without its event.
type waiting struct {
	ID             ids.Delivery
	Event          ids.Event
	Priority       queue.Priority
	DueAt          time.Time
	Size           int64
	Test           bool
	Generation     int
	Attempts       int
	BudgetAttempts int
	BudgetStarted  *time.Time
	RequestedBy    *string
}

const waitingColumns = `id, event_id, priority, next_attempt_at, payload_size, test, generation,
	attempt_count, budget_attempts, budget_started_at, requested_by`

func (w *waiting) fields() []any {
	return []any{&w.ID, &w.Event, &w.Priority, &w.DueAt, &w.Size, &w.Test, &w.Generation,
		&w.Attempts, &w.BudgetAttempts, &w.BudgetStarted, &w.RequestedBy}
}

type readRequest struct {
	tenant   string
	endpoint ids.Endpoint
	ordered  bool
	limit    int
	busy     []ids.Delivery
}

func (r readRequest) weight() int { return r.limit }

// view is a lane's row and the front of its queue, in the order of sending.
// The front includes deliveries that are not yet due.
type view struct {
	job, version, revision int64
	front                  []waiting
}

// read looks at many lanes at once. It is one statement, so each view is of one
// moment: it has all that its version announced and nothing later, and no
// event that was published after an edit which its revision does not show.
func (e *Engine) read(ctx context.Context, requests []readRequest) ([]view, error) {
	busy := []ids.Delivery{}
	for _, request := range requests {
		if !request.ordered { // an ordered lane must see its head, busy or not
			busy = append(busy, request.busy...)
		}
	}
	const pending = `SELECT ` + waitingColumns + ` FROM postrider.deliveries WHERE endpoint_id = lane.endpoint AND status = 'pending'`
	rows, _ := e.config.Pools.Path.Query(ctx, `
		SELECT place, coalesce(job_id, 0), version, revision, front.*
		FROM unnest($1::uuid[], $2::boolean[], $3::integer[]) WITH ORDINALITY AS lane (endpoint, ordered, wanted, place),
		LATERAL (SELECT job_id, version, revision FROM postrider.lanes WHERE endpoint_id = lane.endpoint LIMIT 1) AS stored,
		LATERAL (
			(`+pending+` AND priority <= CASE WHEN ordered THEN 0 ELSE 2 END AND id NOT IN (SELECT unnest($4::uuid[]))
			 ORDER BY priority, next_attempt_at, seq LIMIT wanted)
			UNION ALL
			(`+pending+` AND NOT ordered AND priority = 3 AND id NOT IN (SELECT unnest($4::uuid[]))
			 ORDER BY next_attempt_at, seq LIMIT wanted)
			UNION ALL
			(`+pending+` AND ordered AND NOT test ORDER BY seq LIMIT 1)
			UNION ALL
			SELECT NULL, NULL, 0, now(), 0, false, 0, 0, 0, NULL, NULL -- so that an empty lane has a row too
		) AS front`,
		db.Column(requests, func(r readRequest) ids.Endpoint { return r.endpoint }),
		db.Column(requests, func(r readRequest) bool { return r.ordered }),
		db.Column(requests, func(r readRequest) int { return r.limit }),
		busy)

	views := make([]view, len(requests))
	var place int
	var lane view
	var d waiting
	if err := db.Each(rows, append([]any{&place, &lane.job, &lane.version, &lane.revision}, d.fields()...), func() {
		if lane.front = views[place-1].front; !d.ID.IsZero() {
			lane.front = append(lane.front, d)
		}
		views[place-1] = lane
	}); err != nil {
		return nil, fmt.Errorf("read due deliveries: %w", err)
	}
	return views, nil
}

// event is what a webhook needs of its event.
type event struct {
	Type          string
	CorrelationID string
	Traceparent   string
	Payload       []byte
}

// errErased says that a payload went between the read and the load. Its deliveries are no longer pending.
var errErased = errors.New("a payload was erased")

type loadRequest struct {
	tenant string
	events []ids.Event
	bytes  int // as reserved
}

func (r loadRequest) weight() int { return r.bytes }

// load reads events for many lanes. Lanes that share an event share its bytes.
func (e *Engine) load(ctx context.Context, requests []loadRequest) ([][]event, error) {
	var wanted []ids.Event
	for _, request := range requests {
		wanted = append(wanted, request.events...)
	}
	found := make(map[ids.Event]event, len(wanted))
	var id ids.Event
	var row event
	rows, _ := e.config.Pools.Path.Query(ctx, `SELECT id, type, correlation_id, coalesce(traceparent, ''), payload FROM postrider.events WHERE id = ANY ($1)`, wanted)
	if err := db.Each(rows, []any{&id, &row.Type, &row.CorrelationID, &row.Traceparent, &row.Payload}, func() { found[id] = row }); err != nil {
		return nil, fmt.Errorf("load events: %w", err)
	}
	for _, id := range wanted {
		if found[id].Payload == nil {
			return nil, errErased
		}
	}
	return db.Column(requests, func(r loadRequest) []event {
		return db.Column(r.events, func(id ids.Event) event { return found[id] })
	}), nil
}
