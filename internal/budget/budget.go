// Package budget shares a node-wide amount, such as open requests or payload
// bytes, between tenants.
//
// A tenant may never take more than it leaves free. One greedy tenant stops at
// half, two settle at a third each, and so on: there is always a share for the next.
// Work for failing endpoints also stops once half of the whole is in use.
package budget

import (
	"context"
	"slices"
	"sync"
)

// Budget is an amount to share.
type Budget struct {
	total   int64
	mu      sync.Mutex
	free    int64
	held    map[string]int64
	waiting []*waiter
}

// Claim asks for part of a budget.
type Claim struct {
	Tenant  string
	Amount  int64
	Failing bool // the endpoint's last attempt failed
}

type waiter struct {
	Claim
	granted chan struct{}
}

// New returns a budget. No claim above half of total can ever be granted.
func New(total int64) *Budget {
	return &Budget{total: total, free: total, held: map[string]int64{}}
}

// TryTake grants the claim if it fits now.
func (b *Budget) TryTake(claim Claim) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.take(claim)
}

// Room is the most that the claim's tenant could be granted now.
func (b *Budget) Room(claim Claim) int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.room(claim)
}

// Take waits until the claim fits, or reports false when ctx ends. Those who
// wait are served in order, but a large claim does not hold up a small one.
func (b *Budget) Take(ctx context.Context, claim Claim) bool {
	b.mu.Lock()
	if b.take(claim) {
		b.mu.Unlock()
		return true
	}
	w := &waiter{Claim: claim, granted: make(chan struct{})}
	b.waiting = append(b.waiting, w)
	b.mu.Unlock()

	select {
	case <-w.granted:
		return true
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	place := slices.Index(b.waiting, w)
	if place >= 0 {
		b.waiting = slices.Delete(b.waiting, place, place+1)
	}
	return place < 0
}

// Give returns what the tenant took.
func (b *Budget) Give(tenant string, amount int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.free += amount
	if b.held[tenant] -= amount; b.held[tenant] == 0 {
		delete(b.held, tenant)
	}
	b.waiting = slices.DeleteFunc(b.waiting, func(w *waiter) bool {
		granted := b.take(w.Claim)
		if granted {
			close(w.granted)
		}
		return granted
	})
}

func (b *Budget) room(claim Claim) int64 {
	room := (b.free - b.held[claim.Tenant]) / 2
	if claim.Failing {
		room = min(room, b.free-b.total/2)
	}
	return max(0, room)
}

func (b *Budget) take(claim Claim) bool {
	if claim.Amount > b.room(claim) {
		return false
	}
	b.free -= claim.Amount
	b.held[claim.Tenant] += claim.Amount
	return true
}
