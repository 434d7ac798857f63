package history

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/cause"
	"example.com/postrider/internal/db"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/page"
	"example.com/postrider/internal/problem"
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
	RequestedBy   *string      `json:"requested_by"`
	Note          *string      `json:"note"`
	StatusSince   time.Time    `json:"status_since"`
	CreatedAt     time.Time    `json:"created_at"`
}

const selectDeliveries = `
	SELECT id, event_id, endpoint_id, coalesce((SELECT url FROM postrider.endpoints WHERE id = endpoint_id), ''), tenant, type,
		status, reason, cause, suspect, test, interrupted, attempt_count, next_attempt_at, requested_by, note, status_since, created_at
	FROM postrider.deliveries`

// Delivery returns one delivery in reach.
func (r *Reader) Delivery(ctx context.Context, reach access.Reach, id ids.Delivery) (Delivery, error) {
	found, err := db.Collect(ctx, r.from, pgx.RowToStructByPos[Delivery], selectDeliveries+` WHERE id = $1 AND tenant = coalesce($2, tenant)`, id, reach)
	if err != nil {
		return Delivery{}, fmt.Errorf("read delivery: %w", err)
	}
	if len(found) == 0 {
		return Delivery{}, problem.NotFound(id)
	}
	return found[0], nil
}

// Deliveries lists deliveries, newest first.
func (r *Reader) Deliveries(ctx context.Context, reach access.Reach, filter DeliveryFilter, request page.Request) (page.Of[Delivery], error) {
	query := page.Query[Delivery]{
		Select: selectDeliveries, Key: "id", Scan: pgx.RowToStructByPos[Delivery], ID: func(d Delivery) [16]byte { return d.ID },
	}
	if err := filter.scope(&query, reach); err != nil {
		return page.Of[Delivery]{}, err
	}
	return page.Sieve[Delivery]{Query: query, Table: "postrider.deliveries", Sift: filter.sift}.Read(ctx, r.from, request)
}

// Attempt is one request and what came of it.
type Attempt struct {
	Number          int               `json:"number"`
	StartedAt       time.Time         `json:"started_at"`
	DurationMS      int               `json:"duration_ms"`
	URL             string            `json:"url"`
	StatusCode      *int              `json:"status_code"`
	Cause           *cause.Cause      `json:"cause"`
	Error           *string           `json:"error"`
	MaybeReceived   bool              `json:"maybe_received"`
	ResponseHeaders map[string]string `json:"response_headers"`
	ResponseBody    string            `json:"response_body"` // may hold any bytes
	RequestedBy     *string           `json:"requested_by"`
}

// DeliveryDetail is a delivery with its attempts, oldest first.
type DeliveryDetail struct {
	Delivery
	Attempts []Attempt `json:"attempts"`
}

// WithAttempts adds the attempts that the delivery had when it was read.
func (r *Reader) WithAttempts(ctx context.Context, delivery Delivery) (DeliveryDetail, error) {
	attempts, err := db.Collect(ctx, r.from, func(row pgx.CollectableRow) (Attempt, error) {
		var a Attempt
		var body []byte
		err := row.Scan(&a.Number, &a.StartedAt, &a.DurationMS, &a.URL, &a.StatusCode, &a.Cause, &a.Error,
			&a.MaybeReceived, &a.ResponseHeaders, &body, &a.RequestedBy)
		if a.ResponseBody = string(body); a.ResponseHeaders == nil {
			a.ResponseHeaders = map[string]string{}
		}
		return a, err
	}, `
		SELECT number, started_at, duration_ms, url, status_code, cause, error, maybe_received, response_headers, response_body, requested_by
		FROM postrider.attempts WHERE delivery_id = $1 AND number <= $2 ORDER BY number`, delivery.ID, delivery.AttemptCount)
	if err != nil {
		return DeliveryDetail{}, fmt.Errorf("read attempts: %w", err)
	}
	return DeliveryDetail{Delivery: delivery, Attempts: attempts}, nil
}
