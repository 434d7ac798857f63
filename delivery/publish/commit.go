package publish

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/lanes"
	"example.com/postrider/internal/problem"
)

// commit stores whatever has queued up, in one transaction.
func (p *Publisher) commit(ctx context.Context, groups []group) ([][]result, error) {
	var results []result
	err := p.lanes.Tx(ctx, p.pools.Path, func(tx *lanes.Tx) (err error) {
		results, err = store(ctx, tx, slices.Concat(groups...))
		return err
	})
	if err != nil {
		return nil, err
	}
	return db.Column(groups, func(g group) (own []result) {
		own, results = results[:len(g)], results[len(g):]
		return own
	}), nil
}

func store(ctx context.Context, tx *lanes.Tx, events group) ([]result, error) {
	routes, err := endpoints.Routes(ctx, tx, db.Column(events, func(s *submission) string { return s.Tenant }))
	if err != nil {
		return nil, err
	}
	plans := db.Column(events, func(s *submission) *plan { return fanOut(s, routes[s.Tenant]) })
	if err := insertEvents(ctx, tx, plans); err != nil {
		return nil, fmt.Errorf("insert events: %w", err)
	}

	var deliveries []plannedDelivery
	var repeats []*plan
	for _, p := range plans {
		if !p.stored {
			repeats = append(repeats, p)
			continue
		}
		p.result.Receipt = Receipt{ID: p.id, Deliveries: len(p.deliveries)}
		for _, d := range p.deliveries {
			deliveries, p.result.delivery = append(deliveries, d), d.id
		}
	}
	if err := answerRepeats(ctx, tx, repeats); err != nil {
		return nil, fmt.Errorf("look up used keys: %w", err)
	}
	if err := insertDeliveries(ctx, tx, deliveries); err != nil {
		return nil, fmt.Errorf("insert deliveries: %w", err)
	}

	var woken []ids.Endpoint
	for _, d := range deliveries {
		if !d.skipped {
			woken = append(woken, d.endpoint)
		}
	}
	wake := tx.Wake
	if slices.ContainsFunc(events, func(s *submission) bool { return s.test }) {
		wake = tx.WakeNow // the others' lanes, if held, go straight back to sleep
	}
	return db.Column(plans, func(p *plan) result { return p.result }), wake(ctx, woken...)
}

// insertEvents marks the plans whose key was free. The unique index settles
// races, and inserting in its order keeps two nodes from deadlocking.
func insertEvents(ctx context.Context, tx pgx.Tx, all []*plan) error {
	plans := slices.DeleteFunc(slices.Clone(all), func(p *plan) bool { return p.refusal != nil })
	slices.SortStableFunc(plans, func(a, b *plan) int {
		return cmp.Or(strings.Compare(a.Tenant, b.Tenant), strings.Compare(a.IdempotencyKey, b.IdempotencyKey))
	})
	inserted, err := db.Collect(ctx, tx, pgx.RowTo[ids.Event], `
		INSERT INTO postrider.events (id, created_at, delivery_count, tenant, type, idempotency_key, correlation_id,
			tags, passed_over, payload_sha256, payload, payload_size)
		SELECT id, created_at, deliveries, tenant, type, key, correlation_id,
			string_to_array(nullif(tags, ''), E'\n'), passed_over, sha256, payload, length(payload)
		FROM unnest($1::uuid[], $2::timestamptz[], $3::integer[], $4::text[], $5::text[], $6::text[], $7::text[],
				$8::text[], $9::jsonb[], $10::bytea[], $11::bytea[])
			AS event (id, created_at, deliveries, tenant, type, key, correlation_id, tags, passed_over, sha256, payload)
		ON CONFLICT (tenant, idempotency_key) DO NOTHING
		RETURNING id`,
		db.Column(plans, func(p *plan) ids.Event { return p.id }),
		db.Column(plans, func(p *plan) time.Time { return p.id.Time() }),
		db.Column(plans, func(p *plan) int { return len(p.deliveries) }),
		db.Column(plans, func(p *plan) string { return p.Tenant }),
		db.Column(plans, func(p *plan) string { return p.Type }),
		db.Column(plans, func(p *plan) string { return p.IdempotencyKey }),
		db.Column(plans, func(p *plan) string { return p.CorrelationID }),
		db.Column(plans, func(p *plan) string { return strings.Join(p.Tags, "\n") }), // a tag holds no line break
		db.Column(plans, func(p *plan) []byte { return history.EncodePassedOver(p.passedOver) }),
		db.Column(plans, func(p *plan) []byte { return p.sha256[:] }),
		db.Column(plans, func(p *plan) []byte { return p.Payload }))
	slices.SortFunc(inserted, ids.Event.Compare)
	for _, p := range plans {
		_, p.stored = slices.BinarySearchFunc(inserted, p.id, ids.Event.Compare)
	}
	return err
}

