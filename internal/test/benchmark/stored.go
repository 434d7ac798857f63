package main

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/test/rig"
)

// stored compares a full database with an empty one. The node delivers one run, whose rows
// are then multiplied. The keys of later runs fall all over the index that holds the earlier ones.
func (b *bench) stored(ctx context.Context) error {
	w := b.throughputWorkload()
	earlier := &entry{sender: product, workload: w}
	earlier.workload.name = "earlier"
	copies := (b.scaled(b.Stored) - 1) / w.events
	b.printf("\nStored: %d events to %d endpoints, on an empty database and after %d others\n", w.events, w.tenants, (copies+1)*w.events)

	options, err := b.onNewDatabase(ctx, product)
	if err != nil {
		return err
	}
	database, started := b.database, time.Now()
	if err := withNode(ctx, options, func(node *rig.Node) error { return b.measure(ctx, node, earlier) }); err != nil {
		return err
	}
	if err := (history{options.DatabaseURL, w.events, time.Since(started), copies}).multiply(ctx); err != nil {
		return err
	}
	filled, err := b.costSoFar(ctx, nil)
	if err != nil {
		return err
	}
	b.printf("Filled %s in %s.\n", megabytes(filled.disk), time.Since(started).Round(time.Second))
	b.checkIntact(earlier)

	empty, full := &entry{sender: product, variant: "empty", workload: w}, &entry{sender: product, variant: "full", workload: w}
	for run := range b.Runs {
		if err := b.runOnce(ctx, empty); err != nil {
			return err
		}
		b.database, full.workload.name = database, fmt.Sprintf("run%d", run)
		if err := withNode(ctx, options, func(node *rig.Node) error { return b.measure(ctx, node, full) }); err != nil {
			return err
		}
	}
	b.reportRace(empty, full)
	b.checkRatio(full, leastOfEmpty, empty)
	return b.drop(ctx, database)
}
