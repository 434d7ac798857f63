package history

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Status is where a delivery stands.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Dead      Status = "dead"
	Discarded Status = "discarded"
	Skipped   Status = "skipped"
)

// WaitingFor is what keeps a pending delivery from going, beside its endpoint and its retry schedule.
type WaitingFor string

// If several apply, the first is given.
const (
	ForDiscard         WaitingFor = "discard" // a recall or a bulk discard has taken it back, and has yet to come to it
	ForDeliverAt       WaitingFor = "deliver_at"
	ForPause           WaitingFor = "pause"
	ForDeadLetter      WaitingFor = "dead_letter"
	ForEarlierDelivery WaitingFor = "earlier_delivery"
)

// Delivery is one event's way to one endpoint.
type Delivery struct {
	ID            ids.Delivery `json:"id"`
	Event         ids.Event    `json:"event_id"`
	Endpoint      ids.Endpoint `json:"endpoint_id"`
	EndpointURL   string       `json:"endpoint_url"`
	Tenant        string       `json:"tenant"`
	Type          string       `json:"type"`
	Status        Status       `json:"status"`
	Reason        *string      `json:"reason"`
	Cause         *cause.Cause `json:"cause"`
	Suspect       bool         `json:"suspect"`
	Test          bool         `json:"test"`
	Interrupted   bool         `json:"interrupted"`
	AttemptCount  int          `json:"attempt_count"`
	NextAttemptAt *time.Time   `json:"next_attempt_at"`
	AwaitsRun     bool         `json:"awaits_run"` // in place of that time, while it waits for its turn in a recovery
	RequestedBy   *string      `json:"requested_by"`
	Note          *string      `json:"note"`
	StatusSince   time.Time    `json:"status_since"`
	CreatedAt     time.Time    `json:"created_at"`

	// WaitingFor says what holds a pending delivery back, and HeldBehind which delivery, if that is one.
	WaitingFor *WaitingFor   `json:"waiting_for"`
	HeldBehind *ids.Delivery `json:"held_behind"`
	// Recalled is set if its event was recalled, even after it had arrived, unless an admin has resent it since.
	Recalled bool `json:"recalled"`
	// These are its event's.
	OrderingKey    *string    `json:"ordering_key"`
	DeliverAt      *time.Time `json:"deliver_at"`
	ExpiresAt      *time.Time `json:"expires_at"`
	IdempotencyKey string     `json:"idempotency_key"`
	Tags           []string   `json:"tags"`
	// LastAttemptURL is where it last went, and nil if it has gone nowhere. EndpointURL is where it would go now.
	LastAttemptURL *string `json:"last_attempt_url"`
	LastURLVersion int     `json:"-"`

	// Generation counts its resends, and BudgetAttempts the attempts that have counted since the last.
	Generation     int `json:"-"`
	BudgetAttempts int `json:"-"`
	// IdleSince is, once a recall has discarded it, a time after which no request for it can have started.
	IdleSince *time.Time `json:"-"`
}

// WentElsewhere reports whether the last attempt went to a URL that the endpoint no longer has.
func (d Delivery) WentElsewhere() bool {
	return d.LastAttemptURL != nil && *d.LastAttemptURL != d.EndpointURL
}

var selectDeliveries = `
	SELECT id, event_id, endpoint_id, coalesce((SELECT url FROM postrider.endpoints WHERE id = endpoint_id), ''), tenant, type,
		status, reason, cause, suspect, test, interrupted, attempt_count,
		nullif(next_attempt_at, ` + queue.Parked + `), coalesce(next_attempt_at = ` + queue.Parked + `, false),
		requested_by, note, status_since, created_at,
		` + queue.WaitingForSQL + `, ` + queue.HeldBehindSQL + `, ` + queue.Recalled + `, ordering_key, deliver_at, expires_at,
		coalesce((SELECT idempotency_key FROM postrider.events WHERE id = event_id), ''),
		coalesce((SELECT tags FROM postrider.events WHERE id = event_id), '{}'),
		(SELECT ` + queue.AttemptURL + ` FROM postrider.attempts WHERE delivery_id = id AND number = attempt_count),
		coalesce((SELECT url_version FROM postrider.attempts WHERE delivery_id = id AND number = attempt_count), 0),
		generation, budget_attempts, CASE WHEN reason = 'recalled' THEN idle_since END
	FROM postrider.deliveries`

// Delivery returns one delivery in reach.
func (r *Reader) Delivery(ctx context.Context, reach access.Reach, id ids.Delivery) (Delivery, error) {
	found, err := r.DeliveriesByID(ctx, reach, []ids.Delivery{id})
	if err != nil {
		return Delivery{}, err
	}
	if len(found) == 0 {
		return Delivery{}, problem.NotFound(id)
	}
	return found[0], nil
}

// DeliveriesByID returns those of the deliveries that are in reach, newest first.
func (r *Reader) DeliveriesByID(ctx context.Context, reach access.Reach, wanted []ids.Delivery) ([]Delivery, error) {
	found, err := db.Collect(ctx, r.from, pgx.RowToStructByPos[Delivery],
		selectDeliveries+` WHERE id = ANY ($1) AND tenant = coalesce($2, tenant) AND `+seenDeliveries(reach)+` ORDER BY id DESC`, wanted, reach)
	if err != nil {
		return nil, fmt.Errorf("read deliveries: %w", err)
	}
	return found, r.fitDeliveries(ctx, reach, found)
}

// Deliveries lists deliveries, newest first.
func (r *Reader) Deliveries(ctx context.Context, reach access.Reach, filter DeliveryFilter, request page.Request) (page.Of[Delivery], error) {
	query := page.Query[Delivery]{
		Select: selectDeliveries, Key: "id", Scan: pgx.RowToStructByPos[Delivery], ID: func(d Delivery) [16]byte { return d.ID },
	}
	if err := filter.scope(&query, reach); err != nil {
		return page.Of[Delivery]{}, err
	}
	list, err := page.Sieve[Delivery]{Query: query, Table: "postrider.deliveries", Sift: filter.sift}.Read(ctx, r.from, request)
	if err != nil {
		return list, err
	}
	return list, r.fitDeliveries(ctx, reach, list.Data)
}
