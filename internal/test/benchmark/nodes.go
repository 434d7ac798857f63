package main

import (
	"context"
	"fmt"
	"slices"

	"example.com/postrider/internal/test/rig"
)

// nodes asks what spreading the same work over many nodes costs the one database.
func (b *bench) nodes(ctx context.Context) error {
	w := b.throughputWorkload()
	one := &entry{sender: product, variant: "one node", workload: w}
	many := &entry{sender: product, variant: "2 API and 4 worker nodes", workload: w}
	b.printf("\nNodes: %d events to %d endpoints, with the publishers dealt to the API nodes\n", w.events, w.tenants)
	for range b.Runs {
		if err := b.runOnce(ctx, one); err != nil {
			return err
		}
		if err := b.runOnCluster(ctx, many, 2, 4); err != nil {
			return err
		}
	}
	b.reportRace(one, many)
	ratio := float64(many.postgresPerDelivery()) / float64(one.postgresPerDelivery())
	b.check(ratio <= mostTimesOneNode, "%s: Postgres's CPU for each event is at most %g times one node's: %.2f", many.title(), mostTimesOneNode, ratio)
	return nil
}

// runOnCluster is runOnce for nodes that have one role each.
func (b *bench) runOnCluster(ctx context.Context, e *entry, apis, workers int) error {
	options, err := b.onNewDatabase(ctx, product)
	if err != nil {
		return err
	}
	roles := append(slices.Repeat([]string{"api"}, apis), slices.Repeat([]string{"worker"}, workers)...)
	var startRest func(started []*rig.Node) error
	startRest = func(started []*rig.Node) error {
		if len(started) == len(roles) {
			return b.measureOn(ctx, started[:apis], started[apis:], e)
		}
		own := options
		own.Settings = slices.Concat(options.Settings, []string{"ROLES=" + roles[len(started)]})
		own.LogFile = fmt.Sprintf("%s.%d", options.LogFile, len(started))
		return withNode(ctx, own, func(node *rig.Node) error { return startRest(append(started, node)) })
	}
	if err := startRest(nil); err != nil {
		return err
	}
	return b.drop(ctx, b.database)
}
