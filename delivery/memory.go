package delivery

import (
	"context"
	"time"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
)

// A delivery is in the node's memory budget from when it is loaded until its
// outcome is stored: first with its payload, then with the answer.

const (
	// deliveryOverhead is about what a delivery takes beside either.
	deliveryOverhead = 2 << 10
	// A lane with nothing under way loads a payload up to smallPayload whatever the budget says.
	smallPayload = 16 << 10
	// shortPause is how long a lane with work under way leaves the budget alone after a refusal.
	shortPause = 250 * time.Millisecond
)

func (w waiting) weight() int64 { return w.Size + deliveryOverhead }

func (o *outcome) weight() int64 {
	bytes := deliveryOverhead + len(o.result.Body)
	for name, value := range o.result.Header {
		bytes += len(name) + len(value)
	}
	return int64(bytes)
}

// reserve takes memory for as many of the chosen deliveries as it can, from the
// first on. Only a lane that would otherwise send nothing, or nothing that a
// person has asked for, waits for it.
func (e *Engine) reserve(ctx context.Context, o order, chosen []waiting) (reserved []waiting) {
	for i, d := range chosen {
		claim := capacity.Claim{Tenant: o.target.Tenant, Amount: d.weight(), Need: o.need}
		if i == 0 && (len(o.busy) == 0 || d.Priority < queue.Live) {
			if claim.Need = capacity.First; !e.reserveFirst(ctx, claim) {
				return nil
			}
		} else if !e.memory.TryTake(claim) {
			return chosen[:i]
		}
	}
	return chosen
}

func (e *Engine) reserveFirst(ctx context.Context, claim capacity.Claim) bool {
	if claim.Amount <= smallPayload+deliveryOverhead {
		e.memory.Charge(claim.Tenant, claim.Amount)
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, memoryPatience)
	defer cancel()
	return e.memory.Take(ctx, claim)
}
