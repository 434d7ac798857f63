package lane

import (
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
)

// A delivery counts against the node's memory for as long as it is busy: first
// with its payload, and then with its answer.

const (
	// overhead is about what a delivery takes beside either.
	overhead = 2 << 10
	// SmallPayload is the size up to which an idle lane may load one delivery even when the node's memory is full.
	SmallPayload = 16 << 10
)

// Weight is the memory that a delivery takes once it is loaded.
func Weight(d queue.Waiting) int64 { return d.Size + overhead }

// LoadWeight is that of all that a request loads.
func LoadWeight(request queue.LoadRequest) (bytes int) {
	for _, d := range request.Deliveries {
		bytes += int(Weight(d))
	}
	return bytes
}

func (o *Outcome) weight() int64 {
	bytes := overhead + len(o.Body)
	for name, value := range o.Header {
		bytes += len(name) + len(value)
	}
	return int64(bytes)
}

// Reserve takes memory for the chosen deliveries in order, until some is refused.
// The first comes before other lanes' claims if the lane is idle or a person asked
// for it. If that one is large, Reserve calls await, which may wait a moment for the memory.
func (r *FetchRequest) Reserve(chosen []queue.Waiting, await func(capacity.Claim) bool) (reserved []queue.Waiting) {
	for i, d := range chosen {
		claim := capacity.Claim{Tenant: r.Target.Tenant, Amount: Weight(d), Need: r.need}
		switch urgent := i == 0 && (len(r.Read.Busy) == 0 || d.Priority.IsUrgent()); {
		case urgent && d.Size <= SmallPayload:
			r.memory.Charge(claim.Tenant, claim.Amount)
		case urgent:
			if claim.Need = capacity.First; !await(claim) {
				return nil
			}
		case !r.memory.TryTake(claim):
			return chosen[:i]
		}
	}
	return chosen
}

// Unreserve gives the memory back, if the deliveries could not be loaded.
func (r *FetchRequest) Unreserve(reserved []queue.Waiting) {
	for _, d := range reserved {
		r.memory.Give(r.Target.Tenant, Weight(d))
	}
}
