package publish

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// answerRepeats answers the events that were not inserted.
func answerRepeats(ctx context.Context, from db.Querier, plans []*plan) {
	if len(plans) == 0 {
		return
	}
	type first struct {
		ID         ids.Event
		Type       *string
		SHA256     []byte
		Deliveries *int
	}
	firsts, err := db.Collect(ctx, from, pgx.RowToStructByPos[first], `
		SELECT first.* FROM unnest($1::text[], $2::text[]) AS repeat (tenant, key)
		LEFT JOIN LATERAL (
			SELECT id, type, `+queue.PayloadHash+`, delivery_count FROM postrider.events
			WHERE tenant = repeat.tenant AND idempotency_key BETWEEN repeat.key AND repeat.key -- with the sort, this pins the unique index
			ORDER BY idempotency_key LIMIT 1) AS first ON true`,
		db.Column(plans, func(p *plan) string { return p.Tenant }),
		db.Column(plans, func(p *plan) string { return p.IdempotencyKey }))
	if err != nil {
		for _, p := range plans {
			p.err = fmt.Errorf("look up a used key: %w", err)
		}
	}
	for i, first := range firsts {
		switch p := plans[i]; {
		case first.ID.IsZero() && p.refusal != nil:
			p.err = p.refusal
		case first.ID.IsZero():
			p.err = problem.New(http.StatusServiceUnavailable, "unavailable",
				"the event that held this key was removed just now: publish again").After(time.Second)
		// An erased payload has no hash, so any repeat of its key and type is a duplicate.
		case *first.Type != p.Type || len(first.SHA256) > 0 && !bytes.Equal(first.SHA256, p.SHA256[:]):
			reused := problem.Invalid("idempotency_key", "%q was used for event %s, which has another type or payload: use a new key for a new event",
				p.IdempotencyKey, first.ID)
			reused.Code, reused.EventID = "idempotency_key_reused", first.ID
			p.err = reused
		default:
			p.first = Receipt{ID: first.ID, Deliveries: *first.Deliveries, Duplicate: true}
		}
	}
}
