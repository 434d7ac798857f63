package delivery

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
)

// Together these keep what a lane acts on less than two seconds old.
const (
	memoryPatience = time.Second
	shelfLife      = 500 * time.Millisecond
)

// order is what a fetch needs of its lane, copied so that the lane can go on.
type order struct {
	claim      queue.Claim
	target     *endpoints.Target
	row        queue.Row
	busy       []ids.Delivery
	opensAt    [queue.Priorities]time.Time
	room       [queue.Priorities]int
	probing    bool
	need       capacity.Need
	retiring   bool
	catchingUp bool

	// These steer the choice of a probe.
	failedLong   bool
	refusedTypes []string
}

func (l *lane) newOrder() order {
	o := order{
		claim: l.claim, target: l.target, row: l.row, busy: slices.Collect(maps.Keys(l.busy)),
		probing: l.flow.BreakerOpen() && !l.target.Ordered, need: l.need(),
		retiring: l.retiring(), catchingUp: l.flow.CatchingUp,
	}
	if o.probing {
		o.failedLong, o.refusedTypes = l.flow.FailedLong(), l.flow.RefusedTypes()
	}
	for priority := range queue.Priority(queue.Priorities) {
		o.opensAt[priority], o.room[priority] = l.opensAt(priority), l.room(priority)
	}
	return o
}

// parcel is a due delivery with its event, whose size is taken from the budget.
type parcel struct {
	waiting
	event   event
	expires time.Time
}

// fetchResult is one of: an error, the loss of the lane, an edit, or work.
type fetchResult struct {
	err    error
	ousted bool
	edited *taken

	parcels       []parcel
	version       int64
	nextDue       [queue.Priorities]time.Time
	lookAgain     bool
	caughtUp      bool
	shortOfMemory bool
}

// fetch reads the front of the lane, and loads what can be sent now.
func (e *Engine) fetch(ctx context.Context, o order) (result fetchResult) {
	ctx = turns.For(ctx, o.target.Tenant)
	if result.caughtUp, result.err = e.tidy(ctx, o); result.err != nil {
		return result
	}
	seen, err := e.reads.Do(ctx, readRequest{
		tenant: o.target.Tenant, endpoint: o.claim.Endpoint, ordered: o.target.Ordered, busy: o.busy,
		limit: slices.Max(o.room[:]) + 1, // one more, to learn when to come back
	})
	switch {
	case err != nil:
		return fetchResult{err: err}
	case seen.job != o.claim.Job:
		return fetchResult{ousted: true}
	case seen.revision != o.row.Revision:
		return e.reload(ctx, o.claim)
	}
	result.version = seen.version

	if o.retiring && slices.ContainsFunc(seen.front, o.mustRetire) {
		if result.lookAgain, result.err = e.retire(ctx, o, seen.front); result.err != nil {
			return result
		}
	}
	chosen, err := e.choose(ctx, o, seen.front)
	if err == nil {
		reserved := e.reserve(ctx, o, chosen)
		result.shortOfMemory = len(reserved) < len(chosen)
		result.parcels, err = e.pack(ctx, o, reserved)
	}
	result.err, result.nextDue = err, firstLeftBehind(seen.front, result.parcels)
	return result
}

func (o order) mustRetire(d waiting) bool { return !d.Test || o.target.State == endpoints.Deleted }

func (e *Engine) reload(ctx context.Context, claim queue.Claim) fetchResult {
	row, err := e.config.Lanes.Reread(ctx, claim)
	if errors.Is(err, pgx.ErrNoRows) {
		return fetchResult{ousted: true}
	}
	if err != nil {
		return fetchResult{err: err}
	}
	targets, err := e.config.Endpoints.Targets(ctx, claim.Endpoint)
	return fetchResult{err: err, edited: &taken{row: row, target: targets[claim.Endpoint]}}
}

// choose picks the deliveries that are due, allowed, and have room.
func (e *Engine) choose(ctx context.Context, o order, front []waiting) (chosen []waiting, err error) {
	now := e.lease.Now()
	for _, d := range front {
		if len(chosen) < o.room[d.Priority] && !latest(d.DueAt, o.opensAt[d.Priority]).After(now) {
			chosen = append(chosen, d)
		}
	}
	if o.probing && len(chosen) > 0 && chosen[0].Priority >= queue.Live {
		return e.chooseProbe(ctx, o, chosen[0])
	}
	return chosen, nil
}

// pack loads the payloads of deliveries whose memory is reserved.
func (e *Engine) pack(ctx context.Context, o order, reserved []waiting) ([]parcel, error) {
	if len(reserved) == 0 {
		return nil, nil
	}
	request := loadRequest{tenant: o.target.Tenant}
	for _, d := range reserved {
		request.events, request.bytes = append(request.events, d.Event), request.bytes+int(d.weight())
	}
	loads := e.loads
	if request.bytes > 256<<10 && request.bytes/len(request.events) > smallPayload {
		loads = e.largeLoads
	}
	events, err := loads.Do(ctx, request)
	if err != nil {
		e.memory.Give(o.target.Tenant, int64(request.bytes))
		return nil, err
	}
	parcels, expires := make([]parcel, len(events)), e.lease.Now().Add(shelfLife)
	for i := range events {
		parcels[i] = parcel{waiting: reserved[i], event: events[i], expires: expires}
	}
	return parcels, nil
}

func firstLeftBehind(front []waiting, parcels []parcel) (due [queue.Priorities]time.Time) {
	for _, d := range front {
		// Parcels are in the order of the front.
		if len(parcels) > 0 && parcels[0].ID == d.ID {
			parcels = parcels[1:]
		} else if due[d.Priority].IsZero() {
			due[d.Priority] = d.DueAt
		}
	}
	return due
}
