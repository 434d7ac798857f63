package main

import (
	"cmp"
	"context"
	"testing"
	"time"
)

// smallNoise is a noise at a size for tests, with the limits that it presses on lowered to match.
type smallNoise struct {
	size     float64
	lasts    time.Duration
	settings []string
	// The noisy tenants must be answered each of want, and nothing else but may. All are regular expressions.
	want []string
	may  string
	// stored is a condition in SQL that must come true once the noise is over.
	stored string
	// repeats lets the quiet tenant make a call again if its connection was closed.
	repeats bool
}

const (
	noisyEvents     = `(SELECT count(*) FROM postrider.events WHERE tenant LIKE 'noisy%')`
	noisyDeliveries = `(SELECT count(*) FROM postrider.deliveries WHERE tenant LIKE 'noisy%')`
	noisyPending    = `(SELECT count(*) FROM postrider.deliveries WHERE tenant LIKE 'noisy%' AND status = 'pending')`
	refusalsStored  = `(SELECT count(*) FROM postrider.refusals)`
	intakeFull      = `(429|200) intake_full`
	// filteredOut says that every event was published, and passed over.
	filteredOut = noisyEvents + ` > 0 AND ` + noisyDeliveries + ` = 0 AND ` + refusalsStored + ` = 0`
)

var smallNoises = map[string]smallNoise{
	"schema": {
		size: 1, want: []string{"event 422 schema_violation", "SQL committed"}, may: intakeFull,
		stored: noisyEvents + ` = 0 AND (SELECT bool_and(code = 'schema_violation') FROM postrider.refusals)`,
	},
	"filter": {
		size: 1, want: []string{"endpoint 422 invalid_value", "event 202", "SQL committed"}, may: intakeFull,
		stored: `NOT EXISTS (SELECT FROM postrider.endpoints WHERE tenant LIKE 'noisy%')`,
	},
	"loops":  {size: 1, want: []string{"event 202", "SQL committed"}, may: intakeFull, stored: filteredOut},
	"outbox": {size: 0.15, want: []string{"SQL committed"}, stored: filteredOut},
	"transform": {
		size: 0.2, want: []string{"event 202"},
		stored: `(SELECT bool_and(reason = 'transform_failed' AND attempt_count = 1) FROM postrider.deliveries WHERE tenant LIKE 'noisy%' AND status <> 'pending')`,
	},
	"gzip": {
		size: 0.1, want: []string{"batch 200$", "batch " + intakeFull},
		stored: noisyEvents + ` > 0 AND ` + noisyDeliveries + ` = ` + noisyEvents,
	},
	"fanout": {
		size: 0.1, want: []string{"batch 200$"}, may: intakeFull,
		stored: noisyEvents + ` > 0 AND ` + noisyDeliveries + ` = 100 * ` + noisyEvents,
	},
	"payloads": {
		size: 0.2, settings: []string{"MAX_PAYLOAD_MEMORY=16MiB"}, want: []string{"event 202"}, may: intakeFull,
		stored: noisyDeliveries + ` > ` + noisyPending,
	},
	"tokens": {
		size: 0.1, want: []string{"batch 200$"},
		stored: noisyPending + ` = 50 AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE tenant LIKE 'noisy%' AND cause <> 'token_failed')`,
	},
	"lock": {
		size: 0.25, want: []string{"batch 200$"},
		stored: `(SELECT count(*) = 5 FROM postrider.deliveries WHERE tenant LIKE 'noisy%' AND status = 'delivered' AND attempt_count = 1)`,
	},
	"recover": {
		// Backlogs are read once a second, so a shorter noise could not bring a refusal.
		size: 0.1, lasts: 2500 * time.Millisecond, settings: []string{"MAX_TENANT_BACKLOG=100", "MAX_BACKLOG=1000"},
		want: []string{"add 200", "recover by key 202"}, may: `^recover (200|403|422|429)|429 too_many_runs`,
		stored: noisyPending + ` BETWEEN 1 AND 999`,
	},
	"search": {
		size: 0.5, want: []string{"search 200"}, may: "search 429",
		stored: noisyEvents + ` > 0`,
	},
	"resends": {
		// A form is refused if all that it counted is delivered before it is confirmed.
		size: 0.25, want: []string{"resend 200"}, may: "resend (409|429)",
		stored: `(SELECT count(*) > 1 FROM postrider.runs WHERE tenant LIKE 'noisy%' AND state = 'running')`,
	},
	"connections": {
		// A new connection has only a moment to show its key, and whether it does is a matter of the machine's speed.
		size: 1, want: []string{"connection opened"}, may: "connection closed by the node", repeats: true,
		stored: `NOT EXISTS (SELECT FROM postrider.deliveries WHERE attempt_count <> 1)`,
	},
}

func TestNoNoiseHurtsTheQuietTenant(t *testing.T) {
	b := openTestBench(t)
	for _, n := range noises {
		t.Run(n.name, func(t *testing.T) {
			small, ok := smallNoises[n.name]
			if !ok {
				t.Fatal("this noise has no small version")
			}
			n.settings = small.settings
			// With so long a grace, the noise goes on until the quiet tenant is served, however slow the machine is.
			tried := trial{noise: n, tenants: 1, size: small.size, noisy: small.lasts, grace: patience}
			err := b.inNeighbourhood(t.Context(), tried, func(ctx context.Context, h *neighbourhood) error {
				h.quiet.repeats = small.repeats
				d := h.disturb(ctx)
				if d.unserved != nil || d.unended != nil || ctx.Err() != nil {
					t.Errorf("unserved: %v; unended: %v; the node ended: %t\n%s", d.unserved, d.unended, ctx.Err() != nil, h.node.LogTail())
				}
				small.check(ctx, t, h)
				spent, err := h.quiet.spentAttempts(ctx)
				if spent > 0 || h.quiet.refusals.total() > 0 {
					t.Errorf("the quiet tenant wasted %d attempts, and its failed calls were [%s]", spent, &h.quiet.refusals)
				}
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func (s smallNoise) check(ctx context.Context, t *testing.T, h *neighbourhood) {
	t.Helper()
	allowed := cmp.Or(s.may, "^$")
	for _, want := range s.want {
		if allowed += "|" + want; h.answers.matching(want) == 0 {
			t.Errorf("no answer was %q: %s", want, &h.answers)
		}
	}
	if h.answers.matching(allowed) != h.answers.total() {
		t.Errorf("not every answer was one of %q: %s", allowed, &h.answers)
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var holds bool
	var err error
	poll(waiting, func() bool {
		err = h.quiet.db.QueryRow(ctx, "SELECT coalesce("+s.stored+", false)").Scan(&holds)
		return holds || err != nil
	})
	if !holds {
		t.Errorf("it never held that %s (%v)", s.stored, err)
	}
}
