package resend

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Recovery says what an endpoint is owed.
type Recovery struct {
	Since, Until string
	// Missing adds the tenant's events that the endpoint subscribes to now and
	// never had a delivery of.
	Missing bool
	// Only narrows it further. Missing events go by its type and event alone.
	Only Selection
}

// Recover enables an endpoint, clears its holds, and resends all that it is owed.
func (sv *Service) Recover(ctx context.Context, by access.Actor, id ids.Endpoint, recovery Recovery, options Options) (Run, error) {
	endpoint, err := sv.endpoints.Get(ctx, by.Reach, id)
	if err != nil {
		return Run{}, err
	}
	if recovery.Missing && by.Reach.IsCustomer() {
		return Run{}, problem.Forbidden("only our support can send events that this endpoint was never given: ask them")
	}
	owed, err := recovery.selection(by.Reach, endpoint)
	if err != nil {
		return Run{}, err
	}
	p, err := planOf(by.Reach, KindRecover, owed)
	if err != nil {
		return Run{}, err
	}
	p.tenant, p.endpoint = endpoint.Tenant, id
	p.where.And("(status = 'pending' OR status IN ('dead', 'skipped')) AND NOT test AND NOT erased") // each half has its own index
	p.candidates = candidates(p.where, "true")
	if recovery.Missing {
		span, err := missingSpan(owed)
		if err != nil {
			return Run{}, err
		}
		p.description += " missing=true"
		p.widen = func(ctx context.Context, p plan) (plan, error) { return sv.withMissing(ctx, p, endpoint, owed, span) }
	}
	// Before the list is made, or events skipped in between would be on no list.
	p.prepare = func(ctx context.Context) error {
		if err := endpoint.CheckReopen(by); err != nil { // a refusal must leave the waiting deliveries' times alone
			return err
		}
		if options.Rate != nil {
			if err := sv.spreadPending(ctx, p, endpoint.Ordered, gapOf(*options.Rate)); err != nil {
				return fmt.Errorf("pace waiting deliveries: %w", err)
			}
		}
		return sv.endpoints.Reopen(ctx, by, id)
	}
	return sv.start(ctx, by, p, options)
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

// headStart lets a run come to a waiting delivery before its lane does.
const headStart = 2 * time.Second

// spreadPending puts each waiting delivery off until its turn in the run. After
// an outage most of them are due, and would all go the moment the holds end.
// An ordered endpoint gets them before what is resent, so there they count alone.
func (sv *Service) spreadPending(ctx context.Context, p plan, ordered bool, gap time.Duration) error {
	type waiting struct {
		ID    ids.Delivery
		Place int64
	}
	p, err := p.widened(ctx)
	if err != nil {
		return err
	}
	where := p.where
	query := `
		SELECT id, place FROM (
			SELECT id, status, row_number() OVER (ORDER BY event_id, id) - 1 AS place
			FROM (` + p.candidates + `) AS candidates WHERE status = 'pending' OR NOT ` + where.Arg(ordered) + `
		) AS placed WHERE status = 'pending' ORDER BY place DESC` // the first turns last, so that they are still ahead at the end
	all, err := db.Collect(ctx, sv.pools.General, pgx.RowToStructByPos[waiting], query, where.Args()...)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(all, chunkSize) { // so that no lock is held for long
		if err := queue.PutOff(ctx, sv.pools.General, db.Column(chunk, func(w waiting) queue.Delay {
			return queue.Delay{Delivery: w.ID, For: headStart + time.Duration(w.Place)*gap}
		})); err != nil {
			return err
		}
	}
	return nil
}
