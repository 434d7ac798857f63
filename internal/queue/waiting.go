package queue

import (
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Waiting is a pending delivery, without its event.
type Waiting struct {
	ID          ids.Delivery
	EventID     ids.Event
	Type        string
	OrderingKey string
	Priority    Priority
	DueAt       time.Time
	Times
	Size int64 // of the payload
	Test bool
	// Generation counts the resends. An outcome of an earlier one only adds history.
	Generation int
	Attempts   int
	// These two say how much of the retry budget has been spent since the last resend. Pauses move its start on.
	BudgetAttempts int
	BudgetStarted  *time.Time
	RequestedBy    *string

	Recalled  bool
	Withdrawn bool // a bulk discard has it on its list
	Behind    bool // an earlier delivery of its key, or a dead letter that holds it, must be dealt with first
}

// Loaded is a pending delivery with its event. Lanes share the event, so it must not be changed.
type Loaded struct {
	Waiting
	Event *Event
}

// Order is how an endpoint wants its deliveries ordered.
type Order struct {
	Ordered    bool // all of them, one at a time
	ByKey      bool
	HoldOnDead bool
}

// laneWithOrder is the row called "lane" that the conditions below need, for a statement about one endpoint.
const laneWithOrder = `(SELECT @endpoint::uuid AS endpoint, @ordered::boolean AS ordered, @by_key::boolean AS by_key, @holds::boolean AS holds) AS lane`

func (o Order) args(endpoint ids.Endpoint) args {
	return args{"endpoint": endpoint, "ordered": o.Ordered, "by_key": o.ByKey, "holds": o.HoldOnDead}
}

// These are about a row called "deliveries". They say LIMIT 1 and not EXISTS,
// which the planner may answer by reading the whole of the other table.
const (
	// InLine picks the pending deliveries that are not set aside. Only these are in the indexes that lanes read.
	InLine = `status = 'pending' AND waits_for IS NULL`
	// MayHold picks the dead letters that hold what follows them under hold_on_dead. An erased one was taken back on purpose.
	MayHold = `status IN ('dead', 'skipped') AND NOT erased`

	recallOf = `(SELECT run_id FROM postrider.recalled_events
		WHERE recalled_events.event_id = deliveries.event_id AND (recalled_at <= deliveries.reinstated_at) IS NOT TRUE LIMIT 1)`
	// Recalled is true if the delivery's event was recalled, and no admin has resent the delivery since.
	Recalled = `(` + recallOf + ` IS NOT NULL)`

	// A test goes even while its lane is shut, when nothing is set aside, so none may stand in another's way.
	withdrawn = `((SELECT true FROM postrider.withdrawals
		WHERE NOT deliveries.test AND delivery_id = deliveries.id AND withdrawals.generation = deliveries.generation LIMIT 1) IS NOT NULL)`

	// The order is there to pin the index.
	earlierOfKey = `SELECT true FROM postrider.deliveries AS earlier
		WHERE endpoint_id = lane.endpoint AND ordering_key = deliveries.ordering_key AND seq < deliveries.seq
			AND status IN ('pending', 'dead', 'skipped') AND status >= CASE WHEN holds THEN 'dead' ELSE 'pending' END
			AND status <= CASE WHEN holds THEN 'skipped' ELSE 'pending' END AND NOT erased
		ORDER BY status, seq LIMIT 1`
	behind = `((CASE WHEN by_key AND deliveries.ordering_key IS NOT NULL THEN (` + earlierOfKey + `)
		WHEN ordered AND holds AND NOT deliveries.test THEN (SELECT true FROM postrider.deliveries AS earlier
			WHERE endpoint_id = lane.endpoint AND ` + MayHold + ` AND seq < deliveries.seq ORDER BY seq LIMIT 1)
		END) IS NOT NULL)`
)

// waitingColumns make a [Waiting] of the storedColumns of a row called "deliveries".
const (
	storedColumns = `id, event_id, tenant, type, ordering_key, priority, next_attempt_at, deliver_at, expires_at, payload_size, test, generation,
		attempt_count, budget_attempts, budget_started_at, requested_by, reinstated_at, seq`
	waitingColumns = `id, event_id, type, coalesce(ordering_key, ''), priority, next_attempt_at, deliver_at, expires_at, payload_size, test, generation,
		attempt_count, budget_attempts, budget_started_at + postrider.time_paused(tenant, type, budget_started_at), requested_by,
		` + Recalled + `, ` + withdrawn + `, ` + behind
)

func (w *Waiting) fields() []any {
	return []any{&w.ID, &w.EventID, &w.Type, &w.OrderingKey, &w.Priority, &w.DueAt, db.OrZero(&w.DeliverAt), db.OrZero(&w.ExpiresAt),
		&w.Size, &w.Test, &w.Generation, &w.Attempts, &w.BudgetAttempts, &w.BudgetStarted, &w.RequestedBy, &w.Recalled, &w.Withdrawn, &w.Behind}
}
