package resend

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Options are what every kind of run takes.
type Options struct {
	Rate   *float64 `json:"rate"` // deliveries a second
	DryRun bool     `json:"dry_run"`
	Note   string   `json:"note"`
	// IdempotencyKey makes a repeat of the request find its run even after the
	// run has ended. While it is running, no key is needed for that.
	IdempotencyKey string `json:"idempotency_key"`
	// Shown, if set, is the dry run that a person has confirmed. The run then takes nothing that it did not count.
	Shown *Shown `json:"-"`
}

// Shown is the moment and the total of a dry run: its CreatedAt and its Total.
type Shown struct {
	At    time.Time
	Total int64
}

// Selection is the deliveries that a bulk resend or discard is about.
type Selection struct {
	history.DeliveryFilter
	IDs []ids.Delivery
	// KeepsRecalls is set if whoever confirmed it was not told that it overrides a recall.
	KeepsRecalls bool `json:"-"`
}

// ResendAll resends what matches now.
func (sv *Service) ResendAll(ctx context.Context, by access.Actor, selection Selection, options Options) (Run, error) {
	plan, err := sv.planSelection(ctx, by.Reach, KindResend, selection)
	if err != nil {
		return Run{}, err
	}
	plan.sendable = `NOT erased AND NOT ` + queue.PayloadRemoved + `
		AND endpoint_id NOT IN (SELECT id FROM postrider.endpoints WHERE state IN ('disabled', 'deleted'))`
	return sv.start(ctx, by, plan, options)
}

// DiscardAll discards what matches now.
func (sv *Service) DiscardAll(ctx context.Context, by access.Actor, selection Selection, options Options) (Run, error) {
	plan, err := sv.planSelection(ctx, by.Reach, KindDiscard, selection)
	if err != nil {
		return Run{}, err
	}
	if strings.Contains(strings.ToLower(selection.Status), string(history.Delivered)) {
		return Run{}, problem.Invalid("status", "includes delivered, and what has arrived cannot be discarded")
	}
	plan.where.And("status NOT IN ('delivered', 'discarded')")
	plan.open = func(ctx context.Context, tx *queue.Tx, run Run) error { return tx.Withdraw(ctx, *run.ID) }
	return sv.start(ctx, by, plan, options)
}

func (sv *Service) planSelection(ctx context.Context, reach access.Reach, kind Kind, s Selection) (p plan, err error) {
	ofRecall, err := sv.namesRecall(ctx, s)
	if err != nil {
		return p, err
	}
	// Suspects are delivered, and a hand-picked delivery may be anything.
	if strings.TrimSpace(s.Status) == "" && len(s.IDs) == 0 && !s.WantsSuspects() {
		s.Status = "dead,skipped"
		if ofRecall {
			s.Status += ",discarded"
		}
	}
	if p, err = planOf(reach, kind, s); err != nil {
		return p, err
	}
	p.wantsRecalled = (ofRecall || len(s.IDs) > 0) && !s.KeepsRecalls
	if p.tenant, err = reach.Filter(s.Tenant); err == nil && p.tenant == "" && len(s.IDs) > 0 {
		p.tenant, err = soleTenant(ctx, sv.pools.General, s.IDs)
	}
	if err != nil || p.endpoint.UnmarshalText([]byte(s.Endpoint)) != nil {
		return p, err
	}
	state, tenant, err := sv.endpoints.StateOf(ctx, reach, p.endpoint)
	if p.tenant = tenant; err == nil && kind == KindResend {
		err = canSendTo(p.endpoint, state)
	}
	return p, err
}

func planOf(reach access.Reach, kind Kind, s Selection) (p plan, err error) {
	p = plan{kind: kind, sendable: "true", description: s.String()}
	p.where, err = s.Where(reach)
	// Where has checked these, so one that does not parse was left out.
	p.named.deliveries = s.IDs
	p.named.tenant, _ = reach.Filter(s.Tenant)
	_ = p.named.event.UnmarshalText([]byte(s.Event))
	_ = p.named.run.UnmarshalText([]byte(s.Run))
	if _, bound := reach.Bound(); bound {
		p.named = named{} // a tenant's run is its own, whatever ids it tries
	}
	if len(s.IDs) > 0 {
		p.where.And("id = ANY (?)", s.IDs)
		p.description = strings.TrimSpace(fmt.Sprintf("%d selected %s", len(s.IDs), p.description))
	}
	return p, err
}
