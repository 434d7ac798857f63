package faulttest

import (
	"slices"
	"time"
)

// rateSpan is the stretch over which a rate is judged. It is long beside the time that a request may spend on its way.
const rateSpan = 4 * time.Second

// checkRouting wants no request for an event that the endpoint's filter or channels keep out.
func (s story) checkRouting(found findings) {
	for _, a := range s.acks {
		if a.keptOut && len(s.byEvent[a.event]) > 0 {
			found.add(unwanted, "%s arrived at %s", a.event, s.name)
		}
	}
}

// checkProofs wants every request to have shown who sent it, in each way that its endpoint asks for.
func (s story) checkProofs(found findings) {
	for _, r := range s.arrivals {
		if r.lacks != "" {
			found.add(unproven, "%s at %s at %s lacks %s", r.event, s.name, clock(r.opened), r.lacks)
		}
	}
}

// checkRate leaves out what a frozen node may have sent as it woke, beside its successor.
func (s story) checkRate(found findings, faults []fault) {
	if s.rate == 0 {
		return
	}
	requests := slices.DeleteFunc(slices.Clone(s.arrivals), func(r arrival) bool { return asFrozenNodeWoke(r, faults) })
	allowed := int(s.rate * (rateSpan + onTheWay).Seconds())
	for i := allowed; i < len(requests); i++ {
		if first := requests[i-allowed]; requests[i].opened-first.opened < rateSpan {
			found.add(overRate, "%s had %d requests from %s to %s, and allows %g a second", s.name, allowed+1, clock(first.opened), clock(requests[i].opened), s.rate)
		}
	}
}
