package history

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
)

// Message is an event as its producer gave it.
type Message struct {
	ID             ids.Event
	Type           string
	IdempotencyKey string
	RequestKey     string
	Tags           []string
	Channels       []string
	DeliverAt      *time.Time
	PayloadGone    bool   // by erasure or by retention
	Payload        []byte // nil unless it was asked for
}

// Messages reads the events of one tenant.
type Messages struct {
	reader      *Reader
	reach       access.Reach
	tenant      string
	withPayload bool
}

// Messages returns a reader of the tenant's events, which finds none unless the tenant is in reach.
func (r *Reader) Messages(reach access.Reach, tenant string, withPayload bool) Messages {
	return Messages{r, reach, tenant, withPayload}
}

func (m Messages) query() page.Query[Message] {
	payload := "NULL::bytea"
	if m.withPayload {
		payload = "payload"
	}
	query := page.Query[Message]{Key: "id", Scan: pgx.RowToStructByPos[Message], Select: `
		SELECT id, type, idempotency_key, coalesce(request_key, ''), tags, channels, deliver_at, payload IS NULL, ` + payload + ` FROM postrider.events`}
	seenEvents(&query.Where, m.reach)
	return query
}

// ByID returns those of the events that exist.
func (m Messages) ByID(ctx context.Context, wanted ...ids.Event) (map[ids.Event]Message, error) {
	found, err := m.where(ctx, "id = ANY (?)", wanted)
	byID := make(map[ids.Event]Message, len(found))
	for _, message := range found {
		byID[message.ID] = message
	}
	return byID, err
}

// Named returns the event that has the name as its id, or else as its idempotency key.
func (m Messages) Named(ctx context.Context, name string) (_ Message, exists bool, err error) {
	var found []Message
	if id := new(ids.Event); id.UnmarshalText([]byte(name)) == nil {
		found, err = m.where(ctx, "id = ?", *id)
	}
	if err == nil && len(found) == 0 {
		found, err = m.where(ctx, "idempotency_key = ?", name)
	}
	if len(found) == 0 {
		return Message{}, false, err
	}
	return found[0], true, err
}

func (m Messages) where(ctx context.Context, condition string, value any) ([]Message, error) {
	query := m.query()
	query.Where.And(condition, value)
	// "IS TRUE" keeps the planner from the tenant's index, which has all of its events.
	query.Where.And("(tenant = ? AND tenant = coalesce(?, tenant)) IS TRUE", m.tenant, m.reach)
	found, err := db.Collect(ctx, m.reader.from, page.Weighed(ctx, query.Scan), query.Select+` WHERE `+query.Where.SQL(), query.Where.Args()...)
	if err != nil {
		return nil, fmt.Errorf("read events: %w", err)
	}
	return found, nil
}

// Walk returns a stretch of the events that match.
func (m Messages) Walk(ctx context.Context, filter MessageFilter, walk page.Walk) ([]Message, error) {
	query := m.query()
	filter.Narrow(&query.Where, "id")
	if err := withinTenant(&query, m.reach, m.tenant); err != nil {
		return nil, err
	}
	return page.Sieve[Message]{Query: query, Table: "postrider.events", Sift: filter.siftEvents}.Walk(ctx, m.reader.from, walk)
}

// MessageFilter narrows a list by what its events are. Empty fields match all.
type MessageFilter struct {
	Types        []string
	Channel, Tag string
	page.Span
}

func (f MessageFilter) siftEvents(where *db.Where) error {
	where.AndIf(len(f.Types) > 0, "type = ANY (?)", f.Types)
	return cmp.Or(narrowByName(where, "channel", f.Channel, "? = ANY (channels)"), EventFilter{Tag: f.Tag}.sift(where))
}

func (f MessageFilter) siftDeliveries(where *db.Where) error {
	where.AndIf(len(f.Types) > 0, "type = ANY (?)", f.Types)
	return cmp.Or(
		narrowByName(where, "channel", f.Channel, "(SELECT ? = ANY (channels) FROM postrider.events WHERE id = event_id)"),
		DeliveryFilter{Tag: f.Tag}.sift(where))
}
