package faulttest

// checkLeases wants no pulled webhook in two consumers' hands at once, and none
// pulled again once it is known to be delivered. An ordered endpoint has one lease at a time.
func (s story) checkLeases(found findings) {
	rivals := groupBy(s.arrivals, func(r arrival) string {
		if s.ordered {
			return ""
		}
		return r.event
	})
	for _, pulls := range rivals {
		var held arrival // of the earlier ones, that whose lease lasted longest
		for _, r := range pulls {
			// An answer that was slow on its way may have a lease that ended before the other began.
			if r.opened < min(held.leasedUntil, r.leasedUntil) {
				found.add(leasedTwice, "%s pulled %s at %s, while %s was leased until %s", s.name, r.event, clock(r.opened), held.event, clock(held.leasedUntil))
			}
			if r.leasedUntil > held.leasedUntil {
				held = r
			}
		}
	}
	for event, pulls := range s.byEvent {
		for _, first := range pulls {
			if last := pulls[len(pulls)-1]; first.confirmed > 0 && last.asked > first.confirmed {
				found.add(repeated, "%s pulled %s at %s, after its ack at %s", s.name, event, clock(last.opened), clock(first.confirmed))
			}
		}
	}
}
