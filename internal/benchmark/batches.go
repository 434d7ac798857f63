package main

import (
	"context"
	"fmt"

	"example.com/postrider/internal/rig"
)

const (
	batchSize       = 100
	batchPublishers = 8
	minBatchGain    = 1.5
)

// batches sends the same events one a request and a hundred a request, in turn.
func (b *bench) batches(ctx context.Context) error {
	single := b.throughputWorkload()
	batched := single
	batched.batch, batched.publishers = batchSize, batchPublishers
	b.printf("\nBatches: %d events of %d bytes to %d endpoints, first publish to last arrival\n", single.events, single.payloadSize, single.endpoints())

	workloads, results := []workload{single, batched}, []*series{{}, {}}
	for range b.Runs {
		for i, w := range workloads {
			if err := b.withSender(ctx, product, func(node *rig.Node) error { return results[i].measure(ctx, node, w) }); err != nil {
				return err
			}
		}
	}
	rows := []string{fmt.Sprintf("events a request\tpublishers\tevents/s (median of %d)\tlost\tduplicate\twrong", b.Runs)}
	intact := true
	for i, s := range results {
		rows = append(rows, fmt.Sprintf("%d\t%d\t%.0f\t%d\t%d\t%d", max(1, workloads[i].batch), workloads[i].publishers, median(s.rates), s.lost, s.duplicates, s.wrong))
		intact = intact && s.lost == 0 && s.wrong == 0
	}
	b.table(rows)
	gain := median(results[1].rates) / median(results[0].rates)
	b.check(intact, "every event arrives, unaltered and at its own endpoint")
	b.check(gain >= minBatchGain, "batches of %d deliver at least %g times as fast as single events: %.2f", batchSize, minBatchGain, gain)
	return nil
}
