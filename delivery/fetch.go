package delivery

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/share/turns"
)

// memoryPatience is how long a fetch waits for memory.
const memoryPatience = time.Second

// fetch reads the front of a lane, and loads what can be sent now.
func (e *Engine) fetch(r *lane.FetchRequest) (result lane.FetchResult) {
	ctx := turns.For(e.life, r.Target.Tenant)
	if result.CaughtUp, result.Err = e.prepare(ctx, r); result.Err != nil {
		return result
	}
	if result.View, result.Err = e.reads.Do(ctx, r.Read); result.Err != nil {
		return result
	}
	if instead, outdated := e.checkView(ctx, r, result.View); outdated {
		return instead
	}
	if result.Tidied, result.Err = e.tidy(ctx, r, result.View); result.Err != nil {
		return result
	}
	result.View = r.WithLeases(result.View)

	chosen, wantsProbe := r.Choose(result.View, e.lease.Now())
	if wantsProbe {
		picked, err := e.config.Queue.FindProbe(ctx, *r.Probe, chosen[0])
		if err != nil {
			return lane.FetchResult{Err: err}
		}
		chosen = r.ChooseProbe(picked, chosen[0], e.lease.Now())
	}
	reserved := r.Reserve(chosen, e.awaitMemory)
	if result.Loaded, result.Err = e.load(ctx, r.Target, reserved); result.Err != nil {
		r.Unreserve(reserved)
		return result
	}
	// After a slow load the read would soon be too old to act on, so it is confirmed.
	if len(reserved) > 0 && e.lease.Now().Sub(result.At) > lane.FreshFor/2 {
		row, err := e.reads.Do(ctx, queue.ReadRequest{Tenant: r.Read.Tenant, Endpoint: r.Read.Endpoint, Limit: 1})
		if err == nil && row.Job == r.Claim.Job && !r.Outdates(row) {
			result.At = row.At
		}
	}
	result.LoadedAt, result.ShortOfMemory = e.lease.Now(), len(reserved) < len(chosen)
	return result
}

// prepare does what must come before a read.
func (e *Engine) prepare(ctx context.Context, r *lane.FetchRequest) (caughtUp bool, err error) {
	if r.Target.Pull {
		leases, err := e.config.Pulls.Lapse(ctx, r.Target)
		r.SeeLeases(leases)
		return false, err
	}
	if at := r.Row.InterruptedAt; !at.IsZero() {
		err = e.config.Queue.MarkInterrupted(ctx, r.Claim, r.Target.Ordered, at)
	}
	if err != nil || !r.CatchUp {
		return false, err
	}
	return e.config.Queue.CatchUp(ctx, r.Claim.Endpoint)
}

// checkView returns another result if the view shows that the lane is lost or was edited.
func (e *Engine) checkView(ctx context.Context, r *lane.FetchRequest, view queue.View) (instead lane.FetchResult, outdated bool) {
	switch {
	case view.Job != r.Claim.Job:
		return lane.FetchResult{Ousted: true}, true
	case r.Outdates(view):
		return e.reload(ctx, r.Claim), true
	}
	return instead, false
}

func (e *Engine) reload(ctx context.Context, claim queue.Claim) lane.FetchResult {
	row, err := e.config.Queue.Reread(ctx, claim)
	if errors.Is(err, pgx.ErrNoRows) {
		return lane.FetchResult{Ousted: true}
	}
	if err != nil {
		return lane.FetchResult{Err: err}
	}
	targets, err := e.config.Endpoints.Targets(ctx, claim.Endpoint)
	return lane.FetchResult{Err: err, Edited: &lane.Endpoint{Row: row, Target: targets[claim.Endpoint]}}
}

func (e *Engine) awaitMemory(claim capacity.Claim) bool {
	ctx, cancel := context.WithTimeout(e.life, memoryPatience)
	defer cancel()
	return e.resources.Memory.Take(ctx, claim)
}

func (e *Engine) load(ctx context.Context, target *endpoints.Target, deliveries []queue.Waiting) ([]queue.Loaded, error) {
	if len(deliveries) == 0 {
		return nil, nil
	}
	request := queue.LoadRequest{Tenant: target.Tenant, Deliveries: deliveries, WithoutTags: target.Transform == nil}
	if bytes := lane.LoadWeight(request); bytes > 256<<10 && bytes/len(deliveries) > lane.SmallPayload {
		return e.largeLoads.Do(ctx, request)
	}
	return e.loads.Do(ctx, request)
}
