package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/endpoints"
)

// errRoutesChanged says that nothing was stored, as an endpoint has been edited.
var errRoutesChanged = errors.New("the remembered routes are out of date")

// commit stores whatever has queued up, in one transaction and one round trip.
func (p *Publisher) commit(ctx context.Context, groups []group) ([][]result, error) {
	tenants := db.Column(slices.Concat(groups...), func(s *submission) string { return s.Tenant })
	if routes, found := p.routes.recall(tenants); found {
		if results, err := p.commitAlong(ctx, groups, routes.ByTenant, &routes.Revision); !errors.Is(err, errRoutesChanged) {
			return results, err
		}
	}
	routes, err := endpoints.ReadRoutes(ctx, p.config.Pools.Path, tenants)
	if err != nil {
		return nil, err
	}
	p.routes.remember(tenants, routes)
	// These were read after the events came, so they show every edit that was answered before.
	return p.commitAlong(ctx, groups, routes.ByTenant, nil)
}

// commitAlong stores the events with the routes given. If a revision is given too, it must still be the latest.
func (p *Publisher) commitAlong(ctx context.Context, groups []group, routes map[string][]endpoints.Route, revision *int64) ([][]result, error) {
	results := make([][]result, len(groups))
	unjudged := func(s *submission) []string { return s.unjudged(routes[s.Tenant], p.config.AbandonAfter) }
	var plans []*plan
	for i, g := range groups {
		if slices.ContainsFunc(g, func(s *submission) bool { return unjudged(s) != nil }) {
			results[i] = db.Column(g, func(s *submission) result { return result{handedBack: true, unjudged: unjudged(s)} })
			continue
		}
		for _, s := range g {
			plans = append(plans, fanOut(s, routes[s.Tenant], p.config.AbandonAfter))
		}
	}
	if len(plans) == 0 {
		return results, nil
	}

	var done stored
	if err := p.config.Pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		done = stored{}
		queueStore(statements, plans, revision, &done)
	}); err != nil {
		return nil, fmt.Errorf("store events: %w", err)
	}
	p.config.Lanes.Rouse(done.woken, freshOf(plans))
	if done.outdated {
		return nil, errRoutesChanged
	}

	answerRepeats(ctx, p.config.Pools.Path, slices.DeleteFunc(slices.Clone(plans), func(p *plan) bool { return p.stored }))
	for i, g := range groups {
		if results[i] == nil {
			results[i], plans = db.Column(plans[:len(g)], (*plan).outcome), plans[len(g):]
		}
	}
	return results, nil
}
