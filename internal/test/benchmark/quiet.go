package main

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/test/rig"
)

// latency times events from publish to arrival on a node with little to do.
func (b *bench) latency(ctx context.Context) error {
	const rate, maxRatio = 100, 5
	w := b.throughputWorkload()
	w.rate, w.events = rate, b.scaled(10*rate)
	sparse := w
	sparse.tenants = w.events
	b.printf("\nLatency: %d events/s, %d runs of %d events, publish to arrival\n", rate, b.Runs, w.events)
	ours, relay := besideRelay(fmt.Sprintf("%d endpoints", w.tenants), w)
	oursSparse, relaySparse := besideRelay("each to an idle endpoint", sparse)
	entries := []*entry{ours, relay, oursSparse, relaySparse}
	if err := b.runInTurn(ctx, entries); err != nil {
		return err
	}
	rows := []string{"sender\tp50\tp99"}
	for _, e := range entries {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s", e.title(), millis(median(e.latencies)), millis(percentile(e.latencies, 99))))
	}
	b.table(rows)
	b.checkIntact(entries...)
	ratio := float64(median(ours.latencies)) / float64(median(relay.latencies))
	b.check(ratio <= maxRatio, "%s: p50 within %d times the relay's: %.2f", ours.title(), maxRatio, ratio)
	return nil
}

// idle measures a node whose endpoints have each had an event, and now have none.
func (b *bench) idle(ctx context.Context) error {
	const maxCPU, maxRSS = 2.0, 60e6
	const calmDown, span = 15 * time.Second, time.Minute // so that each span has a visit from autovacuum
	w := b.throughputWorkload()
	w.tenants, w.events = b.scaled(10_000), b.scaled(10_000)
	b.printf("\nIdle: %d endpoints, %d spans of %s, from %s after each had an event\n\n", w.tenants, b.Runs, span, calmDown)
	return b.withSender(ctx, product, func(node *rig.Node) error {
		first := &entry{sender: product, workload: w}
		if err := b.measure(ctx, node, first); err != nil {
			return err
		}
		b.checkIntact(first)
		if err := sleep(ctx, calmDown); err != nil {
			return err
		}
		var own, total []float64
		var resident []int64
		for range b.Runs {
			spent, err := b.costOf(ctx, node, func() error { return sleep(ctx, span) })
			if err != nil {
				return err
			}
			usage, err := node.Usage()
			if err != nil {
				return err
			}
			own, total = append(own, 100*spent.own.Seconds()/span.Seconds()), append(total, 100*(spent.own+spent.postgres).Seconds()/span.Seconds())
			resident = append(resident, usage.RSS)
		}
		b.check(median(total) < maxCPU, "under %g%% of a core, Postgres included: %.2f%%, of which the process %.2f%%", maxCPU, median(total), median(own))
		b.check(median(resident) < maxRSS, "the process is under %s: %s", megabytes(maxRSS), megabytes(median(resident)))
		return nil
	})
}
