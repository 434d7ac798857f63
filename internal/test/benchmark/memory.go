package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/postrider/internal/test/rig"
)

const memoryLimit = 300_000_000

// footprint is the node's peak resident memory in one situation.
type footprint struct {
	title    string
	peakRSS  int64
	evidence string // that the situation was what the title says
	inForce  bool
}

// memory measures peak RSS behind a deep backlog and behind large payloads.
func (b *bench) memory(ctx context.Context) error {
	b.printf("\nMemory: peak resident size of the process\n")
	var footprints []footprint
	err := b.withSender(ctx, product, func(node *rig.Node) (err error) {
		footprints, err = b.measureLargePayloads(ctx, node)
		return err
	})
	if err != nil {
		return err
	}
	deep, err := b.measureDeepBacklog(ctx)
	if err != nil {
		return err
	}
	footprints = append(footprints, footprint{
		title:    fmt.Sprintf("%d deliveries published and waiting", deep.deliveries()),
		peakRSS:  deep.peakRSS,
		evidence: fmt.Sprintf("%d waiting, %d requests open (median)", deep.waiting, median(deep.open)),
		inForce:  deep.inForce() && deep.peakRSS > 0,
	})

	rows := []string{"situation\tpeak RSS\tobserved"}
	for _, f := range footprints {
		rows = append(rows, f.title+"\t"+megabytes(f.peakRSS)+"\t"+f.evidence)
	}
	b.table(rows)
	for _, f := range footprints {
		b.check(f.inForce && f.peakRSS < memoryLimit, "%s: in force, and under %s", f.title, megabytes(memoryLimit))
	}
	return nil
}

// measureLargePayloads takes one backlog through three phases: published, sent
// to receivers that hang, and sent again once they answer. Every endpoint has a
// payload of its own, so the sender has nothing to share between them.
func (b *bench) measureLargePayloads(ctx context.Context, node *rig.Node) ([]footprint, error) {
	mended := make(chan struct{})
	endpoints := b.scaled(1000)
	w := workload{
		name: "large", tenants: endpoints, fanOut: 1, behaviour: hangUntil(mended),
		events: endpoints, payloadSize: maxPayloadSize, publishers: 8,
	}
	var footprints []footprint
	endPhase := func(phase string, inForce bool, evidence string) error {
		usage, err := node.Usage()
		if err != nil {
			return err
		}
		title := fmt.Sprintf("%d endpoints owed 1 MiB each, %s", endpoints, phase)
		footprints = append(footprints, footprint{title: title, peakRSS: usage.PeakRSS, evidence: evidence, inForce: inForce})
		return node.ResetPeakRSS()
	}

	b.printf("  publishing %d payloads of 1 MiB\n", w.events)
	t, err := w.buildBacklog(ctx, node)
	if err != nil {
		return nil, err
	}
	defer t.close()
	if err := endPhase("publishing", true, fmt.Sprintf("%d accepted from %d publishers", w.events, w.publishers)); err != nil {
		return nil, err
	}

	open, waiting, err := t.observe(ctx, time.Duration(max(b.scaled(10), 2))*time.Second)
	if err != nil {
		return nil, err
	}
	evidence := fmt.Sprintf("%d waiting, %d requests open (median), %d at most", waiting, median(open), slices.Max(open))
	if err := endPhase("hung", waiting == w.deliveries() && median(open) > 0, evidence); err != nil {
		return nil, err
	}

	mendedAt := time.Now()
	close(mended)
	if err := t.ledger.await(ctx, patience); err != nil {
		return nil, err
	}
	result := t.ledger.tally()
	evidence = fmt.Sprintf("%d arrived in %.1f s, %d lost, %d wrong",
		result.arrived, max(0, result.lastArrival.Sub(mendedAt)).Seconds(), result.lost, result.wrong)
	err = endPhase("answering", result.intact(), evidence)
	return footprints, err
}

// observe activates a backlog and samples its open requests for a while.
func (t *traffic) observe(ctx context.Context, length time.Duration) (open []int64, waiting int, err error) {
	if err := t.activate(ctx); err != nil {
		return nil, 0, err
	}
	stopWatching := watch(t.receiver.open.Load)
	err = sleep(ctx, length)
	open = stopWatching()
	if err != nil {
		return nil, 0, err
	}
	waiting, err = t.backlog(ctx)
	return open, waiting, err
}
