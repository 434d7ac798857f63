package main

import (
	"context"
	"time"

	"example.com/postrider/internal/test/rig"
)

const (
	outageBacklog = 2000
	outageLength  = 5 * time.Second
	// outageRequests is the number that a failing endpoint must stay under.
	outageRequests = 100
)

// recovery lets a backlog loose on a failing endpoint, then mends the endpoint
// without telling the sender. It takes seconds, so --scale leaves it whole.
func (b *bench) recovery(ctx context.Context) error {
	b.printf("\nRecovery: an endpoint with %d waiting answers 500 for %s, then recovers\n\n", outageBacklog, outageLength)
	mended := make(chan struct{})
	w := workload{
		name: "failing", tenants: 1, fanOut: 1, behaviour: failUntil(mended),
		events: outageBacklog, payloadSize: usualPayloadSize, publishers: usualPublishers,
	}
	return b.withSender(ctx, product, func(node *rig.Node) error {
		t, err := w.buildBacklog(ctx, node)
		if err != nil {
			return err
		}
		defer t.close()
		if err := t.activate(ctx); err != nil {
			return err
		}
		if err := waitFor(ctx, "the first request", func() bool { return t.receiver.requests.Load() > 0 }); err != nil {
			return err
		}
		if err := sleep(ctx, outageLength); err != nil {
			return err
		}
		requests := t.receiver.requests.Load()
		endpoint, err := node.Client.Endpoint(ctx, t.endpointIDs[0])
		if err != nil {
			return err
		}

		mendedAt := time.Now()
		close(mended)
		if err := t.ledger.await(ctx, patience); err != nil {
			return err
		}
		result, health := t.ledger.tally(), endpoint.Health
		b.check(health.Backlog == outageBacklog, "the trouble is in force: %d waiting, breaker %s", health.Backlog, health.Breaker)
		b.check(requests < outageRequests, "it gets fewer than %d requests in its first %s: %d", outageRequests, outageLength, requests)
		b.check(result.intact(), "it gets everything unaided: %d of %d, %.1f s after it recovered (%d duplicate, %d wrong)",
			result.arrived, outageBacklog, max(0, result.lastArrival.Sub(mendedAt)).Seconds(), result.duplicates, result.wrong)
		return nil
	})
}
