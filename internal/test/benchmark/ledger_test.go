package main

import (
	"slices"
	"testing"
	"time"
)

func TestLedgerCounts(t *testing.T) {
	type arrival struct{ event, endpoint int }
	// Tenant 0 has endpoints 0 and 1 and event 0; tenant 1 has the rest.
	all := []arrival{{0, 0}, {0, 1}, {1, 2}, {1, 3}}
	for name, test := range map[string]struct {
		arrivals                []arrival
		lost, duplicates, wrong int
	}{
		"everything once":                  {arrivals: all},
		"nothing":                          {lost: 4},
		"one missing":                      {arrivals: all[1:], lost: 1},
		"one twice":                        {arrivals: slices.Concat(all, all[:1]), duplicates: 1},
		"a duplicate does not hide a loss": {arrivals: slices.Concat(all[1:], all[3:]), lost: 1, duplicates: 1},
		"at another tenant's endpoint":     {arrivals: slices.Concat(all[1:], []arrival{{0, 2}}), lost: 1, wrong: 1},
		"out of range":                     {arrivals: slices.Concat(all, []arrival{{2, 0}, {-1, 0}, {0, -1}}), wrong: 3},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLedger(2, 2, 2)
			l.publish(0, time.Now())
			l.publish(1, time.Now())
			for _, a := range test.arrivals {
				l.arrive(a.event, a.endpoint, time.Now())
			}
			if err := l.await(t.Context(), time.Millisecond); err != nil {
				t.Fatal(err)
			}
			got := l.tally()
			if got.lost != test.lost || got.duplicates != test.duplicates || got.wrong != test.wrong {
				t.Errorf("lost, duplicates, wrong = %d, %d, %d; want %d, %d, %d",
					got.lost, got.duplicates, got.wrong, test.lost, test.duplicates, test.wrong)
			}
			if want := test.lost+test.wrong == 0; got.intact() != want {
				t.Errorf("intact = %t, want %t", got.intact(), want)
			}
		})
	}
}

func TestLedgerTimesFirstArrivals(t *testing.T) {
	l := newLedger(2, 1, 1)
	start := time.Now()
	at := func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
	l.publish(1, at(10))
	l.publish(0, at(11))
	l.arrive(1, 0, at(12))
	l.arrive(0, 0, at(14))
	l.arrive(0, 0, at(99))

	got := l.tally()
	if want := []time.Duration{3 * time.Second, 2 * time.Second}; !slices.Equal(got.latencies, want) {
		t.Errorf("latencies = %v, want %v", got.latencies, want)
	}
	if got.perSecond() != 0.5 {
		t.Errorf("2 arrivals in 4 s = %g a second", got.perSecond())
	}
}
