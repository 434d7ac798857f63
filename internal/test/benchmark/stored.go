package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/test/rig"
)

// stored compares a full database with an empty one. The node itself fills it,
// and the keys of later runs fall all over the index that holds the first.
func (b *bench) stored(ctx context.Context) error {
	w := b.throughputWorkload()
	earlier := &entry{sender: product, workload: w}
	earlier.workload.name, earlier.workload.events = "earlier", b.scaled(2_000_000)
	earlier.workload.batch, earlier.workload.publishers = 100, 8
	b.printf("\nStored: %d events to %d endpoints, on an empty database and after %d others\n", w.events, w.tenants, earlier.workload.events)

	options, err := b.onNewDatabase(ctx, product)
	if err != nil {
		return err
	}
	database, started := b.database, time.Now()
	if err := withNode(ctx, options, func(node *rig.Node) error { return b.measure(ctx, node, earlier) }); err != nil {
		return err
	}
	if err := vacuum(ctx, options.DatabaseURL); err != nil {
		return err
	}
	b.printf("Filled %s in %s, at %.0f events/s.\n", megabytes(earlier.costs[0].disk), time.Since(started).Round(time.Second), earlier.rate())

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
	b.checkRatio(full, 0.85, empty)
	_, err = b.admin.Exec(ctx, "DROP DATABASE "+database+" WITH (FORCE)")
	return err
}

// vacuum does now what autovacuum would have done while the events came in over days.
func vacuum(ctx context.Context, databaseURL string) error {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, `VACUUM (ANALYZE)`)
	return err
}
