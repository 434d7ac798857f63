package delivery

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// spareTime is how long a job with no lane waits for another.
const spareTime = 3 * time.Second

// work is the body of a lane job. It serves the endpoint that it was made for,
// and then stays a while as a spare for other lanes that wake on this node:
// a new job would cost them more than their webhook does.
func (e *Engine) work(ctx context.Context, job int64, first ids.Endpoint) error {
	defer e.config.Lanes.Dismiss(job)
	term, started := e.lease.Term(), time.Now()
	for next, found := (queue.Offer{Endpoint: first}), true; found && term.Valid(); {
		claim := queue.Claim{Endpoint: next.Endpoint, Job: job, Node: term.Node}
		bell := e.config.Lanes.Attend(claim)
		free, err := e.serve(ctx, term, claim, bell, next)
		if err != nil {
			return fmt.Errorf("serve %s: %w", claim.Endpoint, err)
		}
		// A job that may still hold its lane must end, for the review to free it.
		if !free || time.Since(started) > fullTurn {
			return nil
		}
		next, found = e.awaitVacancy(bell)
	}
	return nil
}

// awaitVacancy leaves half of the node's workers to jobs that wait in River.
func (e *Engine) awaitVacancy(bell *queue.Bell) (next queue.Offer, found bool) {
	timeout := time.After(spareTime)
	for !e.stopping.Load() && e.config.Lanes.Attended() <= e.config.Limits.Lanes/2 {
		select {
		case next = <-e.config.Lanes.Vacancies():
			return next, true
		case <-bell.Rings:
		case <-timeout:
			return next, false
		}
	}
	return next, false
}
