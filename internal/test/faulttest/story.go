package faulttest

import (
	"cmp"
	"slices"

	"example.com/postrider/internal/test/rig"
)

// story is one endpoint's part of the ledger.
type story struct {
	endpoint
	acks        []ack
	arrivals    []arrival               // in order of time
	byEvent     map[string][]arrival    // likewise
	undelivered map[string]rig.Delivery // by event
}

func split(l ledger) []story {
	acks := groupBy(l.acks, func(a ack) string { return a.tenant })
	arrivals := groupBy(l.arrivals, func(r arrival) string { return r.endpoint })
	undelivered := groupBy(l.undelivered, func(d rig.Delivery) string { return d.EndpointID })

	var stories []story
	for _, e := range l.endpoints {
		s := story{endpoint: e, acks: acks[e.tenant], arrivals: arrivals[e.name], undelivered: map[string]rig.Delivery{}}
		slices.SortStableFunc(s.arrivals, func(a, b arrival) int { return cmp.Compare(a.opened, b.opened) })
		s.byEvent = groupBy(s.arrivals, func(r arrival) string { return r.event })
		for _, d := range undelivered[e.id] {
			s.undelivered[d.EventID] = d
		}
		stories = append(stories, s)
	}
	return stories
}

func (s story) got(event string, want answer) bool {
	return slices.ContainsFunc(s.byEvent[event], func(r arrival) bool { return r.answer == want })
}

func groupBy[T any](items []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
