package publish

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// storeSQL inserts the events whose key is free, and their deliveries, which
// are numbered in the order given. "IS TRUE" keeps the planner from making a
// join of the filter, which could change that order. The payloads come end to
// end and last, because the driver copies an array of them again and again.
const storeSQL = `
	WITH routes AS (
		SELECT coalesce(revision = $26, true) AS current FROM postrider.routing WHERE only_row
	), stored AS (
		INSERT INTO postrider.events (id, created_at, delivery_count, tenant, type, idempotency_key, correlation_id,
			tags, passed_over, payload_sha256, payload, payload_size, copy_of, only_endpoint, traceparent)
		SELECT id, created_at, deliveries, tenant, type, key, correlation_id, string_to_array(nullif(tags, ''), E'\n'),
			passed_over, sha256, substring($27::bytea FROM start FOR size), size, copy_of, only_endpoint, nullif(traceparent, '')
		FROM (SELECT unnest($1::uuid[]), unnest($2::timestamptz[]), unnest($3::integer[]), unnest($4::text[]), unnest($5::text[]),
				unnest($6::text[]), unnest($7::text[]), unnest($8::text[]), unnest($9::jsonb[]), unnest($10::bytea[]),
				unnest($11::integer[]), unnest($12::uuid[]), unnest($13::uuid[]), unnest($14::text[]), unnest($15::integer[]))
			AS event (id, created_at, deliveries, tenant, type, key, correlation_id, tags, passed_over, sha256,
				size, copy_of, only_endpoint, traceparent, start)
		WHERE (SELECT current FROM routes)
		ON CONFLICT (idempotency_key, tenant) DO NOTHING
		RETURNING id
	), fanned_out AS (
		INSERT INTO postrider.deliveries (id, created_at, event_id, endpoint_id, tenant, type, payload_size, requested_by,
			test, priority, status_since, status, reason, cause, next_attempt_at)
		SELECT id, created_at, event_id, endpoint_id, tenant, type, size, requested_by,
			test, CASE WHEN test THEN 0 ELSE 2 END, now(), CASE WHEN skipped THEN 'skipped' ELSE 'pending' END,
			CASE WHEN skipped THEN 'endpoint_disabled' END, CASE WHEN skipped THEN 'endpoint_disabled' END,
			CASE WHEN NOT skipped THEN now() END
		FROM (SELECT unnest($16::uuid[]), unnest($17::timestamptz[]), unnest($18::uuid[]), unnest($19::uuid[]), unnest($20::text[]),
				unnest($21::text[]), unnest($22::integer[]), unnest($23::text[]), unnest($24::boolean[]), unnest($25::boolean[]))
			AS delivery (id, created_at, event_id, endpoint_id, tenant, type, size, requested_by, test, skipped)
		WHERE (event_id IN (SELECT id FROM stored)) IS TRUE
	)
	SELECT NOT current, ARRAY(SELECT id FROM stored) FROM routes`

// stored is what a commit found.
type stored struct {
	outdated bool // the routes were, so no event was inserted
	woken    []queue.Woken
}

// queueStore marks the plans whose key was free. The unique index settles
// races, and inserting in one order keeps two nodes from deadlocking.
func queueStore(statements *pgx.Batch, all []*plan, revision *int64, done *stored) {
	var plans []*plan
	var deliveries []plannedDelivery
	var toWake []ids.Endpoint
	hasTest := false
	for _, p := range all {
		if p.refusal == nil {
			plans, deliveries, hasTest = append(plans, p), append(deliveries, p.deliveries...), hasTest || p.test
		}
	}
	for _, d := range deliveries {
		if !d.skipped {
			toWake = append(toWake, d.endpoint)
		}
	}
	slices.SortStableFunc(plans, func(a, b *plan) int {
		return cmp.Or(strings.Compare(a.Tenant, b.Tenant), strings.Compare(a.IdempotencyKey, b.IdempotencyKey))
	})
	payloads, starts := endToEnd(plans)

	statements.Queue(storeSQL,
		db.Column(plans, func(p *plan) ids.Event { return p.id }),
		db.Column(plans, func(p *plan) time.Time { return p.id.Time() }),
		db.Column(plans, func(p *plan) int32 { return int32(len(p.deliveries)) }),
		db.Column(plans, func(p *plan) string { return p.Tenant }),
		db.Column(plans, func(p *plan) string { return p.Type }),
		db.Column(plans, func(p *plan) string { return p.IdempotencyKey }),
		db.Column(plans, func(p *plan) string { return p.CorrelationID }),
		db.Column(plans, func(p *plan) string { return strings.Join(p.Tags, "\n") }), // a tag holds no line break
		db.Column(plans, func(p *plan) []byte { return history.EncodePassedOver(p.passedOver) }),
		db.Column(plans, func(p *plan) []byte { return p.sha256[:] }),
		db.Column(plans, func(p *plan) int32 { return int32(len(p.Payload)) }),
		db.Column(plans, func(p *plan) ids.Event { return p.copyOf }),
		db.Column(plans, func(p *plan) ids.Endpoint { return p.only }),
		db.Column(plans, func(p *plan) string { return p.Traceparent }),
		starts,
		db.Column(deliveries, func(d plannedDelivery) ids.Delivery { return d.id }),
		db.Column(deliveries, func(d plannedDelivery) time.Time { return d.id.Time() }),
		db.Column(deliveries, func(d plannedDelivery) ids.Event { return d.event.id }),
		db.Column(deliveries, func(d plannedDelivery) ids.Endpoint { return d.endpoint }),
		db.Column(deliveries, func(d plannedDelivery) string { return d.event.Tenant }),
		db.Column(deliveries, func(d plannedDelivery) string { return d.event.Type }),
		db.Column(deliveries, func(d plannedDelivery) int32 { return int32(len(d.event.Payload)) }),
		db.Column(deliveries, func(d plannedDelivery) *string { return d.event.requestedBy }),
		db.Column(deliveries, func(d plannedDelivery) bool { return d.event.test }),
		db.Column(deliveries, func(d plannedDelivery) bool { return d.skipped }),
		revision, payloads,
	).QueryRow(func(row pgx.Row) error {
		var inserted []ids.Event
		err := row.Scan(&done.outdated, &inserted)
		slices.SortFunc(inserted, ids.Event.Compare)
		for _, p := range plans {
			_, p.stored = slices.BinarySearchFunc(inserted, p.id, ids.Event.Compare)
		}
		return err
	})
	// A test passes holds. Its batch-mates' lanes, if held, go straight back to sleep.
	queue.QueueWake(statements, toWake, hasTest, &done.woken)
}

// endToEnd joins the payloads, and says where each starts, counting from 1.
func endToEnd(plans []*plan) (payloads []byte, starts []int32) {
	next := int32(1)
	for _, p := range plans {
		starts, next = append(starts, next), next+int32(len(p.Payload))
	}
	return bytes.Join(db.Column(plans, func(p *plan) []byte { return p.Payload }), nil), starts
}
