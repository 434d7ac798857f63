package publish

import (
	"context"
	"errors"
	"slices"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
)

// commit stores whatever has queued up, in one transaction and one round trip.
func (p *Publisher) commit(ctx context.Context, groups []group) ([]reply, error) {
	tenants := db.Column(slices.Concat(groups...), func(s *submission) string { return s.Tenant })
	if routes, found := p.routes.recall(tenants); found {
		if replies, err := p.commitAlong(ctx, groups, routes.ByTenant, &routes.Stamp); !errors.Is(err, queue.ErrRoutesChanged) {
			return replies, err
		}
	}
	routes, err := p.reader.Read(ctx, p.config.Pools.Path, tenants)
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

	rows := make([]*queue.NewEvent, 0, len(plans))
	for _, planned := range plans {
		if planned.refusal == nil {
			rows = append(rows, &planned.row)
		}
	}
	if err := p.config.Queue.Add(ctx, rows, stamp); err != nil {
		return nil, err
	}

	answerRepeats(ctx, p.config.Pools.Path, slices.DeleteFunc(slices.Clone(plans), func(p *plan) bool { return p.row.Stored }))
	for i, g := range groups {
		if replies[i].routes == nil {
			replies[i].results, plans = db.Column(plans[:len(g)], (*plan).outcome), plans[len(g):]
		}
	}
	return replies, nil
}
