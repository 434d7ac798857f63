package queue

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// NewEvent is an event to add, with its deliveries.
type NewEvent struct {
	*Accepted
	Deliveries []NewDelivery
	PassedOver []byte // JSON that says why other endpoints get none
	// Stored is set by Add, unless another event holds the key.
	Stored bool
}

// NewDelivery is one endpoint's delivery of a new event.
type NewDelivery struct {
	ID       ids.Delivery
	Endpoint ids.Endpoint
	Skipped  bool // the endpoint is disabled, so it is a record with nothing to send
}

// ErrRoutesChanged says that nothing was added, as an endpoint has been edited.
var ErrRoutesChanged = errors.New("the remembered routes are out of date")

// addSQL inserts the events whose key is free, and their deliveries, which are
// numbered in the order given. "IS TRUE" keeps the planner from making a join of
// the filter, which could change that order.
//
// The payloads come end to end, because the driver copies an array of them
// again and again. They are the last parameter for the same reason.
var addSQL = withPriorities(`
	WITH routes AS (
		SELECT coalesce(revision = @stamp, true) AS current FROM postrider.routing WHERE only_row
	), event AS (
		SELECT unnest(@id::uuid[]) AS id, unnest(@created_at::timestamptz[]) AS created_at,
			unnest(@tenant::text[]) AS tenant, unnest(@type::text[]) AS type, unnest(@key::text[]) AS key,
			unnest(@correlation_id::text[]) AS correlation_id, unnest(@tags::text[]) AS tags,
			unnest(@traceparent::text[]) AS traceparent, unnest(@copy_of::uuid[]) AS copy_of,
			unnest(@only_endpoint::uuid[]) AS only_endpoint, unnest(@deliveries::integer[]) AS deliveries,
			unnest(@passed_over::jsonb[]) AS passed_over, unnest(@sha256::bytea[]) AS sha256,
			unnest(@ordering_key::text[]) AS ordering_key, unnest(@channels::text[]) AS channels,
			unnest(@deliver_at::timestamptz[]) AS deliver_at, unnest(@expires_at::timestamptz[]) AS expires_at,
			unnest(@start::integer[]) AS start, unnest(@size::integer[]) AS size, unnest(@request_key::text[]) AS request_key
	), delivery AS (
		SELECT unnest(@delivery_id::uuid[]) AS id, unnest(@delivery_created_at::timestamptz[]) AS created_at,
			unnest(@delivery_event::uuid[]) AS event_id, unnest(@delivery_endpoint::uuid[]) AS endpoint_id,
			unnest(@delivery_tenant::text[]) AS tenant, unnest(@delivery_type::text[]) AS type,
			unnest(@delivery_size::integer[]) AS size, unnest(@delivery_requested_by::text[]) AS requested_by,
			unnest(@delivery_test::boolean[]) AS test, unnest(@delivery_skipped::boolean[]) AS skipped,
			unnest(@delivery_ordering_key::text[]) AS ordering_key,
			unnest(@delivery_deliver_at::timestamptz[]) AS deliver_at, unnest(@delivery_expires_at::timestamptz[]) AS expires_at
	), given AS ( -- A second use of "delivery" would have all of its columns copied.
		SELECT unnest(@delivery_event::uuid[]) AS event_id, unnest(@delivery_tenant::text[]) AS tenant,
			unnest(@delivery_endpoint::uuid[]) AS endpoint_id, unnest(@delivery_facts::integer[]) AS facts
	), stored AS (
		INSERT INTO postrider.events (id, created_at, delivery_count, tenant, type, idempotency_key, correlation_id,
			tags, passed_over, payload_sha256, payload, payload_size, copy_of, only_endpoint, traceparent, ordering_key, deliver_at, expires_at,
			channels, request_key)
		SELECT id, created_at, deliveries, tenant, type, key, nullif(correlation_id, ''), string_to_array(nullif(tags, ''), E'\n'),
			passed_over, sha256, substring(@payloads::bytea FROM start FOR size), size, copy_of, only_endpoint, nullif(traceparent, ''),
			nullif(ordering_key, ''), deliver_at, expires_at, string_to_array(nullif(channels, ''), E'\n'), nullif(request_key, '')
		FROM event WHERE (SELECT current FROM routes)
		ON CONFLICT (idempotency_key, tenant) DO NOTHING
		RETURNING id, tenant, delivery_count
	), fanned_out AS (
		INSERT INTO postrider.deliveries (id, created_at, event_id, endpoint_id, tenant, type, payload_size, requested_by,
			test, priority, status_since, status, reason, cause, next_attempt_at, waits_for, ordering_key, deliver_at, expires_at)
		SELECT id, created_at, event_id, endpoint_id, tenant, type, size, requested_by,
			test IS TRUE, CASE WHEN test THEN {test} ELSE {live} END, now(), CASE WHEN skipped THEN 'skipped' ELSE 'pending' END,
			CASE WHEN skipped THEN 'endpoint_disabled' END, CASE WHEN skipped THEN 'endpoint_disabled' END,
			CASE WHEN skipped IS NOT TRUE THEN greatest(now(), deliver_at) END, ` + ifScheduled + `, nullif(ordering_key, ''), deliver_at, expires_at
		FROM delivery WHERE (event_id IN (SELECT id FROM stored)) IS TRUE
	), counted AS (` + tally(`
		SELECT tenant, endpoint_id, facts, 0 FROM given WHERE facts <> 0 AND (event_id IN (SELECT id FROM stored)) IS TRUE
		UNION ALL SELECT tenant, '00000000-0000-0000-0000-000000000000', {published}, 0 FROM stored WHERE delivery_count = 0`) + `
	)
	SELECT NOT current, ARRAY(SELECT id FROM stored) FROM routes`)

