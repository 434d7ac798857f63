package resend

import (
	"context"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Recovery says what an endpoint is owed.
type Recovery struct {
	Since, Until string
	// AllPending lets Since leave out no pending delivery. The holds end for all of them, so one that is left out goes at no pace.
	AllPending bool
	// Alone answers with the recovery that is under way at the endpoint, if any. Otherwise this one waits for its turn.
	Alone bool
	// Missing adds the tenant's events that the endpoint subscribes to now and
	// never had a delivery of.
	Missing bool
	// Only narrows it further. Missing events go by its type and event alone.
	Only Selection
}

// ErrMissingForbidden refuses a customer's recovery of missing events.
var ErrMissingForbidden = problem.Forbidden("only our support can send events that this endpoint was never given: ask them")

// Recover enables an endpoint, clears its holds, and resends all that it is owed.
func (sv *Service) Recover(ctx context.Context, by access.Actor, id ids.Endpoint, recovery Recovery, options Options) (Run, error) {
	endpoint, err := sv.endpoints.Get(ctx, by.Reach, id)
	if err != nil {
		return Run{}, err
	}
	if recovery.Missing && by.Reach.IsCustomer() {
		return Run{}, ErrMissingForbidden
	}
	owed, err := recovery.selection(by.Reach, endpoint)
	if err != nil {
		return Run{}, err
	}
	p, err := recovery.plan(by.Reach, owed)
	if err != nil {
		return Run{}, err
	}
	ofRecall, err := sv.namesRecall(ctx, owed)
	if err != nil {
		return Run{}, err
	}
	p.tenant, p.endpoint, p.alone, p.wantsRecalled = endpoint.Tenant, id, recovery.Alone, ofRecall || len(owed.IDs) > 0
	p.where.And("(status = 'pending' OR status IN ('dead', 'skipped')) AND NOT test AND NOT erased") // each half has its own index
	if recovery.Missing {
		span, err := missingSpan(owed)
		if err != nil {
			return Run{}, err
		}
		p.description += " missing=true"
		p.missing = func(ctx context.Context, before db.Where) (string, db.Where, error) {
			return sv.missingEvents(ctx, before, endpoint, owed, span)
		}
	}
	p.prepare = func(ctx context.Context) error {
		if err := endpoint.CheckReopen(by); err != nil || endpoint.State != endpoints.Disabled {
			return err
		}
		// This comes before the list is made, or events skipped in between would be on no list.
		return sv.lanes.Tx(ctx, sv.pools.General, func(tx *queue.Tx) error { return sv.endpoints.Reopen(ctx, tx, by, id) })
	}
	p.open = func(ctx context.Context, tx *queue.Tx, run Run) error {
		if err := park(ctx, tx, run); err != nil {
			return err
		}
		return sv.endpoints.Reopen(ctx, tx, by, id)
	}
	return sv.start(ctx, by, p, options)
}

// park keeps pending deliveries back until the run comes to them. After an
// outage most of them are due, and would all go the moment the holds end.
func park(ctx context.Context, tx *queue.Tx, run Run) error {
	if run.Rate == nil || run.Matched.Pending == 0 {
		return nil
	}
	if _, err := tx.Exec(ctx, `UPDATE postrider.runs SET parks = true WHERE id = $1`, run.ID); err != nil {
		return err
	}
	return tx.Park(ctx, *run.ID)
}

func (r Recovery) plan(reach access.Reach, owed Selection) (plan, error) {
	if !r.AllPending {
		return planOf(reach, KindRecover, owed)
	}
	since, err := input.Time("since", owed.Since)
	if err != nil {
		return plan{}, err
	}
	description := owed.String()
	owed.Since = ""
	p, err := planOf(reach, KindRecover, owed)
	p.description = description
	p.where.And("(status = 'pending' OR id >= ?)", ids.FirstAt(since))
	return p, err
}

func (r Recovery) selection(reach access.Reach, endpoint endpoints.Endpoint) (Selection, error) {
	s := r.Only
	tenant, err := reach.Filter(s.Tenant)
	if err != nil {
		return s, err
	}
	if tenant != "" && tenant != endpoint.Tenant {
		return s, problem.Invalid("tenant", "is not the endpoint's: leave it out")
	}
	if s.Endpoint != "" && !strings.EqualFold(strings.TrimSpace(s.Endpoint), endpoint.ID.String()) {
		return s, problem.Invalid("endpoint", "differs from the one in the path: leave it out")
	}
	s.Tenant, s.Endpoint, s.Since, s.Until = "", endpoint.ID.String(), r.Since, r.Until
	return s, nil
}
