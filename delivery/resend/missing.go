package resend

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/filter"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/page"
	"example.com/postrider/internal/problem"
)

// beforeSubscribed picks the events that an endpoint may lack. Whatever matches
// and came after its subscription was last set has had its delivery. Enabling
// it sets that time too, as events may pass it over while it is disabled. The
// minute covers commits under way, and nodes' clocks.
//
// The time becomes the first id of its millisecond. That is done in SQL because
// a run is known by its arguments, and a recovery itself moves the time.
const beforeSubscribed = `id < (
	SELECT rpad(lpad(to_hex((extract(epoch FROM until) * 1000)::bigint), 12, '0'), 32, '0')::uuid
	FROM postrider.endpoints,
		LATERAL (SELECT CASE state WHEN 'disabled' THEN now() ELSE subscribed_at END + interval '1 minute' AS until) AS bound
	WHERE endpoints.id = ?)`

// addMissing adds the events that the endpoint should have had to the candidates.
func (d *Desk) addMissing(ctx context.Context, p *plan, endpoint endpoints.Endpoint, owed Selection) error {
	span, err := page.ParseSpan(owed.Since, owed.Until)
	if err != nil {
		return err
	}
	if span.Since.IsZero() {
		return problem.Missing("since", "with missing, say how far back to go, or the tenant's whole history would be sent")
	}
	const ofType = `EXISTS (SELECT FROM unnest(?::text[]) AS pattern
		WHERE type = pattern OR right(pattern, 1) = '*' AND type ^@ left(pattern, -1))`
	var event ids.Event
	oneEvent, oneType := event.UnmarshalText([]byte(owed.Event)) == nil, strings.Trim(owed.Type, " ")

	events := p.where.Continued()
	if endpoint.Filter != nil {
		events = db.Where{} // for a query of its own, below
	}
	events.And("tenant = ? AND only_endpoint IS NULL AND payload IS NOT NULL", endpoint.Tenant)
	events.And("(passed_over @> ?::jsonb) IS NOT TRUE", string(history.EncodePassedOver([]history.PassedOver{{Endpoint: endpoint.ID, Reason: history.Expired}})))
	span.Narrow(&events, "id")
	events.And(beforeSubscribed, endpoint.ID)
	events.AndIf(len(endpoint.EventTypes) > 0, ofType, endpoint.EventTypes)
	events.AndIf(oneType != "", ofType, []string{oneType})
	events.AndIf(oneEvent, "id = ?", event)
	events.And("NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = events.id AND endpoint_id = ?)", endpoint.ID)
	if endpoint.Filter != nil {
		passing, err := d.passing(ctx, *endpoint.Filter, events)
		if err != nil {
			return fmt.Errorf("put missing events to the endpoint's filter: %w", err)
		}
		events = p.where.Continued()
		events.And("id = ANY (?)", passing)
	}
	p.candidates += ` UNION ALL SELECT id, NULL, 0, 'missing', true FROM postrider.events WHERE ` + events.SQL()
	p.where, p.description = events, p.description+" missing=true" // events has the arguments of both queries
	return nil
}

// passing returns the events that a filter lets through. As when publishing,
// one on which it fails is passed over.
func (d *Desk) passing(ctx context.Context, source string, events db.Where) ([]ids.Event, error) {
	var (
		judge     filter.Judge
		id        ids.Event
		eventType string
		tags      []string
		payload   []byte
	)
	passed := []ids.Event{}
	rows, _ := d.pools.General.Query(ctx, `SELECT id, type, tags, payload FROM postrider.events WHERE `+events.SQL()+` ORDER BY id`, events.Args()...)
	err := db.Each(rows, []any{&id, &eventType, &tags, &payload}, func() {
		if passes, _ := judge.Passes(ctx, source, filter.NewEvent(eventType, tags, payload)); passes {
			passed = append(passed, id)
		}
	})
	return passed, cmp.Or(err, ctx.Err())
}