// Add stores events with their deliveries and wakes their lanes, in one commit
// and one round trip. The unique index on the key settles races. If a stamp is
// given, the events were routed from memory, and it must still be the latest.
func (s *Store) Add(ctx context.Context, events []*NewEvent, stamp *int64) error {
	var toWake []ids.Endpoint
	for _, e := range events {
		for _, d := range e.Deliveries {
			if !d.Skipped {
				toWake = append(toWake, d.Endpoint)
			}
		}
	}
	var outdated bool
	var inserted []ids.Event
	var woken []wokenLane
	err := s.pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		woken = nil
		statements.Queue(addSQL, addArgs(events, stamp)).QueryRow(func(row pgx.Row) error { return row.Scan(&outdated, &inserted) })
		wake(statements, toWake, wakeBy(events), &woken)
	})
	if err != nil {
		return fmt.Errorf("store events: %w", err)
	}
	slices.SortFunc(inserted, ids.Event.Compare)
	for _, e := range events {
		_, e.Stored = slices.BinarySearchFunc(inserted, e.ID, ids.Event.Compare)
	}
	s.notify(woken, freshOf(events))
	if outdated {
		return ErrRoutesChanged
	}
	return nil
}

// wakeBy is when the events' lanes must wake even if they are held: at once for a test,
// and else at the first expiry. The lanes of their batch-mates go straight back to sleep.
func wakeBy(events []*NewEvent) (at time.Time) {
	for _, e := range events {
		if e.Test {
			return atOnce
		}
		if expiry := e.Times.ExpiresAt; !expiry.IsZero() && (at.IsZero() || expiry.Before(at)) {
			at = expiry
		}
	}
	return at
}