// answerRepeats answers the events that were not inserted.
func answerRepeats(ctx context.Context, tx pgx.Tx, plans []*plan) error {
	if len(plans) == 0 {
		return nil
	}
	type first struct {
		ID         ids.Event
		Type       *string
		SHA256     []byte
		Deliveries *int
	}
	firsts, err := db.Collect(ctx, tx, pgx.RowToStructByPos[first], `
		SELECT first.* FROM unnest($1::text[], $2::text[]) AS repeat (tenant, key)
		LEFT JOIN LATERAL (
			SELECT id, type, payload_sha256, delivery_count FROM postrider.events
			WHERE tenant = repeat.tenant AND idempotency_key BETWEEN repeat.key AND repeat.key -- with the sort, this pins the unique index
			ORDER BY idempotency_key LIMIT 1) AS first ON true`,
		db.Column(plans, func(p *plan) string { return p.Tenant }),
		db.Column(plans, func(p *plan) string { return p.IdempotencyKey }))
	for i, first := range firsts {
		switch p := plans[i]; {
		case first.ID.IsZero() && p.refusal != nil:
			p.result.err = p.refusal
		case first.ID.IsZero():
			p.result.err = problem.New(http.StatusServiceUnavailable, "unavailable",
				"the event that held this key was removed just now: publish again").After(time.Second)
		case *first.Type != p.Type || !bytes.Equal(first.SHA256, p.sha256[:]):
			reused := problem.Invalid("idempotency_key", "%q was used for event %s, which has another type or payload: use a new key for a new event",
				p.IdempotencyKey, first.ID)
			reused.Code, reused.EventID = "idempotency_key_reused", first.ID
			p.result.err = reused
		default:
			p.result.Receipt = Receipt{ID: first.ID, Deliveries: *first.Deliveries, Duplicate: true}
		}
	}
	return err
}

// insertDeliveries numbers the deliveries in the order given.
func insertDeliveries(ctx context.Context, tx pgx.Tx, deliveries []plannedDelivery) error {
	if len(deliveries) == 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO postrider.deliveries (id, created_at, event_id, endpoint_id, tenant, type, payload_size, requested_by,
			test, priority, status_since, status, reason, cause, next_attempt_at)
		SELECT id, created_at, event_id, endpoint_id, tenant, type, size, requested_by,
			test, CASE WHEN test THEN 0 ELSE 2 END, now(), CASE WHEN skipped THEN 'skipped' ELSE 'pending' END,
			CASE WHEN skipped THEN 'endpoint_disabled' END, CASE WHEN skipped THEN 'endpoint_disabled' END,
			CASE WHEN NOT skipped THEN now() END
		FROM unnest($1::uuid[], $2::timestamptz[], $3::uuid[], $4::uuid[], $5::text[], $6::text[], $7::integer[], $8::text[], $9::boolean[], $10::boolean[])
			AS delivery (id, created_at, event_id, endpoint_id, tenant, type, size, requested_by, test, skipped)`,
		db.Column(deliveries, func(d plannedDelivery) ids.Delivery { return d.id }),
		db.Column(deliveries, func(d plannedDelivery) time.Time { return d.id.Time() }),
		db.Column(deliveries, func(d plannedDelivery) ids.Event { return d.event.id }),
		db.Column(deliveries, func(d plannedDelivery) ids.Endpoint { return d.endpoint }),
		db.Column(deliveries, func(d plannedDelivery) string { return d.event.Tenant }),
		db.Column(deliveries, func(d plannedDelivery) string { return d.event.Type }),
		db.Column(deliveries, func(d plannedDelivery) int { return len(d.event.Payload) }),
		db.Column(deliveries, func(d plannedDelivery) *string { return d.event.requestedBy }),
		db.Column(deliveries, func(d plannedDelivery) bool { return d.event.test }),
		db.Column(deliveries, func(d plannedDelivery) bool { return d.skipped }))
	return err
}
