package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/lanes"
)

// commit stores whatever has queued up, in one transaction and one round trip.
func (p *Publisher) commit(ctx context.Context, groups []group) ([][]result, error) {
	routes, err := endpoints.Routes(ctx, p.config.Pools.Path, db.Column(slices.Concat(groups...), func(s *submission) string { return s.Tenant }))
	if err != nil {
		return nil, err
	}
	results := make([][]result, len(groups))
	var plans []*plan
	for i, g := range groups {
		if slices.ContainsFunc(g, func(s *submission) bool { return s.unjudged(routes[s.Tenant]) != nil }) {
			results[i] = db.Column(g, func(s *submission) result { return result{handedBack: true, unjudged: s.unjudged(routes[s.Tenant])} })
			continue
		}
		for _, s := range g {
			plans = append(plans, fanOut(s, routes[s.Tenant]))
		}
	}
	if len(plans) == 0 {
		return results, nil
	}

	var woken []lanes.Woken
	if err := p.config.Pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		woken = nil
		queueStore(statements, plans, &woken)
	}); err != nil {
		return nil, fmt.Errorf("store events: %w", err)
	}
	p.config.Lanes.Rouse(woken, freshOf(plans))

	answerRepeats(ctx, p.config.Pools.Path, slices.DeleteFunc(slices.Clone(plans), func(p *plan) bool { return p.stored }))
	for i, g := range groups {
		if results[i] == nil {
			results[i], plans = db.Column(plans[:len(g)], (*plan).outcome), plans[len(g):]
		}
	}
	return results, nil
}

// storeSQL inserts the events whose key is free, and their deliveries, which
// are numbered in the order given. "IS TRUE" keeps the planner from making a
// join of the filter, which could change that order.
const storeSQL = `
	WITH stored AS (
		INSERT INTO postrider.events (id, created_at, delivery_count, tenant, type, idempotency_key, correlation_id,
			tags, passed_over, payload_sha256, payload, payload_size, copy_of, only_endpoint, traceparent)
		SELECT id, created_at, deliveries, tenant, type, key, correlation_id,
			string_to_array(nullif(tags, ''), E'\n'), passed_over, sha256, payload, length(payload), copy_of, only_endpoint, nullif(traceparent, '')
		FROM (SELECT unnest($1::uuid[]), unnest($2::timestamptz[]), unnest($3::integer[]), unnest($4::text[]), unnest($5::text[]),
				unnest($6::text[]), unnest($7::text[]), unnest($8::text[]), unnest($9::jsonb[]), unnest($10::bytea[]), unnest($11::bytea[]),
				unnest($22::uuid[]), unnest($23::uuid[]), unnest($24::text[]))
			AS event (id, created_at, deliveries, tenant, type, key, correlation_id, tags, passed_over, sha256, payload, copy_of, only_endpoint, traceparent)
		ON CONFLICT (idempotency_key, tenant) DO NOTHING
		RETURNING id
	), fanned_out AS (
		INSERT INTO postrider.deliveries (id, created_at, event_id, endpoint_id, tenant, type, payload_size, requested_by,
			test, priority, status_since, status, reason, cause, next_attempt_at)
		SELECT id, created_at, event_id, endpoint_id, tenant, type, size, requested_by,
			test, CASE WHEN test THEN 0 ELSE 2 END, now(), CASE WHEN skipped THEN 'skipped' ELSE 'pending' END,
			CASE WHEN skipped THEN 'endpoint_disabled' END, CASE WHEN skipped THEN 'endpoint_disabled' END,
			CASE WHEN NOT skipped THEN now() END
		FROM (SELECT unnest($12::uuid[]), unnest($13::timestamptz[]), unnest($14::uuid[]), unnest($15::uuid[]), unnest($16::text[]),
				unnest($17::text[]), unnest($18::integer[]), unnest($19::text[]), unnest($20::boolean[]), unnest($21::boolean[]))
			AS delivery (id, created_at, event_id, endpoint_id, tenant, type, size, requested_by, test, skipped)
		WHERE (event_id IN (SELECT id FROM stored)) IS TRUE
	)
	SELECT id FROM stored`

// queueStore marks the plans whose key was free. The unique index settles
// races, and inserting in one order keeps two nodes from deadlocking.
func queueStore(statements *pgx.Batch, all []*plan, woken *[]lanes.Woken) {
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
		db.Column(plans, func(p *plan) []byte { return p.Payload }),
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
		db.Column(plans, func(p *plan) ids.Event { return p.copyOf }),
		db.Column(plans, func(p *plan) ids.Endpoint { return p.only }),
		db.Column(plans, func(p *plan) string { return p.Traceparent }),
	).Query(func(rows pgx.Rows) error {
		inserted, err := pgx.CollectRows(rows, pgx.RowTo[ids.Event])
		slices.SortFunc(inserted, ids.Event.Compare)
		for _, p := range plans {
			_, p.stored = slices.BinarySearchFunc(inserted, p.id, ids.Event.Compare)
		}
		return err
	})
	// A test passes holds. Its batch-mates' lanes, if held, go straight back to sleep.
	lanes.QueueWake(statements, toWake, hasTest, woken)
}
