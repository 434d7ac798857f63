package lane

import (
	"maps"
	"slices"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
)

// FetchRequest asks for the next deliveries. It holds a copy of all that the
// choice depends on, so the lane can go on while the database is read.
type FetchRequest struct {
	Claim queue.Claim
	Endpoint
	Read queue.ReadRequest
	// CatchUp asks for waiting retries to be made due before the read.
	CatchUp bool
	// Probe is set while the breaker is open, unless the lane is ordered and so must send its head.
	Probe *queue.ProbeChoice

	rules  Rules
	room   [queue.Priorities]int
	memory *capacity.Capacity
	need   capacity.Need
	leases *queue.Leases // of a pull endpoint
}

// Endpoint is an endpoint with its lane's row.
type Endpoint struct {
	Target *endpoints.Target
	Row    queue.Row
}

// FetchResult is one of: an error, the loss of the lane, an edit, or a read.
type FetchResult struct {
	Err    error
	Ousted bool
	Edited *Endpoint

	queue.View
	Loaded        []queue.Loaded // with their memory reserved
	LoadedAt      time.Time
	CaughtUp      bool
	Tidied        Tidied
	ShortOfMemory bool
}

func (l *Lane) newFetchRequest() *FetchRequest {
	r := &FetchRequest{
		Claim: l.claim, Endpoint: Endpoint{Target: l.target, Row: l.row}, CatchUp: l.flow.CatchingUp,
		rules: l.rules(), memory: l.node.Memory, need: l.share(0).Need,
	}
	for priority := range r.room {
		r.room[priority] = l.room(queue.Priority(priority))
	}
	r.Read = queue.ReadRequest{
		Tenant: l.target.Tenant, Endpoint: l.claim.Endpoint, Order: l.target.Order(), Busy: slices.Collect(maps.Keys(l.work.busy)),
		Limit: slices.Max(r.room[:]) + 1, // one more, to learn when to come back
	}
	if l.target.Pull { // Its job must tidy as far as any pull looks.
		r.Read.Limit = MaxPull + 1
	}
	if l.flow.BreakerOpen() && !l.target.Ordered {
		r.Probe = &queue.ProbeChoice{Endpoint: l.claim.Endpoint, Order: r.Read.Order, Pauses: l.row.Pauses, RefusedTypes: l.flow.RefusedTypes()}
		if l.flow.FailedLong() {
			r.Probe.MaxAge = time.Duration(l.target.Retry.MaxAge)
		}
	}
	return r
}

// Choose picks the deliveries that may go now and have room. If wantsProbe is
// set, the breaker is open: the caller must send what queue.FindProbe picks instead.
func (r *FetchRequest) Choose(view queue.View, now time.Time) (chosen []queue.Waiting, wantsProbe bool) {
	if view.MustRecheck && r.Target.Ordered { // its true head may be set aside
		return nil, false
	}
	for _, d := range view.Front {
		if len(chosen) < r.room[d.Priority] && r.rules.allow(d, now) {
			chosen = append(chosen, d)
		}
	}
	return chosen, r.Probe != nil && len(chosen) > 0 && !chosen[0].Priority.IsUrgent()
}

// ChooseProbe takes what queue.FindProbe picked if that may go, and else the first in line.
func (r *FetchRequest) ChooseProbe(picked []queue.Waiting, first queue.Waiting, now time.Time) []queue.Waiting {
	if len(picked) > 0 && !r.rules.allow(picked[0], now) {
		return []queue.Waiting{first}
	}
	return picked
}

// Outdates reports whether the view shows an edit, or a change of the pauses, that the lane does not know of.
func (r *FetchRequest) Outdates(view queue.View) bool {
	return view.Revision != r.Row.Revision || view.PauseRevision != r.Row.PauseRevision
}