func addArgs(events []*NewEvent, stamp *int64) args {
	type row struct {
		*NewDelivery
		event *NewEvent
	}
	deliveries := make([]row, 0, len(events))
	for _, e := range events {
		for i := range e.Deliveries {
			deliveries = append(deliveries, row{&e.Deliveries[i], e})
		}
	}
	// Inserting in one order keeps two nodes from deadlocking.
	events = slices.Clone(events)
	slices.SortStableFunc(events, func(a, b *NewEvent) int {
		return cmp.Or(strings.Compare(a.Tenant, b.Tenant), strings.Compare(a.IdempotencyKey, b.IdempotencyKey))
	})
	next := int32(1) // SQL counts from 1
	starts := column(events, func(e *NewEvent) (start int32) {
		start, next = next, next+int32(len(e.Payload))
		return start
	})
	return args{
		"stamp":          stamp,
		"id":             column(events, func(e *NewEvent) ids.Event { return e.ID }),
		"created_at":     column(events, func(e *NewEvent) time.Time { return e.ID.Time() }),
		"tenant":         column(events, func(e *NewEvent) string { return e.Tenant }),
		"type":           column(events, func(e *NewEvent) string { return e.Type }),
		"key":            column(events, func(e *NewEvent) string { return e.IdempotencyKey }),
		"correlation_id": rareColumn(events, (*NewEvent).storedCorrelationID),
		"tags":           rareColumn(events, func(e *NewEvent) string { return strings.Join(e.Tags, "\n") }), // a tag holds no line break
		"traceparent":    rareColumn(events, func(e *NewEvent) string { return e.Traceparent }),
		"copy_of":        rareColumn(events, func(e *NewEvent) ids.Event { return e.CopyOf }),
		"only_endpoint":  rareColumn(events, func(e *NewEvent) ids.Endpoint { return e.Only }),
		"deliveries":     column(events, func(e *NewEvent) int32 { return int32(len(e.Deliveries)) }),
		"passed_over":    column(events, func(e *NewEvent) []byte { return e.PassedOver }),
		"sha256":         column(events, (*NewEvent).storedHash),
		"ordering_key":   rareColumn(events, func(e *NewEvent) string { return e.OrderingKey }),
		"channels":       rareColumn(events, func(e *NewEvent) string { return strings.Join(e.Channels, "\n") }),
		"request_key":    rareColumn(events, func(e *NewEvent) string { return e.RequestKey }),
		"deliver_at":     rareColumn(events, (*NewEvent).deliverAt),
		"expires_at":     rareColumn(events, (*NewEvent).expiresAt),
		"start":          starts,
		"size":           column(events, func(e *NewEvent) int32 { return int32(len(e.Payload)) }),
		"payloads":       bytes.Join(column(events, func(e *NewEvent) []byte { return e.Payload }), nil),

		"delivery_id":           column(deliveries, func(d row) ids.Delivery { return d.ID }),
		"delivery_created_at":   column(deliveries, func(d row) time.Time { return d.ID.Time() }),
		"delivery_event":        column(deliveries, func(d row) ids.Event { return d.event.ID }),
		"delivery_endpoint":     column(deliveries, func(d row) ids.Endpoint { return d.Endpoint }),
		"delivery_tenant":       column(deliveries, func(d row) string { return d.event.Tenant }),
		"delivery_type":         column(deliveries, func(d row) string { return d.event.Type }),
		"delivery_size":         column(deliveries, func(d row) int32 { return int32(len(d.event.Payload)) }),
		"delivery_requested_by": rareColumn(deliveries, func(d row) *string { return d.event.RequestedBy }),
		"delivery_test":         rareColumn(deliveries, func(d row) bool { return d.event.Test }),
		"delivery_ordering_key": rareColumn(deliveries, func(d row) string { return d.event.OrderingKey }),
		"delivery_deliver_at":   rareColumn(deliveries, func(d row) pgtype.Timestamptz { return d.event.deliverAt() }),
		"delivery_expires_at":   rareColumn(deliveries, func(d row) pgtype.Timestamptz { return d.event.expiresAt() }),
		"delivery_facts":        column(deliveries, func(d row) int32 { return int32(d.event.factsOf(d.ID)) }),
		"delivery_skipped":      rareColumn(deliveries, func(d row) bool { return d.Skipped }),
	}
}

func (e *NewEvent) deliverAt() pgtype.Timestamptz { return db.NullTime(e.Times.DeliverAt) }
func (e *NewEvent) expiresAt() pgtype.Timestamptz { return db.NullTime(e.Times.ExpiresAt) }
