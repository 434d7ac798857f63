package main

import (
	"context"
	"sync/atomic"

	"example.com/postrider/internal/test/rig"
)

// buildBacklog publishes the whole workload to paused endpoints.
func (w workload) buildBacklog(ctx context.Context, node *rig.Node) (*traffic, error) {
	w.endpoint.State = "paused"
	t, err := w.setUp(ctx, node)
	if err != nil {
		return nil, err
	}
	if err := t.publish(ctx); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// activate lets a backlog loose.
func (t *traffic) activate(ctx context.Context) error {
	return t.eachEndpoint(ctx, func(ctx context.Context, n int) error {
		return t.node.Client.PatchEndpoint(ctx, t.endpointIDs[n], rig.EndpointFields{State: "active"})
	})
}

// backlog is the sender's own count of pending deliveries. Counting may cost
// it much, so this is never called while latency is being measured.
func (t *traffic) backlog(ctx context.Context) (int, error) {
	var total atomic.Int64
	err := t.eachEndpoint(ctx, func(ctx context.Context, n int) error {
		endpoint, err := t.node.Client.Endpoint(ctx, t.endpointIDs[n])
		total.Add(endpoint.Health.Backlog)
		return err
	})
	return int(total.Load()), err
}
