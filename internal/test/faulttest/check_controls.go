package faulttest

import (
	"slices"
	"time"
)

const (
	// bindsWithin is how long after its answer a pause or a recall may still let a request start.
	bindsWithin = 2 * time.Second
	// onTheWay is how long a request may take from its start to the receiver.
	onTheWay = 1500 * time.Millisecond
	// clockError is how far a node's idea of the database's time may be off.
	clockError = 20 * time.Millisecond
)

// checkControls wants no request outside its event's times, during a pause or after a recall.
func (s story) checkControls(found findings, l ledger) {
	for _, a := range s.acks {
		for _, r := range s.byEvent[a.event] {
			breach := func(broken rule, breached bool) {
				if breached {
					found.add(broken, "%s at %s at %s", a.event, s.name, clock(r.opened))
				}
			}
			breach(early, r.opened < a.deliverAt-clockError)
			if asFrozenNodeWoke(r, l.faults) {
				continue
			}
			breach(late, a.expiresAt > 0 && r.opened > a.expiresAt+onTheWay)
			breach(unstopped, slices.ContainsFunc(l.pauses, func(p stop) bool {
				return p.tenant == a.tenant && (p.eventType == "" || p.eventType == a.eventType) && r.opened > p.began+bindsWithin && r.opened < p.end
			}))
			breach(unrecalled, slices.ContainsFunc(l.recalls, func(taken recall) bool {
				return taken.tag == a.tag && a.at < taken.asked && r.opened > taken.answered+bindsWithin
			}))
		}
	}
}

// asFrozenNodeWoke reports whether the request may have been started before its node was frozen.
func asFrozenNodeWoke(r arrival, faults []fault) bool {
	return slices.ContainsFunc(faults, func(f fault) bool { return f.justWoke(r.opened) })
}
