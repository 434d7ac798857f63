package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/pg/textsearch"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const searchTimeout = 10 * time.Second

// Event is an event without its payload.
type Event struct {
	ID             ids.Event  `json:"id"`
	Tenant         string     `json:"tenant"`
	Type           string     `json:"type"`
	IdempotencyKey string     `json:"idempotency_key"`
	CorrelationID  string     `json:"correlation_id"`
	Tags           []string   `json:"tags"`
	Channels       []string   `json:"channels"`
	OrderingKey    *string    `json:"ordering_key"`
	DeliverAt      *time.Time `json:"deliver_at"`
	ExpiresAt      *time.Time `json:"expires_at"`
	PayloadSize    int        `json:"payload_size"`
	Erased         bool       `json:"erased"`
	Recalled       bool       `json:"recalled"`
	DeliveryCount  int        `json:"delivery_count"`
	CopyOf         *ids.Event `json:"copy_of"`
	CreatedAt      time.Time  `json:"created_at"`
	// PayloadRemovedAt is set if retention has taken the payload. That is no erasure.
	PayloadRemovedAt *time.Time `json:"payload_removed_at"`
}

// HasPayload reports whether the payload is still stored.
func (e Event) HasPayload() bool { return !e.Erased && e.PayloadRemovedAt == nil }

// PayloadRemoved is the code that refuses what needs a payload which retention has taken.
const PayloadRemoved = "payload_removed"

const selectEvents = `
	SELECT id, tenant, type, idempotency_key, ` + queue.CorrelationID + `, coalesce(tags, '{}'), coalesce(channels, '{}'), ordering_key, deliver_at, expires_at,
		payload_size, payload IS NULL AND payload_removed_at IS NULL, ` + eventRecalled + `, delivery_count, copy_of, created_at, payload_removed_at
	FROM postrider.events`

// EventDetail is an event with the fate of every endpoint that its tenant had.
type EventDetail struct {
	Event
	Deliveries []Delivery   `json:"deliveries"`
	PassedOver []PassedOver `json:"passed_over"`
	Copies     []ids.Event  `json:"copies"`
}

// Event returns one event in reach.
func (r *Reader) Event(ctx context.Context, reach access.Reach, id ids.Event) (detail EventDetail, err error) {
	found, err := r.eventsWhere(ctx, reach, oneEvent(reach, id))
	if err != nil {
		return detail, fmt.Errorf("read event: %w", err)
	}
	if len(found) == 0 {
		return detail, problem.NotFound(id)
	}
	detail.Event = found[0]
	if detail.Deliveries, err = db.Collect(ctx, r.from, page.Weighed(ctx, pgx.RowToStructByPos[Delivery]),
		selectDeliveries+` WHERE event_id = $1 AND `+seenDeliveries(reach)+` ORDER BY endpoint_id`, id); err != nil {
		return detail, fmt.Errorf("read the event's deliveries: %w", err)
	}
	var ofCopies db.Where
	ofCopies.And("copy_of = ?", id)
	copies, err := r.eventsWhere(ctx, reach, ofCopies)
	if err != nil {
		return detail, fmt.Errorf("read the event's copies: %w", err)
	}
	detail.Copies = db.Column(copies, func(e Event) ids.Event { return e.ID })
	if detail.PassedOver, err = r.passedOver(ctx, detail.Event); err != nil {
		return detail, err
	}
	return detail, cmp.Or(r.fitDeliveries(ctx, reach, detail.Deliveries), r.fitPassedOver(ctx, reach, detail.PassedOver))
}

// eventsWhere returns the matches that the reach sees, oldest first. The conditions must keep to its tenants.
func (r *Reader) eventsWhere(ctx context.Context, reach access.Reach, where db.Where) ([]Event, error) {
	seenEvents(&where, reach)
	events, err := db.Collect(ctx, r.from, page.Weighed(ctx, pgx.RowToStructByPos[Event]),
		selectEvents+` WHERE `+where.SQL()+` ORDER BY id`, where.Args()...)
	if err != nil {
		return nil, err
	}
	return events, r.fitEvents(ctx, reach, events)
}

