package resend

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/filter"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// beforeSubscribed picks the events that an endpoint may lack. Whatever matches
// and came after its subscription was last set has had its delivery. Enabling
// it sets that time too, as events may pass it over while it is disabled, and a
// restriction that is lifted counts likewise. The minute covers commits under way, and nodes' clocks.
// The time becomes the first id of its millisecond.
const beforeSubscribed = `id < (
	SELECT rpad(lpad(to_hex((extract(epoch FROM until) * 1000)::bigint), 12, '0'), 32, '0')::uuid
	FROM postrider.endpoints, postrider.routing,
		LATERAL (SELECT CASE state WHEN 'disabled' THEN now() ELSE greatest(subscribed_at, restrictions_at) END + interval '1 minute' AS until) AS bound
	WHERE endpoints.id = ?)`

func missingSpan(owed Selection) (page.Span, error) {
	span, err := page.ParseSpan(owed.Since, owed.Until)
	if err == nil && span.Since.IsZero() {
		err = problem.Missing("since", "with missing, say how far back to go, or the tenant's whole history would be sent")
	}
	return span, err
}

// missingEvents is a query for the events that the endpoint should have had. Its arguments go on from those of before.
func (sv *Service) missingEvents(ctx context.Context, before db.Where, endpoint endpoints.Endpoint, owed Selection, span page.Span) (string, db.Where, error) {
	const ofType = `EXISTS (SELECT FROM unnest(?::text[]) AS pattern
		WHERE type = pattern OR right(pattern, 1) = '*' AND type ^@ left(pattern, -1))`
	var event ids.Event
	oneEvent, oneType := event.UnmarshalText([]byte(owed.Event)) == nil, strings.Trim(owed.Type, " ")

	events := before.Continued()
	if endpoint.Filter != nil {
		events = db.Where{} // for a query of its own, below
	}
	events.And("tenant = ? AND only_endpoint IS NULL AND (payload IS NOT NULL OR payload_removed_at IS NOT NULL)", endpoint.Tenant)
	events.And("(passed_over @> ?::jsonb) IS NOT TRUE", string(history.EncodePassedOver([]history.PassedOver{{Endpoint: endpoint.ID, Reason: history.Expired}})))
	events.And("NOT " + queue.Expired + " AND NOT EXISTS (SELECT FROM postrider.recalled_events WHERE event_id = events.id)")
	span.Narrow(&events, "id")
	events.And(beforeSubscribed, endpoint.ID)
	events.AndIf(len(endpoint.EventTypes) > 0, ofType, endpoint.EventTypes)
	events.And(queue.MayReach("?"), endpoint.ID, endpoint.ID, endpoint.ID)
	events.AndIf(oneType != "", ofType, []string{oneType})
	events.AndIf(oneEvent, "id = ?", event)
	events.And("NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = events.id AND endpoint_id = ?)", endpoint.ID)
	if endpoint.Filter != nil {
		passing, err := sv.passing(ctx, endpoint, events)
		if err != nil {
			return "", before, fmt.Errorf("put missing events to the endpoint's filter: %w", err)
		}
		events = before.Continued()
		events.And("id = ANY (?)", passing)
	}
	return `SELECT id, NULL, 0, 'missing', payload IS NOT NULL, NULL, NULL FROM postrider.events WHERE ` + events.SQL(), events, nil
}

// passing returns the events that a filter lets through. As when publishing,
// one on which it fails is passed over. It reads a few at a time, so that it
// holds no connection while the filter runs. One with no payload cannot be
// judged, and is returned so that it counts as unsendable.
func (sv *Service) passing(ctx context.Context, endpoint endpoints.Endpoint, events db.Where) ([]ids.Event, error) {
	type event struct {
		ID      ids.Event
		Type    string
		Tags    []string
		Payload []byte
	}
	var judge filter.Judge
	passed := []ids.Event{}
	for where := events; ; {
		some, err := db.Collect(ctx, sv.pools.General, pgx.RowToStructByPos[event], `
			SELECT id, type, tags, payload FROM (
				SELECT *, sum(payload_size) OVER (ORDER BY id) - payload_size AS bytes_before
				FROM (SELECT id, type, tags, payload, payload_size FROM postrider.events WHERE `+where.SQL()+` ORDER BY id LIMIT 500) AS oldest) AS sized
			WHERE bytes_before < 1 << 20 ORDER BY id`, where.Args()...)
		if err != nil || len(some) == 0 {
			return passed, err
		}
		turn, err := turns.Processors.Take(ctx, endpoint.Tenant)
		for i := 0; i < len(some) && err == nil; i, err = i+1, turn.Share(ctx) {
			e := some[i]
			if e.Payload == nil {
				passed = append(passed, e.ID)
			} else if passes, _ := judge.Passes(ctx, *endpoint.Filter, filter.NewEvent(e.Type, e.Tags, e.Payload)); passes {
				passed = append(passed, e.ID)
			}
		}
		if turn.End(); err != nil {
			return nil, err
		}
		where = events
		where.And("id > ?", some[len(some)-1].ID)
	}
}
