package resend

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/db"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/page"
	"example.com/postrider/internal/problem"
)

// Options are what every kind of run takes.
type Options struct {
	Rate   *float64 `json:"rate"` // deliveries a second
	DryRun bool     `json:"dry_run"`
	Note   string   `json:"note"`
	// IdempotencyKey makes a repeat of the request find its run even after the
	// run has ended. While it is running, no key is needed for that.
	IdempotencyKey string `json:"idempotency_key"`
}

// Selection is the deliveries that a bulk resend or discard is about.
type Selection struct {
	history.DeliveryFilter
	IDs []ids.Delivery
}

// ResendAll resends what matches now.
func (d *Desk) ResendAll(ctx context.Context, by access.Actor, selection Selection, options Options) (Run, error) {
	plan, err := d.planSelection(ctx, by.Reach, KindResend, selection)
	if err != nil {
		return Run{}, err
	}
	plan.candidates = candidates(plan.where, `endpoint_id NOT IN (SELECT id FROM postrider.endpoints WHERE state IN ('disabled', 'deleted'))`)
	return d.start(ctx, by, plan, options)
}

// DiscardAll discards what matches now.
func (d *Desk) DiscardAll(ctx context.Context, by access.Actor, selection Selection, options Options) (Run, error) {
	plan, err := d.planSelection(ctx, by.Reach, KindDiscard, selection)
	if err != nil {
		return Run{}, err
	}
	if strings.Contains(strings.ToLower(selection.Status), string(history.Delivered)) {
		return Run{}, problem.Invalid("status", "includes delivered, and what has arrived cannot be discarded")
	}
	plan.where.And("status NOT IN ('delivered', 'discarded')")
	plan.candidates = candidates(plan.where, "true")
	return d.start(ctx, by, plan, options)
}

// candidates selects what a run will work through, in the columns that start expects.
func candidates(where db.Where, sendable string) string {
	return `SELECT event_id, id, generation, status, ` + sendable + ` AS sendable FROM postrider.deliveries WHERE ` + where.SQL()
}

func (d *Desk) planSelection(ctx context.Context, reach access.Reach, kind Kind, s Selection) (p plan, err error) {
	// Suspects are delivered, and a hand-picked delivery may be anything.
	if strings.TrimSpace(s.Status) == "" && len(s.IDs) == 0 && !s.WantsSuspects() {
		s.Status = "dead,skipped"
	}
	p = plan{kind: kind, description: s.String()}
	if p.where, err = s.Where(reach); err != nil {
		return p, err
	}
	if len(s.IDs) > 0 {
		p.where.And("id = ANY (?)", s.IDs)
		p.description = strings.TrimSpace(fmt.Sprintf("%d selected %s", len(s.IDs), p.description))
	}
	if p.tenant, err = reach.Filter(s.Tenant); err != nil || p.endpoint.UnmarshalText([]byte(s.Endpoint)) != nil {
		return p, err
	}
	state, tenant, err := d.endpoints.StateOf(ctx, reach, p.endpoint)
	if p.tenant = tenant; err == nil && kind == KindResend {
		err = canSendTo(p.endpoint, state)
	}
	return p, err
}

// Recovery says what an endpoint is owed.
type Recovery struct {
	Since string `json:"since"`
	Until string `json:"until"`
	// Missing adds the tenant's events that the endpoint subscribes to now and
	// never had a delivery of.
	Missing bool `json:"missing"`
}

// Recover enables an endpoint, clears its holds, and resends all that it is owed.
func (d *Desk) Recover(ctx context.Context, by access.Actor, id ids.Endpoint, recovery Recovery, options Options) (Run, error) {
	endpoint, err := d.endpoints.Get(ctx, by.Reach, id)
	if err != nil {
		return Run{}, err
	}
	span, err := page.ParseSpan(recovery.Since, recovery.Until)
	if err != nil {
		return Run{}, err
	}
	if recovery.Missing && span.Since.IsZero() {
		return Run{}, problem.Missing("since", "with missing, say how far back to go, or the tenant's whole history would be sent")
	}

	p := plan{kind: KindRecover, tenant: endpoint.Tenant, endpoint: id}
	p.description = fmt.Sprintf("endpoint=%s since=%s missing=%t", id, cmp.Or(recovery.Since, "ever"), recovery.Missing)
	p.where.And("endpoint_id = ? AND status IN ('pending', 'dead', 'skipped') AND NOT test", id)
	span.Narrow(&p.where, "id")
	p.candidates = candidates(p.where, "true")
	if recovery.Missing {
		p.candidates += " UNION ALL " + missing(&p.where, endpoint, span)
	}
	// Before the list is made, or events skipped in between would be on no list.
	p.prepare = func() error { return d.endpoints.Reopen(ctx, by, id) }
	return d.start(ctx, by, p, options)
}

// missing selects the events that the endpoint should have had. It replaces where
// with one that holds the arguments of both queries.
func missing(where *db.Where, endpoint endpoints.Endpoint, span page.Span) string {
	events := where.Continued()
	events.And("tenant = ? AND only_endpoint IS NULL", endpoint.Tenant)
	span.Narrow(&events, "id")
	events.AndIf(len(endpoint.EventTypes) > 0, `EXISTS (SELECT FROM unnest(?::text[]) AS pattern
		WHERE type = pattern OR right(pattern, 1) = '*' AND type ^@ left(pattern, -1))`, endpoint.EventTypes)
	events.And("NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = events.id AND endpoint_id = ?)", endpoint.ID)
	*where = events
	return `SELECT id, NULL, 0, 'missing', true FROM postrider.events WHERE ` + events.SQL()
}
