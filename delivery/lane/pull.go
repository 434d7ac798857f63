package lane

import (
	"slices"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/queue"
)

// A pull endpoint's job has no room, so it only tidies. Its subscriber's
// calls choose and learn in its place, by the same rules.

const (
	// MaxPull is the most deliveries that one pull gets.
	MaxPull = 100
	// MaxLeases is the most that an endpoint may have pulled and not answered for.
	MaxLeases = 1000
)

// Pull is a pull endpoint's lane, for as long as one call has it locked.
type Pull struct {
	lane   Lane
	leases queue.Leases
	fetch  *FetchRequest
}

// NewPull returns the lane as the row and the leases have it.
func NewPull(endpoint Endpoint, leases queue.Leases) *Pull {
	p := &Pull{leases: leases, lane: Lane{
		claim: queue.Claim{Endpoint: endpoint.Target.ID}, target: endpoint.Target, row: endpoint.Row, flow: policy.Flow(endpoint.Row.Flow),
	}}
	p.fetch = p.lane.newFetchRequest()
	p.fetch.Read.Busy = leases.Deliveries()
	return p
}

// Read is the request for its front.
func (p *Pull) Read() queue.ReadRequest { return p.fetch.Read }

// Outdated reports whether the view shows a change that the lane does not know of.
func (p *Pull) Outdated(view queue.View) bool { return p.fetch.Outdates(view) }

// Choose picks up to so many deliveries that may go now. next is when time alone may bring another.
func (p *Pull) Choose(view queue.View, most int) (chosen []queue.Waiting, next time.Time) {
	now, target, open := p.leases.At, p.lane.target, p.leases.Open
	room := min(most, MaxLeases-len(open))
	if target.Ordered {
		room = 1 - len(open)
	}
	if rate := target.RateLimit; rate != nil {
		room = min(room, max(1, int(*rate))) // a second's worth
	}
	for priority := range p.fetch.room {
		p.fetch.room[priority] = room
	}
	// The one before it was discarded, or overtaken in its commit, with its lease still open.
	view.Front = slices.DeleteFunc(slices.Clone(view.Front), func(d queue.Waiting) bool {
		return p.lane.goesByKey(d) && slices.ContainsFunc(open, func(l queue.OpenLease) bool { return l.OrderingKey == d.OrderingKey })
	})
	chosen, _ = p.fetch.Choose(view, now)
	next = never
	for _, d := range view.Front {
		if at := p.fetch.rules.EarliestStart(d); at.After(now) {
			next = earliest(next, at)
		}
	}
	return chosen, next
}

// Untidy reports whether the lane's job has something to do about the view.
func (p *Pull) Untidy(view queue.View) bool {
	t := p.fetch.Tidy(view)
	return t.Expire || t.DiscardRecalled || t.SetAside || t.Admit || t.Recheck || len(t.Retire) > 0
}

// Leased counts deliveries against the rate limit.
func (p *Pull) Leased(deliveries []queue.Waiting) {
	counted := 0
	for _, d := range deliveries {
		if !d.Test {
			counted++
		}
	}
	if rate := p.lane.target.RateLimit; rate != nil && counted > 0 {
		p.lane.flow.LastSlot = p.leases.At.Add(time.Duration(float64(counted-1) / *rate * float64(time.Second)))
	}
}

// Answered learns from an attempt. It may give the outcome a reason to disable the endpoint.
func (p *Pull) Answered(o *Outcome) {
	if !o.Of.Test {
		p.lane.learnFrom(o, p.leases.At)
	}
}

// AnsweredLate learns that an attempt which had failed was a success after all.
func (p *Pull) AnsweredLate() {
	p.Answered(&Outcome{lesson: policy.Attempt{Verdict: policy.Verdict{Kind: policy.Delivered}}})
}

// Flow is what is to be saved. A subscriber sets its own pace, so there is no breaker.
func (p *Pull) Flow() queue.Flow {
	flow := queue.Flow(p.lane.flow)
	flow.ProbeAt, flow.ProbeDelay = time.Time{}, 0
	return flow
}

// SeeLeases tells a job's fetch what its endpoint's subscriber has pulled.
func (r *FetchRequest) SeeLeases(leases queue.Leases) {
	r.leases, r.Read.Busy = &leases, leases.Deliveries()
}

// WithLeases makes the lane come back when the first lease ends, or at once if they may have changed since they were read.
func (r *FetchRequest) WithLeases(view queue.View) queue.View {
	if r.leases == nil {
		return view
	}
	view.Version = min(view.Version, r.leases.Version)
	for _, open := range r.leases.Open {
		if view.NextExpiry.IsZero() || open.EndsAt.Before(view.NextExpiry) {
			view.NextExpiry = open.EndsAt
		}
	}
	return view
}
