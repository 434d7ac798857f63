package faulttest

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	openingSpan   = 35 * time.Second
	openingFaults = 24
	// mostEventsASecond is what two cores keep up with amid the faults.
	mostEventsASecond = 1400
)

// TestFaults is the short run. With -faults it goes on to time recoveries, and
// then to faults at random.
func TestFaults(t *testing.T) {
	t.Parallel()
	samples, random := 0, 0
	if *faultsFlag > openingFaults {
		samples = min(1+*faultsFlag/100, 5)
		random = max(0, *faultsFlag-openingFaults-samples*sampleFaults)
	}
	// The storm is drawn out to last as long as the load, so that no part of that has it easy.
	span, interval := openingSpan+time.Duration(samples)*sampleSpan, faultInterval
	if random > 0 {
		interval = max(interval, (time.Duration(*eventsFlag)*time.Second/mostEventsASecond-span)/time.Duration(random))
	}
	span += time.Duration(random) * interval

	l := play(startCluster(t, true), *eventsFlag, span, func(r *run) {
		r.opening()
		r.timeRecoveries(samples)
		r.storm(random, interval)
	})

	if len(l.faults) < *faultsFlag {
		t.Errorf("the run had %d faults, want %d", len(l.faults), *faultsFlag)
	}
	if len(l.acks) < *eventsFlag {
		t.Errorf("the run had %d events, want %d", len(l.acks), *eventsFlag)
	}
	for _, s := range split(l) {
		answered := func(want answer) bool {
			return slices.ContainsFunc(s.arrivals, func(r arrival) bool { return r.answer == want })
		}
		if !strings.HasPrefix(s.name, "doomed") && !answered(accepted) || s.holds && !answered(rejected) {
			t.Errorf("%s was not put to the test", s.name)
		}
	}
	if !slices.ContainsFunc(l.arrivals, func(r arrival) bool { return r.asked > 0 && r.answer == cancelled }) {
		t.Error("no consumer crashed with what it had pulled")
	}
	for k := range weights {
		if !slices.ContainsFunc(l.faults, func(f fault) bool { return f.kind == k }) {
			t.Errorf("the run had no fault of the kind %q", k)
		}
	}
}

func TestNoFaultsNoRepeats(t *testing.T) {
	t.Parallel()
	play(startCluster(t, false), 2000, 9*time.Second, nil)
}

// These faults have a run to themselves, where no crash can excuse a repeat.
func TestOrderlyFaultsRepeatNothing(t *testing.T) {
	t.Parallel()
	play(startCluster(t, false), 1000, 4*time.Second, func(r *run) {
		for _, step := range []func(){
			func() { r.terminate(allRoles) },
			func() { r.cutConnections("node%") },
			func() { r.terminate(workerOnly) },
			func() { r.kill(apiOnly, 0) },
			r.editAll,
			r.recall,
		} {
			pause(r.ctx, 500*time.Millisecond)
			step()
		}
	})
}

// opening has every kind of fault. Its order makes sure that the node which is
// frozen, and then the one which is killed, holds every lane that has a backlog.
func (r *run) opening() {
	after := func(delay time.Duration, do func()) func() {
		return func() { pause(r.ctx, delay); do() }
	}
	together(
		after(time.Second, r.editAll),
		after(time.Second, func() { r.delete(&r.doomed[0]) }),
		func() { r.misbehave(r.troubled[0], hang, 3*time.Second) },
		func() { r.misbehave(r.troubled[1], reset, 3*time.Second) },
		func() { r.misbehave(r.controlled[1], flap, 3*time.Second) },
		func() { r.pauseSending(r.controlled[2], "", 3*time.Second) },
		func() { r.misbehave(r.troubled[2], flap, 3*time.Second) },
		func() { r.misbehave(r.orderedAndTroubled(), flap, 3*time.Second) },
		after(time.Second, func() { r.terminate(workerOnly) }),
	)
	together(
		func() { r.freeze(allRoles) },
		after(2*time.Second, func() { r.kill(apiOnly, 0) }),
		after(5*time.Second, func() { r.delete(&r.doomed[1]) }),
		// These come while nobody serves the lanes, and hold for the node that takes them over.
		after(4*time.Second, func() { r.pauseSending(r.controlled[0], otherType, 9*time.Second) }),
		after(6*time.Second, r.recall),
	)
	pause(r.ctx, wakeOverlap+2*time.Second) // time for a node that ignored the fence to show itself
	together(
		func() { r.kill(workerOnly, time.Second) },
		after(2*time.Second, func() { r.cutConnections("node%") }),
		after(4*time.Second, func() { r.crashPostgres(time.Second) }),
	)
	together(
		func() { r.pauseSending(r.controlled[1], "", 5*time.Second) },
		func() { r.pauseSending(r.controlled[2], usualType, 5*time.Second) },
		after(time.Second, func() { r.recall(); r.failOver() }),
	)
}

func (r *run) editAll() {
	var all []func()
	for i, change := range edits {
		all = append(all, func() { r.edit(r.edited[i%len(r.edited)], change, time.Second) })
	}
	together(all...)
}

func together(steps ...func()) {
	var running sync.WaitGroup
	for _, step := range steps {
		running.Go(step)
	}
	running.Wait()
}
