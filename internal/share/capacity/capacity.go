// Package capacity shares a node-wide amount, such as open requests or bytes of
// memory, between tenants.
//
// A tenant that is alone may take the whole. Beyond the whole lies a reserve of
// half as much, which a tenant may use only while it holds no more than it
// leaves free. So there is always a share for the next, and one that took
// everything gets nothing more until the others have caught up.
package capacity

import (
	"context"
	"slices"
	"sync"
)

// Capacity is an amount to share.
type Capacity struct {
	whole   int64
	mu      sync.Mutex
	used    int64
	held    map[string]int64
	waiting map[string][]*waiter
	// overdrawn are the tenants with a [Loan] that did not fit.
	overdrawn map[string]bool
}

// Need says how far a claim may reach into a capacity that is filling up.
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

// Claim asks for part of a capacity.
type Claim struct {
	Tenant string
	Amount int64
	Need   Need
}

type waiter struct {
	Claim
	granted chan struct{}
}

// New returns a capacity.
func New(whole int64) *Capacity {
	return &Capacity{whole: whole, held: map[string]int64{}, waiting: map[string][]*waiter{}, overdrawn: map[string]bool{}}
}

// TryTake grants the claim if it fits now.
func (c *Capacity) TryTake(claim Claim) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.take(claim)
}

// Room is the most that the claim's tenant could be granted now.
func (c *Capacity) Room(claim Claim) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.room(claim)
}

// Held is what the tenant holds now.
func (c *Capacity) Held(tenant string) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.held[tenant]
}

// Take waits until the claim fits, or reports false when ctx ends. A tenant's
// claims that wait are served in order.
func (c *Capacity) Take(ctx context.Context, claim Claim) bool {
	w := &waiter{Claim: claim, granted: make(chan struct{})}
	c.mu.Lock()
	c.waiting[claim.Tenant] = append(c.waiting[claim.Tenant], w)
	c.serve(claim.Tenant)
	c.mu.Unlock()

	select {
	case <-w.granted:
		return true
	case <-ctx.Done():
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	place := slices.Index(c.waiting[claim.Tenant], w)
	if place >= 0 {
		c.waiting[claim.Tenant] = slices.Delete(c.waiting[claim.Tenant], place, place+1)
		c.serve(claim.Tenant)
	}
	return place < 0
}

// Charge counts an amount whether or not it fits. It is for what has been spent already.
func (c *Capacity) Charge(tenant string, amount int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(tenant, amount)
}

// Give returns what the tenant took.
func (c *Capacity) Give(tenant string, amount int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(tenant, -amount)
	for next := range c.waiting {
		c.serve(next)
	}
}

// Exchange grants a claim in place of one that is held, if it fits now. Otherwise the old one stays.
func (c *Capacity) Exchange(held, wanted Claim) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(held.Tenant, -held.Amount)
	granted := c.take(wanted)
	if !granted {
		c.add(held.Tenant, held.Amount)
	}
	return granted
}

func (c *Capacity) serve(tenant string) {
	line := c.waiting[tenant]
	for len(line) > 0 && c.take(line[0].Claim) {
		close(line[0].granted)
		line = line[1:]
	}
	if c.waiting[tenant] = line; len(line) == 0 {
		delete(c.waiting, tenant)
	}
}

func (c *Capacity) room(claim Claim) int64 {
	free, reserve := c.whole-c.used, c.whole/2
	fairShare := (free + reserve - c.held[claim.Tenant]) / 2
	switch claim.Need {
	case Failing:
		return max(0, free-c.whole/2)
	case First:
		return max(0, free+reserve/2, fairShare)
	default:
		return max(0, free, fairShare)
	}
}

func (c *Capacity) take(claim Claim) bool {
	// A claim for more than the whole could never fit, so it goes alone.
	alone := c.used == 0 && c.whole > 0 && claim.Need != Failing
	if claim.Amount > c.room(claim) && !alone {
		return false
	}
	c.add(claim.Tenant, claim.Amount)
	return true
}

func (c *Capacity) add(tenant string, amount int64) {
	c.used += amount
	if c.held[tenant] += amount; c.held[tenant] == 0 {
		delete(c.held, tenant)
	}
}
