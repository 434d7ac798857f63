package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
)

// pull times events from publish to a waiting pull's answer, while many others wait.
func (b *bench) pull(ctx context.Context) error {
	waiting, events := b.scaled(1000), b.scaled(300)
	b.printf("\nPull: %d waiting pulls, each for an endpoint of its own, and %d events one after another\n\n", waiting, events)
	options, err := b.onNewDatabase(ctx, product)
	if err != nil {
		return err
	}
	other := options
	other.LogFile = filepath.Join(b.workDir, b.database+"_other.log")
	if err := withNode(ctx, options, func(node *rig.Node) error {
		return withNode(ctx, other, func(otherNode *rig.Node) error { return b.measurePulls(ctx, node, otherNode, waiting, events) })
	}); err != nil {
		return err
	}
	return b.drop(ctx, b.database)
}

func (b *bench) measurePulls(ctx context.Context, node, other *rig.Node, waiting, events int) error {
	const maxMedian = 50 * time.Millisecond
	ctx, cancel := context.WithCancelCause(ctx)
	var consumers sync.WaitGroup
	defer consumers.Wait()
	defer cancel(nil)
	arrivals := make(chan time.Time, 1)
	for i := range waiting {
		endpoint, err := node.Client.CreatePullEndpoint(ctx, rig.EndpointFields{Tenant: fmt.Sprint("puller-", i)})
		if err != nil {
			return errors.Join(err, context.Cause(ctx))
		}
		consumers.Go(func() { cancel(consume(ctx, node.Client, endpoint, arrivals)) })
	}

	// A connection that a waiting pull held would be in use at every look. The nodes' upkeep is at only some.
	var inUse []int64
	for range 40 {
		var count int64
		if err := errors.Join(sleep(ctx, 50*time.Millisecond), b.admin.QueryRow(ctx,
			`SELECT count(*) FROM pg_stat_activity WHERE datname = $1 AND backend_type = 'client backend' AND state <> 'idle'`, b.database).Scan(&count)); err != nil {
			return errors.Join(err, context.Cause(ctx))
		}
		inUse = append(inUse, count)
	}
	b.check(median(inUse) == 0, "%d waiting pulls hold no database connection: %d in use at the median", waiting, median(inUse))

	for _, publisher := range []struct {
		where string
		node  *rig.Node
	}{{"the same node", node}, {"another node", other}} {
		var latencies []time.Duration
		for n := range events {
			start := time.Now()
			if _, err := publisher.node.Client.Publish(ctx, rig.Event{
				Tenant: fmt.Sprint("puller-", n%waiting), Type: "bench.pull", IdempotencyKey: fmt.Sprint(publisher.where, n), Payload: []byte(`{}`),
			}); err != nil {
				return errors.Join(err, context.Cause(ctx))
			}
			select {
			case at := <-arrivals:
				latencies = append(latencies, at.Sub(start))
			case <-time.After(patience):
				return errors.New("an event was never pulled")
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		b.check(median(latencies) <= maxMedian, "published on %s, p50 within %s: %s, and p99 %s",
			publisher.where, millis(maxMedian), millis(median(latencies)), millis(percentile(latencies, 99)))
	}
	return nil
}

// consume acknowledges what it pulls, and then says when that arrived.
func consume(ctx context.Context, api *rig.Client, from rig.PullEndpoint, arrivals chan<- time.Time) error {
	terms := rig.PullTerms{Max: 100, Wait: client.Duration(30 * time.Second), Lease: client.Duration(time.Minute)}
	for {
		pulled, err := api.Pull(ctx, from, terms)
		if err != nil {
			return err
		}
		if at := time.Now(); len(pulled) > 0 {
			if _, err := api.Settle(ctx, from, "ack", pulled); err != nil {
				return err
			}
			select {
			case arrivals <- at:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}
