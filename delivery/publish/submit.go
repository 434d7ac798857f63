package publish

import (
	"context"
	"slices"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/share/intake"
)

// A commit is shared by every tenant, so it takes only what is quick to store.
// It hands a group back if that makes far more rows than it was weighed at, or
// meets a filter that it has not been put to. The producer's own request then
// weighs it, runs the filters, and submits it again.

// group is events that commit together, in order.
type group []*submission

// reply is a commit's answer to a group.
type reply struct {
	results []result
	// routes is set instead if the group is handed back. It has the endpoints of the group's tenants.
	routes map[string][]endpoints.Route
}

// submit stores one tenant's events in order, a slice at a time, and returns the results
// of those that it came to. If enough is not zero, it stops after the slice that passes that time.
func (p *Publisher) submit(ctx context.Context, events group, enough time.Time) (results []result, _ error) {
	for len(events) > 0 && (len(results) == 0 || enough.IsZero() || time.Now().Before(enough)) {
		slice, err := p.runPrograms(ctx, events.first(sliceWeight))
		if err != nil {
			return results, err
		}
		answer, err := p.commits.Do(ctx, slice)
		if err != nil {
			return results, err
		}
		if answer.results == nil {
			if err := intake.Add(ctx, events.weighAlong(answer.routes)/weightPerByte); err != nil {
				return results, err
			}
			continue
		}
		p.noteFilters(ctx, slice, answer.results)
		for _, s := range slice {
			s.verdicts = nil // a long batch would keep megabytes of them
		}
		results, events = append(results, answer.results...), events[len(slice):]
	}
	return results, nil
}

func (p *Publisher) submitOne(ctx context.Context, s *submission) (result, error) {
	results, err := p.submit(ctx, group{s}, time.Time{})
	if err != nil {
		return result{}, err
	}
	return results[0], results[0].err
}

// mustHandBack reports whether the group needs its own request's work before it can be stored.
func (p *Publisher) mustHandBack(g group, routes map[string][]endpoints.Route) bool {
	weight := 0
	for _, s := range g {
		weight += s.weightAlong(routes[s.Tenant])
	}
	return weight > 2*g.weight() || slices.ContainsFunc(g, func(s *submission) bool {
		return s.unjudged(routes[s.Tenant], p.config.AbandonAfter) != nil
	})
}
