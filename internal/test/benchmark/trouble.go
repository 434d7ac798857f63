package main

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/test/rig"
)

// trouble is a backlog behind endpoints that misbehave.
type trouble struct {
	title string
	workload
	// leadIn is how many requests are answered before the trouble begins.
	leadIn int
}

func (b *bench) manyHungEndpoints() trouble {
	const owedEach = 100
	endpoints := b.scaled(200)
	return trouble{
		title: fmt.Sprintf("%d hung endpoints", endpoints),
		workload: workload{
			name: "hung", tenants: endpoints, fanOut: 1, behaviour: hangUntil(nil),
			events: endpoints * owedEach, payloadSize: usualPayloadSize, publishers: usualPublishers,
		},
	}
}

func (b *bench) oneSlowEndpoint() trouble {
	return trouble{
		title: "1 slow endpoint (1 s an answer)",
		workload: workload{
			name: "slow", tenants: 1, fanOut: 1, behaviour: answerAfter(time.Second),
			events: max(b.scaled(500_000), 2000), payloadSize: usualPayloadSize, publishers: usualPublishers,
		},
	}
}

// oneGreedyTenant has endpoints that answer well before they hang. Windows
// grow only with success, so endpoints that hung from the start would never
// ask for their max_concurrency.
func (b *bench) oneGreedyTenant() trouble {
	const concurrency = 200
	endpoints := min(b.scaled(100), 100) // the most that a tenant may have
	return trouble{
		title: fmt.Sprintf("1 tenant, %d hung endpoints at max_concurrency %d", endpoints, concurrency),
		workload: workload{
			name: "greedy", tenants: 1, fanOut: endpoints, behaviour: answerFirst(concurrency, hangUntil(nil)),
			endpoint: rig.EndpointFields{MaxConcurrency: concurrency},
			events:   2 * concurrency, payloadSize: usualPayloadSize, publishers: usualPublishers,
		},
		leadIn: endpoints * concurrency,
	}
}

// troubleResult is the healthy endpoints' tally beside a trouble, with the
// evidence that the trouble was in force.
type troubleResult struct {
	trouble
	healthy tally
	open    []int64 // samples of the troubled endpoints' open requests
	waiting int     // their backlog afterwards, by the sender's count
	peakRSS int64   // over the node's whole life; 0 without /proc
}

// inForce allows for the few deliveries that a slow endpoint gets through.
func (r troubleResult) inForce() bool {
	return median(r.open) >= int64(r.endpoints()) && r.waiting >= (r.deliveries()-r.leadIn)*9/10
}

func (b *bench) measureBeside(ctx context.Context, tr trouble) (troubleResult, error) {
	b.printf("  %s: building a backlog of %d\n", tr.title, tr.deliveries())
	result := troubleResult{trouble: tr}
	err := b.withSender(ctx, product, func(node *rig.Node) error {
		t, err := tr.buildBacklog(ctx, node)
		if err != nil {
			return err
		}
		defer t.close()
		if err := t.activate(ctx); err != nil {
			return err
		}
		err = waitFor(ctx, "a request open at each troubled endpoint", func() bool {
			return t.ledger.arrivals() >= tr.leadIn && t.receiver.open.Load() >= int64(tr.endpoints())
		})
		if err != nil {
			return fmt.Errorf("%w: %d answered, %d open", err, t.ledger.arrivals(), t.receiver.open.Load())
		}

		stopWatching := watch(t.receiver.open.Load)
		result.healthy, err = b.measureHealthy(ctx, node)
		result.open = stopWatching()
		if err != nil {
			return err
		}
		if usage, err := node.Usage(); err == nil {
			result.peakRSS = usage.PeakRSS
		}
		result.waiting, err = t.backlog(ctx)
		return err
	})
	return result, err
}

func (b *bench) measureDeepBacklog(ctx context.Context) (troubleResult, error) {
	if b.deepBacklog == nil {
		result, err := b.measureBeside(ctx, b.oneSlowEndpoint())
		if err != nil {
			return result, err
		}
		b.deepBacklog = &result
	}
	return *b.deepBacklog, nil
}
