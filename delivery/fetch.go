package delivery

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
)

// memoryPatience is how long a fetch waits for memory. With the time that a
// loaded delivery may wait, it keeps what a lane acts on less than two seconds old.
const memoryPatience = time.Second

// fetch reads the front of a lane, and loads what can be sent now.
func (e *Engine) fetch(r *lane.FetchRequest) (result lane.FetchResult) {
	ctx := turns.For(e.life, r.Target.Tenant)
	if result.CaughtUp, result.Err = e.tidy(ctx, r); result.Err != nil {
		return result
	}
	switch result.View, result.Err = e.reads.Do(ctx, r.Read); {
	case result.Err != nil:
		return result
	case result.Job != r.Claim.Job:
		return lane.FetchResult{Ousted: true}
	case result.Revision != r.Row.Revision:
		return e.reload(ctx, r.Claim)
	}
	if seen := r.ToRetire(result.Front); len(seen) > 0 {
		if result.MoreToRetire, result.Err = e.retire(ctx, r, seen); result.Err != nil {
			return result
		}
	}

	chosen, wantsProbe := r.Choose(result.Front, e.lease.Now())
	if wantsProbe {
		if chosen, result.Err = e.config.Queue.FindProbe(ctx, *r.Probe, chosen[0]); result.Err != nil {
			return result
		}
	}
	reserved := r.Reserve(chosen, e.awaitMemory)
	if result.Loaded, result.Err = e.load(ctx, r.Target.Tenant, reserved); result.Err != nil {
		r.Unreserve(reserved)
	}
	result.LoadedAt, result.ShortOfMemory = e.lease.Now(), len(reserved) < len(chosen)
	return result
}

// tidy does what must come before a read.
func (e *Engine) tidy(ctx context.Context, r *lane.FetchRequest) (caughtUp bool, err error) {
	if at := r.Row.InterruptedAt; !at.IsZero() {
		err = e.config.Queue.MarkInterrupted(ctx, r.Claim, r.Target.Ordered, at)
	}
	if err != nil || !r.CatchUp {
		return false, err
	}
	return e.config.Queue.CatchUp(ctx, r.Claim.Endpoint)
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

// retire turns a chunk of the backlog dead, and reports whether the lane must read again.
func (e *Engine) retire(ctx context.Context, r *lane.FetchRequest, seen []ids.Delivery) (more bool, err error) {
	retired, err := e.config.Queue.Retire(ctx, r.Claim.Endpoint, string(r.Target.State), r.Read.Busy)
	if retired || err != nil {
		return retired, err
	}
	// An ordered lane's front shows its open request, whose outcome brings the next read.
	if !slices.ContainsFunc(seen, func(id ids.Delivery) bool { return !slices.Contains(r.Read.Busy, id) }) {
		return false, nil
	}
	time.Sleep(lane.ErrorPause) // someone holds them locked, and may for seconds
	return true, nil
}

func (e *Engine) awaitMemory(claim capacity.Claim) bool {
	ctx, cancel := context.WithTimeout(e.life, memoryPatience)
	defer cancel()
	return e.resources.Memory.Take(ctx, claim)
}

func (e *Engine) load(ctx context.Context, tenant string, deliveries []queue.Waiting) ([]queue.Loaded, error) {
	if len(deliveries) == 0 {
		return nil, nil
	}
	request := queue.LoadRequest{Tenant: tenant, Deliveries: deliveries}
	if bytes := loadWeight(request); bytes > 256<<10 && bytes/len(deliveries) > lane.SmallPayload {
		return e.largeLoads.Do(ctx, request)
	}
	return e.loads.Do(ctx, request)
}

func loadWeight(request queue.LoadRequest) (bytes int) {
	for _, d := range request.Deliveries {
		bytes += int(lane.Weight(d))
	}
	return bytes
}
