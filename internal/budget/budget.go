// Package budget shares a node-wide amount, such as open requests or bytes of
// memory, between tenants.
//
// A tenant that is alone may take the whole. Beyond the whole lies a reserve of
// half as much, which a tenant may use only while it holds no more than it
// leaves free. So there is always a share for the next, and one that took
// everything gets nothing more until the others have caught up.
package budget

import (
	"context"
	"slices"
	"sync"
)

// Budget is an amount to share.
type Budget struct {
	whole   int64
	mu      sync.Mutex
	used    int64
	held    map[string]int64
	waiting map[string][]*waiter
}

// Need says how far a claim may reach into a budget that is filling up.
type Need int

// The needs.
const (
	Ordinary Need = iota
	// Failing is work for an endpoint whose last attempt failed. It stops once half of the whole is in use.
	Failing
	// First is work without which its owner would do nothing at all. It may use
	// half of the reserve, whatever else its tenant holds.
	First
)

// Claim asks for part of a budget.
type Claim struct {
	Tenant string
	Amount int64
	Need   Need
}

type waiter struct {
	Claim
	granted chan struct{}
}

// New returns a budget.
func New(whole int64) *Budget {
	return &Budget{whole: whole, held: map[string]int64{}, waiting: map[string][]*waiter{}}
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

// Held is what the tenant holds now.
func (b *Budget) Held(tenant string) int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.held[tenant]
}

// Take waits until the claim fits, or reports false when ctx ends. A tenant's
// claims that wait are served in order.
func (b *Budget) Take(ctx context.Context, claim Claim) bool {
	w := &waiter{Claim: claim, granted: make(chan struct{})}
	b.mu.Lock()
	b.waiting[claim.Tenant] = append(b.waiting[claim.Tenant], w)
	b.serve(claim.Tenant)
	b.mu.Unlock()

	select {
	case <-w.granted:
		return true
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	place := slices.Index(b.waiting[claim.Tenant], w)
	if place >= 0 {
		b.waiting[claim.Tenant] = slices.Delete(b.waiting[claim.Tenant], place, place+1)
		b.serve(claim.Tenant)
	}
	return place < 0
}

// Charge counts an amount whether or not it fits. It is for what has been spent already.
func (b *Budget) Charge(tenant string, amount int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.add(tenant, amount)
}

// Give returns what the tenant took.
func (b *Budget) Give(tenant string, amount int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.add(tenant, -amount)
	for next := range b.waiting {
		b.serve(next)
	}
}

// Exchange grants a claim in place of one that is held, if it fits now. Otherwise the old one stays.
func (b *Budget) Exchange(held, wanted Claim) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.add(held.Tenant, -held.Amount)
	granted := b.take(wanted)
	if !granted {
		b.add(held.Tenant, held.Amount)
	}
	return granted
}

func (b *Budget) serve(tenant string) {
	line := b.waiting[tenant]
	for len(line) > 0 && b.take(line[0].Claim) {
		close(line[0].granted)
		line = line[1:]
	}
	if b.waiting[tenant] = line; len(line) == 0 {
		delete(b.waiting, tenant)
	}
}

func (b *Budget) room(claim Claim) int64 {
	free, reserve := b.whole-b.used, b.whole/2
	fairShare := (free + reserve - b.held[claim.Tenant]) / 2
	switch claim.Need {
	case Failing:
		return max(0, free-b.whole/2)
	case First:
		return max(0, free+reserve/2, fairShare)
	default:
		return max(0, free, fairShare)
	}
}

func (b *Budget) take(claim Claim) bool {
	// A claim for more than the whole could never fit, so it goes alone.
	alone := b.used == 0 && b.whole > 0 && claim.Need != Failing
	if claim.Amount > b.room(claim) && !alone {
		return false
	}
	b.add(claim.Tenant, claim.Amount)
	return true
}

func (b *Budget) add(tenant string, amount int64) {
	b.used += amount
	if b.held[tenant] += amount; b.held[tenant] == 0 {
		delete(b.held, tenant)
	}
}
