package publish

import (
	"slices"

	"example.com/postrider/internal/endpoints"
)

// A weight is what an event costs a commit, counted as bytes of payload.
const (
	rowWeight        = 2 << 10 // an event or a delivery, with its index entries
	passedOverWeight = 128
	// commitWeight keeps a commit to some tens of milliseconds, and sliceWeight one caller's part of it to half.
	commitWeight = 1 << 20
	sliceWeight  = commitWeight / 2
	// weightPerByte turns the weight of rows into bytes of intake. At this rate
	// the default intake holds what a small, busy database stores in about ten seconds.
	weightPerByte = 4
)

func weightOf(payload []byte, deliveries, passedOver int) int {
	return len(payload) + (1+deliveries)*rowWeight + passedOver*passedOverWeight
}

// weightAlong counts a delivery for each endpoint that subscribes, whatever its filter will say.
func (s *submission) weightAlong(routes []endpoints.Route) int {
	if s.refusal != nil || !s.Only.IsZero() {
		return weightOf(s.Payload, 1, 0)
	}
	deliveries := 0
	for _, route := range routes {
		if s.mismatch(route) == "" {
			deliveries++
		}
	}
	return weightOf(s.Payload, deliveries, len(routes)-deliveries)
}

// weighAlong gives events their tenant's routes, and returns how much heavier that makes them.
func (g group) weighAlong(routes map[string][]endpoints.Route) (gain int) {
	for _, s := range g {
		if own, known := routes[s.Tenant]; known {
			weight := max(s.weight, s.weightAlong(own))
			gain, s.routes, s.weight = gain+weight-s.weight, own, weight
		}
	}
	return gain
}

func (g group) weight() (weight int) {
	for _, s := range g {
		weight += s.weight
	}
	return weight
}

// first returns the events at the start that weigh no more than limit, and at least one.
func (g group) first(limit int) group {
	for n, s := range g {
		if limit -= s.weight; limit < 0 && n > 0 {
			return g[:n]
		}
	}
	return g
}

// mixed reports whether the group has events of several tenants.
func (g group) mixed() bool {
	return slices.ContainsFunc(g, func(s *submission) bool { return s.Tenant != g[0].Tenant })
}

// tenant is whose turn the group takes for a commit: that of the tenant with most weight in it.
func (g group) tenant() string {
	heaviest := g[0].Tenant
	if !g.mixed() {
		return heaviest
	}
	weights := map[string]int{}
	for _, s := range g {
		if weights[s.Tenant] += s.weight; weights[s.Tenant] > weights[heaviest] {
			heaviest = s.Tenant
		}
	}
	return heaviest
}
