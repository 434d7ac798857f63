package budget_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/postrider/internal/budget"
)

// grab takes one at a time for as long as it may.
func grab(b *budget.Budget, tenant string, failing bool) (got int64) {
	for b.TryTake(budget.Claim{Tenant: tenant, Amount: 1, Failing: failing}) {
		got++
	}
	return got
}

func expect(t *testing.T, what string, got []int64, want ...int64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestThereIsAlwaysAShareForTheNext(t *testing.T) {
	b := budget.New(120)
	expect(t, "shares", []int64{grab(b, "a", false), grab(b, "b", false), grab(b, "c", false)}, 60, 30, 15)
	expect(t, "shares of nothing", []int64{grab(budget.New(0), "a", false)}, 0)
}

func TestTwoGreedyTenantsSettleAtAThirdEach(t *testing.T) {
	b := budget.New(120)
	first, second := grab(b, "a", false), grab(b, "b", false)
	for range 100 {
		b.Give("a", 1)
		first += grab(b, "a", false) - 1
		second += grab(b, "b", false)
	}
	expect(t, "shares", []int64{first, second}, 40, 40)
}

func TestFailingEndpointsStopAtHalfOfTheWhole(t *testing.T) {
	b := budget.New(120)
	expect(t, "shares", []int64{grab(b, "a", true), grab(b, "b", true), grab(b, "b", false)}, 60, 0, 30)
}

func TestWaitersAreServedInOrderButSmallOnesPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budget.New(100)
		b.TryTake(budget.Claim{Tenant: "a", Amount: 50})
		var mu sync.Mutex
		var granted []int64
		for _, amount := range []int64{50, 11, 10} {
			go func() {
				if b.Take(t.Context(), budget.Claim{Tenant: "a", Amount: amount}) {
					mu.Lock()
					defer mu.Unlock()
					granted = append(granted, amount)
				}
			}()
			synctest.Wait()
		}
		give := func(amount int64) []int64 {
			b.Give("a", amount)
			synctest.Wait()
			return granted
		}
		expect(t, "with room for one small claim", give(11), 11)
		expect(t, "with room for the other", give(39), 11, 10)
		expect(t, "with room for the large one", give(21), 11, 10, 50)
	})
}

// Grants and timeouts fall on the same instants here, so each races the other.
func TestNothingLeaksWhenWaitersGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budget.New(100)
		var held, timeouts atomic.Int64
		var claiming sync.WaitGroup
		for seed := range uint64(20) {
			claiming.Go(func() {
				dice := rand.New(rand.NewPCG(seed, 1))
				for range 200 {
					claim := budget.Claim{Tenant: string(rune('a' + seed%3)), Amount: 1 + dice.Int64N(40)}
					ctx, cancel := context.WithTimeout(t.Context(), time.Second)
					if b.Take(ctx, claim) {
						if now := held.Add(claim.Amount); now > 100 {
							t.Errorf("%d are held", now)
						}
						time.Sleep(time.Second)
						held.Add(-claim.Amount)
						b.Give(claim.Tenant, claim.Amount)
					} else {
						timeouts.Add(1)
					}
					cancel()
				}
			})
		}
		claiming.Wait()
		if timeouts.Load() == 0 {
			t.Error("nobody gave up")
		}
		expect(t, "shares afterwards", []int64{grab(b, "a", false), grab(b, "b", false), grab(b, "c", false)}, 50, 25, 12)
	})
}

func TestRoomIsTheLargestClaimThatFits(t *testing.T) {
	b := budget.New(100)
	for _, step := range []struct {
		claim budget.Claim
		room  int64
	}{
		{budget.Claim{Tenant: "a", Amount: 30}, 50},
		{budget.Claim{Tenant: "a", Amount: 5}, 20},
		{budget.Claim{Tenant: "b", Amount: 15, Failing: true}, 15},
		{budget.Claim{Tenant: "c", Amount: 25}, 25},
		{budget.Claim{Tenant: "a"}, 0},
	} {
		tooMuch := step.claim
		tooMuch.Amount = step.room + 1
		if room := b.Room(step.claim); room != step.room || b.TryTake(tooMuch) || !b.TryTake(step.claim) {
			t.Fatalf("%+v: room for %d, want exactly %d", step.claim, room, step.room)
		}
	}
}
