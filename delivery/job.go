package delivery

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// spareTime is how long a job with no lane waits for another.
const spareTime = 3 * time.Second

// work is the body of a lane job. It serves the endpoint that it was made for,
// and then stays a while as a spare for other lanes that wake on this node:
// a new job would cost them more than their webhook does. With 10,000 endpoints
// that is worth a third of the throughput.
func (e *Engine) work(ctx context.Context, job int64, first ids.Endpoint) error {
	defer e.config.Queue.Unregister(job)
	term, started := e.lease.Term(), time.Now()
	for next, found := (queue.Offer{Endpoint: first}), true; found && term.Valid(); {
		claim := queue.Claim{Endpoint: next.Endpoint, Job: job, Node: term.Node}
		inbox := e.config.Queue.Register(claim)
		free, err := e.serve(ctx, term, claim, inbox, next)
		if err != nil {
			return fmt.Errorf("serve %s: %w", claim.Endpoint, err)
		}
		// A job that may still hold its lane must end, for the review to free it.
		if !free || time.Since(started) > lane.FullTurn {
			return nil
		}
		next, found = e.awaitLane(inbox)
	}
	return nil
}

// awaitLane leaves half of the node's workers to jobs that wait in River.
func (e *Engine) awaitLane(inbox *queue.Inbox) (next queue.Offer, found bool) {
	timeout := time.After(spareTime)
	for !e.stopping.Load() && e.config.Queue.Registered() <= e.config.Limits.Lanes/2 {
		select {
		case next = <-e.config.Queue.Unserved():
			return next, true
		case <-inbox.Nudges:
		case <-timeout:
			return next, false
		}
	}
	return next, false
}
