package faulttest

import (
	"maps"
	"slices"
	"testing"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// request is open for half a second.
func request(event string, at float64, answered answer) arrival {
	return arrival{
		event: event, endpoint: "shop", body: digestOf([]byte(event)), key: digestOf([]byte("key of " + event)),
		opened: seconds(at), closed: seconds(at + 0.5), answer: answered,
	}
}

// soundLedger has three events that arrived one after another, at 20, 21 and 22 s.
func soundLedger() ledger {
	l := ledger{endpoints: []endpoint{{id: "ep", name: "shop", tenant: "acme", limit: 1}}}
	for i, event := range []string{"a", "b", "c"} {
		l.acks = append(l.acks, ack{event: event, tenant: "acme", deliveries: 1, body: digestOf([]byte(event))})
		l.arrivals = append(l.arrivals, request(event, float64(20+i), accepted))
	}
	return l
}

type doctor func(*ledger)

func without(event string) doctor {
	return func(l *ledger) {
		l.arrivals = slices.DeleteFunc(l.arrivals, func(r arrival) bool { return r.event == event })
	}
}

func with(event string, at float64, answered answer) doctor {
	return func(l *ledger) { l.arrivals = append(l.arrivals, request(event, at, answered)) }
}

// pulled makes the endpoint a pull endpoint, and adds a webhook that was asked for just before it came.
func pulled(event string, at, leasedUntil float64, answered answer) doctor {
	return func(l *ledger) {
		r := request(event, at, answered)
		r.asked, r.leasedUntil = seconds(at-0.1), seconds(leasedUntil)
		if answered == accepted {
			r.confirmed = r.closed + seconds(0.1)
		}
		l.endpoints[0].pulls, l.arrivals = true, append(l.arrivals, r)
	}
}

func listed(event, status, reason string) doctor {
	return func(l *ledger) {
		l.undelivered = append(l.undelivered, rig.Delivery{EventID: event, EndpointID: "ep", Status: client.Status(status), Reason: reason})
	}
}

func during(k kind, began, end float64) doctor {
	return func(l *ledger) { l.faults = append(l.faults, fault{k, seconds(began), seconds(end)}) }
}

func TestChecksOnDoctoredLedgers(t *testing.T) {
	ordered := func(l *ledger) { l.endpoints[0].ordered = true }
	impatient := func(l *ledger) { l.endpoints[0].impatient = true }
	disabled := func(l *ledger) { l.endpoints[0].disabled = true }
	deleted := func(l *ledger) { l.endpoints[0].deleted = true }
	noDelivery := func(l *ledger) { l.acks[2].deliveries = 0 }
	otherBody := func(l *ledger) { l.arrivals[len(l.arrivals)-1].body++ }
	otherKey := func(l *ledger) { l.arrivals[len(l.arrivals)-1].key++ }
	keyed := func(a, b string) doctor {
		return func(l *ledger) { l.endpoints[0].byKey, l.acks[0].orderingKey, l.acks[1].orderingKey = true, a, b }
	}
	timed := func(deliverAt, expiresAt float64) doctor {
		return func(l *ledger) { l.acks[2].deliverAt, l.acks[2].expiresAt = seconds(deliverAt), seconds(expiresAt) }
	}
	paused := func(eventType string, began float64) doctor {
		return func(l *ledger) { l.pauses = []stop{{"acme", eventType, seconds(began), seconds(30)}} }
	}
	recalled := func(at float64) doctor {
		return func(l *ledger) { l.acks[2].tag, l.recalls = "bad", []recall{{"bad", seconds(at), seconds(at)}} }
	}
	holds := func(l *ledger) { l.endpoints[0].ordered, l.endpoints[0].holds = true, true }
	keptOut := func(l *ledger) { l.acks[2].keptOut = true }
	noToken := func(l *ledger) { l.arrivals[0].lacks = "a token" }
	limited := func(rate float64) doctor { return func(l *ledger) { l.endpoints[0].rate = rate } }
	killed, flapped := during(killWorker, 23, 23), during(flap, 0, 30)

	for _, c := range []struct {
		name    string
		changes []doctor
		want    rule // empty if the ledger is still sound
	}{
		{"untouched", nil, ""},

		{"never arrived", []doctor{without("b")}, lost},
		{"only failed", []doctor{without("c"), with("c", 22, failed)}, lost},
		{"rejected and not shown dead", []doctor{without("c"), with("c", 22, rejected)}, lost},
		{"no delivery for a live endpoint", []doctor{without("c"), noDelivery}, lost},
		{"no delivery for a deleted endpoint", []doctor{without("c"), noDelivery, deleted}, ""},
		{"vanished with its endpoint", []doctor{without("c"), deleted}, lost},
		{"pending", []doctor{without("c"), listed("c", "pending", "")}, stranded},
		{"arrived and still pending", []doctor{listed("c", "pending", "")}, stranded},
		{"rejected and dead", []doctor{without("c"), with("c", 22, rejected), listed("c", "dead", "rejected")}, ""},
		{"dead though never rejected", []doctor{without("c"), listed("c", "dead", "rejected")}, givenUp},
		{"skipped while disabled", []doctor{without("c"), listed("c", "skipped", "endpoint_disabled"), disabled}, ""},
		{"skipped though never disabled", []doctor{without("c"), listed("c", "skipped", "endpoint_disabled")}, givenUp},
		{"dead with its endpoint", []doctor{without("c"), listed("c", "dead", "endpoint_deleted"), deleted}, ""},
		{"dead though never deleted", []doctor{without("c"), listed("c", "dead", "endpoint_deleted")}, givenUp},

		{"an event from nowhere", []doctor{with("z", 30, accepted)}, unknown},
		{"not the published body", []doctor{otherBody}, altered},
		{"repeat with another body", []doctor{killed, with("c", 35, accepted), otherBody}, altered},
		{"repeat with another key", []doctor{killed, with("c", 35, accepted), otherKey}, altered},

		{"repeat after a kill", []doctor{killed, with("c", 35, accepted)}, ""},
		{"repeat with no fault", []doctor{with("c", 35, accepted)}, repeated},
		{"retry with no fault", []doctor{with("a", 10, cancelled)}, repeated},
		{"retry after a failure", []doctor{flapped, with("a", 10, failed)}, ""},
		{"repeat after SIGTERM", []doctor{during(terminate, 22, 23), with("c", 35, accepted)}, repeated},
		{"repeat of what was long recorded", []doctor{during(killWorker, 33, 33), with("c", 45, accepted)}, repeated},
		{"repeat of what came after the kill", []doctor{during(killWorker, 5, 5), with("c", 35, accepted)}, repeated},
		{"repeat after a short timeout", []doctor{flapped, impatient, with("c", 35, accepted)}, ""},
		{"repeat as a frozen node wakes", []doctor{during(freeze, 31, 44), with("c", 45, accepted)}, ""},

		{"overtaken, unordered", []doctor{without("a"), with("a", 25, accepted)}, ""},
		{"overtaken", []doctor{ordered, without("a"), with("a", 25, accepted)}, outOfOrder},
		{"overtaken during a retry", []doctor{ordered, flapped, without("a"), with("a", 19, failed), with("a", 25, accepted)}, outOfOrder},
		{"overtaken by a failed request", []doctor{ordered, flapped, with("c", 10, failed)}, outOfOrder},
		{"an old event repeated", []doctor{ordered, killed, with("a", 35, accepted)}, ""},
		{"going on after a dead letter", []doctor{ordered, without("a"), with("a", 20, rejected), listed("a", "dead", "rejected")}, ""},

		{"held until it is resent", []doctor{holds, with("a", 15, rejected)}, ""},
		{"going on though held", []doctor{holds, without("a"), with("a", 20, rejected), with("a", 25, accepted)}, outOfOrder},

		{"kept out", []doctor{keptOut, noDelivery, without("c")}, ""},
		{"sent though kept out", []doctor{keptOut}, unwanted},
		{"with no token", []doctor{noToken}, unproven},
		{"at its rate", []doctor{limited(1)}, ""},
		{"over its rate", []doctor{limited(0.4)}, overRate},
		{"over its rate as a frozen node wakes", []doctor{limited(0.4), during(freeze, 8, 21.5)}, ""},

		{"overtaken by another key", []doctor{keyed("x", "y"), without("a"), with("a", 25, accepted)}, ""},
		{"overtaken within its key", []doctor{keyed("x", "x"), without("a"), with("a", 25, accepted)}, outOfOrder},

		{"between its times", []doctor{timed(21, 23)}, ""},
		{"before its time", []doctor{timed(23, 0)}, early},
		{"after its expiry", []doctor{timed(0, 20)}, late},
		{"expired", []doctor{timed(0, 20), without("c"), listed("c", "discarded", "expired")}, ""},
		{"expired with no expiry", []doctor{without("c"), listed("c", "discarded", "expired")}, givenUp},
		{"just after a pause", []doctor{paused("", 20.5)}, ""},
		{"during a pause", []doctor{paused("", 19.5)}, unstopped},
		{"during a pause of another type", []doctor{paused("other", 10)}, ""},
		{"just after its recall", []doctor{recalled(21)}, ""},
		{"after its recall", []doctor{recalled(19)}, unrecalled},
		{"recalled", []doctor{recalled(19), without("c"), listed("c", "discarded", "recalled")}, ""},
		{"recalled by nobody", []doctor{without("c"), listed("c", "discarded", "recalled")}, givenUp},

		{"pulled again after its lease", []doctor{without("c"), pulled("c", 22, 23, cancelled), pulled("c", 23.1, 23.6, accepted)}, ""},
		{"pulled again during its lease", []doctor{without("c"), pulled("c", 22, 23, cancelled), pulled("c", 22.9, 23.4, accepted)}, leasedTwice},
		{"pulled beside another", []doctor{pulled("b", 18, 19, cancelled), pulled("c", 18.5, 19.5, cancelled)}, ""},
		{"pulled beside another, though ordered", []doctor{ordered, without("b"), without("c"), pulled("b", 21, 23, accepted), pulled("c", 22, 23, accepted)}, leasedTwice},
		{"pulled again after its ack", []doctor{without("c"), pulled("c", 22, 22.5, accepted), pulled("c", 24, 24.5, accepted)}, repeated},
		{"pulled only by a consumer that crashed", []doctor{without("c"), pulled("c", 22, 23, cancelled)}, lost},

		{"two at once", []doctor{without("c"), with("c", 21.2, accepted)}, overLimit},
		{"beside a cancelled one", []doctor{flapped, with("c", 21.2, cancelled)}, ""},
		{"two as a frozen node wakes", []doctor{during(freeze, 8, 21), without("c"), with("c", 21.2, accepted)}, ""},
		{"three as it wakes", []doctor{during(freeze, 8, 21), with("c", 21.1, failed), with("c", 21.2, failed)}, overLimit},
		{"two while it is frozen", []doctor{during(freeze, 15, 28), without("c"), with("c", 21.2, accepted)}, overLimit},
		{"two well after it woke", []doctor{during(freeze, 5, 18), without("c"), with("c", 21.2, accepted)}, overLimit},
		{"two after a kill", []doctor{during(killWorker, 21, 21), without("c"), with("c", 21.2, accepted)}, overLimit},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := soundLedger()
			for _, change := range c.changes {
				change(&l)
			}
			var want []rule
			if c.want != "" {
				want = []rule{c.want}
			}
			testkit.Equal(t, "broken rules", slices.Sorted(maps.Keys(check(l))), want)
		})
	}
}
