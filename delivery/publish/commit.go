package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
)

// errRoutesChanged says that nothing was stored, as an endpoint has been edited.
var errRoutesChanged = errors.New("the remembered routes are out of date")

// commit stores whatever has queued up, in one transaction and one round trip.
func (p *Publisher) commit(ctx context.Context, groups []group) ([]reply, error) {
	tenants := db.Column(slices.Concat(groups...), func(s *submission) string { return s.Tenant })
	if routes, found := p.routes.recall(tenants); found {
		if replies, err := p.commitAlong(ctx, groups, routes.ByTenant, &routes.Stamp); !errors.Is(err, errRoutesChanged) {
			return replies, err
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

// commitAlong stores the events with the routes given. If a stamp is given too, it must still be the latest.
func (p *Publisher) commitAlong(ctx context.Context, groups []group, routes map[string][]endpoints.Route, stamp *int64) ([]reply, error) {
	replies := make([]reply, len(groups))
	var plans []*plan
	for i, g := range groups {
		if p.mustHandBack(g, routes) {
			replies[i].routes = routes
			continue
		}
		for _, s := range g {
			plans = append(plans, fanOut(s, routes[s.Tenant], p.config.AbandonAfter))
		}
	}
	if len(plans) == 0 {
		return replies, nil
	}

	var done stored
	if err := p.config.Pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		done = stored{}
		queueStore(statements, plans, stamp, &done)
	}); err != nil {
		return nil, fmt.Errorf("store events: %w", err)
	}
	p.config.Lanes.Rouse(done.woken, freshOf(plans))
	if done.outdated {
		return nil, errRoutesChanged
	}

	answerRepeats(ctx, p.config.Pools.Path, slices.DeleteFunc(slices.Clone(plans), func(p *plan) bool { return p.stored }))
	for i, g := range groups {
		if replies[i].routes == nil {
			replies[i].results, plans = db.Column(plans[:len(g)], (*plan).outcome), plans[len(g):]
		}
	}
	return replies, nil
}