// Payload returns the exact bytes that were published.
func (r *Reader) Payload(ctx context.Context, reach access.Reach, id ids.Event) (payload []byte, err error) {
	where := oneEvent(reach, id)
	seenEvents(&where, reach)
	var removed bool
	err = r.from.QueryRow(ctx, `SELECT payload, payload_removed_at IS NOT NULL FROM postrider.events WHERE `+where.SQL(), where.Args()...).Scan(&payload, &removed)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, problem.NotFound(id)
	}
	if removed {
		return nil, problem.New(http.StatusGone, PayloadRemoved, "retention has removed the payload of event %s, as it finished longer ago than payloads are kept", id)
	}
	if err == nil && payload == nil {
		return nil, problem.New(http.StatusGone, "erased", "the payload of event %s was erased", id)
	}
	// The request holds it, and what is made of it, for as long as its reader is slow.
	const copies = 4
	return payload, cmp.Or(err, intake.Add(ctx, copies*len(payload)))
}

// EventFilter narrows a list of events. Empty fields match all.
type EventFilter struct {
	Tenant         string
	Type           string
	IdempotencyKey string
	CorrelationID  string
	Tag            string
	Text           string // in the key, tags or payload; needs a tenant
	page.Span
}

// Events lists events, newest first.
func (r *Reader) Events(ctx context.Context, reach access.Reach, filter EventFilter, request page.Request) (page.Of[Event], error) {
	list, err := r.listEvents(ctx, reach, filter, request)
	if err != nil {
		return list, err
	}
	return list, r.fitEvents(ctx, reach, list.Data)
}

func (r *Reader) listEvents(ctx context.Context, reach access.Reach, filter EventFilter, request page.Request) (page.Of[Event], error) {
	query := siftEvents(reach, filter.sift)
	filter.Narrow(&query.Where, "id")
	if err := withinTenant(&query.Query, reach, filter.Tenant); err != nil {
		return page.Of[Event]{}, err
	}
	if strings.TrimSpace(filter.Text) == "" {
		return query.Read(ctx, r.from, request)
	}

	// No index has the text, so there is nothing to gather from: walk until the page is full.
	if err := cmp.Or(filter.sift(&query.Where), filter.narrowByText(&query.Where, reach)); err != nil {
		return page.Of[Event]{}, err
	}
	search, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	events, err := query.Query.Read(search, r.from, request)
	if err != nil && search.Err() != nil && ctx.Err() == nil {
		err = problem.New(http.StatusUnprocessableEntity, "search_too_broad", "q had too much to read: narrow the search with since and until")
	}
	return events, err
}

func siftEvents(reach access.Reach, sift func(*db.Where) error) page.Sieve[Event] {
	query := page.Query[Event]{Select: selectEvents, Key: "id", Scan: pgx.RowToStructByPos[Event], ID: func(e Event) [16]byte { return e.ID }}
	seenEvents(&query.Where, reach)
	return page.Sieve[Event]{Query: query, Table: "postrider.events", Sift: sift}
}

func (f EventFilter) sift(where *db.Where) error {
	return cmp.Or(
		narrowByType(where, f.Type),
		narrowByName(where, "idempotency_key", f.IdempotencyKey, "idempotency_key = ?"),
		narrowByCorrelation(where, f.CorrelationID, "%s"),
		narrowByName(where, "tag", f.Tag, "tags IS NOT NULL AND tags @> ARRAY[?::text]"),
	)
}

func (f EventFilter) narrowByText(where *db.Where, reach access.Reach) error {
	text, err := input.Name("q", strings.TrimSpace(f.Text))
	if err != nil || text == "" {
		return err
	}
	if tenant, err := reach.Filter(f.Tenant); err != nil || tenant == "" {
		return cmp.Or(err, error(problem.Missing("tenant", "q searches the events of one tenant").Breaking(problem.RuleSearchOfTenant)))
	}
	where.And(`concat_ws(E'\n', idempotency_key, array_to_string(tags, E'\n'), convert_from(payload, 'UTF8')) ~ ?`, textsearch.InJSON(text))
	return nil
}
