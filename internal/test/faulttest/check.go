package faulttest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	// recordLag is how long before a crash an answer may have come and still be
	// unrecorded. A frozen node's locks can hold a record up for 5 s.
	recordLag = 7 * time.Second
	// wakeOverlap is how long after it wakes a frozen node may still be sending.
	wakeOverlap = 2 * time.Second
)

// rule is a guarantee, named for what breaks it.
type rule string

const (
	lost        rule = "lost"
	stranded    rule = "still pending"
	givenUp     rule = "given up without cause"
	unknown     rule = "never published"
	altered     rule = "altered body or key"
	repeated    rule = "repeated without cause"
	outOfOrder  rule = "out of order"
	early       rule = "sent before deliver_at"
	late        rule = "sent after expires_at"
	unstopped   rule = "sent during a pause"
	unrecalled  rule = "sent after its recall"
	leasedTwice rule = "leased twice at once"
	unwanted    rule = "sent against a filter or channels"
	unproven    rule = "without proof of its sender"
	overRate    rule = "over the rate limit"
	overLimit   rule = "over the concurrency limit"
)

// findings holds a line for each breach.
type findings map[rule][]string

func (f findings) add(broken rule, format string, args ...any) {
	f[broken] = append(f[broken], fmt.Sprintf(format, args...))
}

func (f findings) String() string {
	const examples = 3
	var text strings.Builder
	for _, broken := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&text, "%s: %d\n", broken, len(f[broken]))
		for _, line := range f[broken][:min(examples, len(f[broken]))] {
			fmt.Fprintf(&text, "    %s\n", line)
		}
	}
	return text.String()
}

// check holds a finished run's ledger against the guarantees.
func check(l ledger) findings {
	found := findings{}
	for _, s := range split(l) {
		s.checkFates(found, l.recalls)
		s.checkContent(found)
		s.checkRouting(found)
		s.checkProofs(found)
		s.checkOrder(found, l.faults)
		s.checkControls(found, l)
		if s.pulls {
			s.checkLeases(found)
			continue
		}
		s.checkRepeats(found, l.faults)
		s.checkLimit(found, l.faults)
		s.checkRate(found, l.faults)
	}
	return found
}

// checkFates wants every acknowledged event arrived, or visibly given up for a
// reason that the run gave it.
func (s story) checkFates(found findings, recalls []recall) {
	for _, a := range s.acks {
		fate, listed := s.undelivered[a.event]
		switch {
		case fate.Status == "pending":
			found.add(stranded, "%s for %s, after %d attempts", a.event, s.name, fate.AttemptCount)
		case listed && !s.explains(a, fate.Reason, recalls):
			found.add(givenUp, "%s for %s is %s, reason %q", a.event, s.name, fate.Status, fate.Reason)
		case listed, s.got(a.event, accepted), (s.deleted || a.keptOut) && a.deliveries == 0:
		default:
			found.add(lost, "%s never arrived at %s, and is not dead, skipped or discarded", a.event, s.name)
		}
	}
}

func (s story) explains(a ack, reason string, recalls []recall) bool {
	return reason == "rejected" && s.got(a.event, rejected) ||
		reason == "expired" && a.expiresAt > 0 ||
		reason == "recalled" && slices.ContainsFunc(recalls, func(r recall) bool { return r.tag == a.tag }) ||
		reason == "endpoint_disabled" && s.disabled ||
		reason == "endpoint_deleted" && s.deleted
}

// checkContent wants the published body, and one key, on every request. The run
// publishes until it is acknowledged, so it knows every event there should be.
func (s story) checkContent(found findings) {
	published := make(map[string]digest, len(s.acks))
	for _, a := range s.acks {
		published[a.event] = a.body
	}
	for _, r := range s.arrivals {
		switch body, known := published[r.event]; {
		case !known:
			found.add(unknown, "%s arrived at %s at %s", r.event, s.name, clock(r.opened))
		case r.body != body || r.key != s.byEvent[r.event][0].key:
			found.add(altered, "%s at %s at %s", r.event, s.name, clock(r.opened))
		}
	}
}

// checkRepeats allows a request after a final answer only if a fault can have
// cost the sender that answer.
func (s story) checkRepeats(found findings, faults []fault) {
	if s.impatient && len(faults) > 0 {
		return
	}
	for _, a := range s.acks {
		requests := s.byEvent[a.event]
		for i := 1; i < len(requests); i++ {
			first, again := requests[i-1], requests[i]
			excused := slices.ContainsFunc(faults, func(f fault) bool { return f.mayLose(first) || f.justWoke(again.opened) })
			resent := s.holds && first.answer == rejected
			if len(faults) == 0 && !resent || s.doneBy(first.answer) && !excused {
				found.add(repeated, "%s at %s at %s and again at %s", a.event, s.name, clock(first.opened), clock(again.opened))
			}
		}
	}
}

// mayLose reports whether the fault can have kept the request's outcome from
// being stored in time. No other kind may cause a repeat.
func (f fault) mayLose(r arrival) bool {
	return (f.kind == killWorker || f.kind == freeze || f.kind == crashPostgres || f.kind == failOver) &&
		r.closed >= f.began-recordLag && r.opened <= f.end+wakeOverlap
}

func (f fault) justWoke(at time.Duration) bool {
	return f.kind == freeze && at >= f.end && at <= f.end+wakeOverlap
}

// checkOrder wants no request for an event, not even one that fails, until
// every earlier event has had its final answer.
func (s story) checkOrder(found findings, faults []fault) {
	if s.ordered {
		s.checkInOrder(found, s.acks, faults)
	}
	for key, acks := range groupBy(s.acks, func(a ack) string { return a.orderingKey }) {
		if s.byKey && key != "" {
			s.checkInOrder(found, acks, faults)
		}
	}
}

func (s story) checkInOrder(found findings, acks []ack, faults []fault) {
	var last arrival // the latest of the earlier events' first final answers
	for _, a := range acks {
		requests := s.byEvent[a.event]
		if len(requests) > 0 && requests[0].opened < last.closed {
			found.add(outOfOrder, "%s saw %s at %s, before the earlier %s was done at %s",
				s.name, a.event, clock(requests[0].opened), last.event, clock(last.closed))
		}
		// An event with no final answer is checkFates's business. One that expired or was
		// recalled may get its first from a frozen node, long after the next has gone.
		counts := func(r arrival) bool { return s.doneBy(r.answer) && (a.tag == "" || !asFrozenNodeWoke(r, faults)) }
		if i := slices.IndexFunc(requests, counts); i >= 0 && requests[i].closed > last.closed {
			last = requests[i]
		}
	}
}

// checkLimit leaves out requests that the sender cancelled, as the receiver
// learns of that only after the next may have begun.
func (s story) checkLimit(found findings, faults []fault) {
	var open []time.Duration // when each closes
	for _, r := range s.arrivals {
		if r.answer == cancelled {
			continue
		}
		open = append(slices.DeleteFunc(open, func(closed time.Duration) bool { return closed <= r.opened }), r.closed)
		if len(open) <= s.limit {
			continue
		}
		allowed := s.limit
		for _, f := range faults {
			if f.justWoke(r.opened) {
				allowed += s.limit
			}
		}
		if len(open) > allowed {
			found.add(overLimit, "%s had %d requests open at %s, and allows %d", s.name, len(open), clock(r.opened), s.limit)
		}
	}
}

func clock(at time.Duration) string { return fmt.Sprintf("%.3fs", at.Seconds()) }
