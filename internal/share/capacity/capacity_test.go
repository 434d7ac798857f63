package capacity_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/postrider/internal/share/capacity"
)

// grab takes one at a time for as long as it may.
func grab(b *capacity.Capacity, tenant string, need capacity.Need) (got int64) {
	for b.TryTake(capacity.Claim{Tenant: tenant, Amount: 1, Need: need}) {
		got++
	}
	return got
}

func grabAll(b *capacity.Capacity, tenants ...string) (got []int64) {
	for _, tenant := range tenants {
		got = append(got, grab(b, tenant, capacity.Ordinary))
	}
	return got
}

func expect(t *testing.T, what string, got []int64, want ...int64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestATenantAloneGetsTheWholeAndThereIsStillAShareForTheNext(t *testing.T) {
	expect(t, "shares", grabAll(capacity.New(120), "a", "b", "c"), 120, 30, 15)
	expect(t, "shares of nothing", grabAll(capacity.New(0), "a"), 0)
}

func TestTwoGreedyTenantsSettleAtAboutHalfEach(t *testing.T) {
	b := capacity.New(120)
	held := grabAll(b, "a", "b")
	for range 200 {
		b.Give("a", 1)
		more := grabAll(b, "a", "b")
		held[0], held[1] = held[0]-1+more[0], held[1]+more[1]
	}
	expect(t, "shares", held, 61, 59)
}

func TestFailingEndpointsStopAtHalfOfTheWhole(t *testing.T) {
	b := capacity.New(120)
	expect(t, "shares", []int64{grab(b, "a", capacity.Failing), grab(b, "b", capacity.Failing), grab(b, "b", capacity.Ordinary)}, 60, 0, 60)
}

func TestAFirstClaimPassesItsTenantsShareAndLeavesOneForTheNext(t *testing.T) {
	b := capacity.New(120)
	expect(t, "shares", []int64{grab(b, "a", capacity.Ordinary), grab(b, "a", capacity.First), grab(b, "b", capacity.First)}, 120, 30, 15)
}

func TestAClaimForMoreThanTheWholeGoesAlone(t *testing.T) {
	b, huge := capacity.New(100), capacity.Claim{Tenant: "a", Amount: 500, Need: capacity.First}
	if !b.TryTake(huge) || b.TryTake(huge) {
		t.Error("want one such claim granted, and no second")
	}
}

func TestARefusedExchangeKeepsWhatWasHeld(t *testing.T) {
	b, held := capacity.New(100), capacity.Claim{Tenant: "b", Amount: 10}
	b.Charge("a", 100)
	b.Charge(held.Tenant, held.Amount)
	if b.Exchange(held, capacity.Claim{Tenant: "a", Amount: 10}) || !b.Exchange(held, capacity.Claim{Tenant: "c", Amount: 20}) {
		t.Error("want it refused for the tenant that holds everything, and granted for another")
	}
	expect(t, "room", []int64{b.Room(capacity.Claim{Tenant: "b"}), b.Room(capacity.Claim{Tenant: "c"})}, 15, 5)
}

func TestATenantsWaitersAreServedInOrderAndOthersPassThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := capacity.New(100)
		b.Charge("a", 100)
		var mu sync.Mutex
		var granted []int64
		for _, claim := range []capacity.Claim{{Tenant: "a", Amount: 50}, {Tenant: "a", Amount: 11}, {Tenant: "b", Amount: 10}} {
			go func() {
				if b.Take(t.Context(), claim) {
					mu.Lock()
					defer mu.Unlock()
					granted = append(granted, claim.Amount)
				}
			}()
			synctest.Wait()
		}
		give := func(amount int64) []int64 {
			b.Give("a", amount)
			synctest.Wait()
			return granted
		}
		expect(t, "with room for only the second", give(30), 10)
		expect(t, "with room for the first", give(30), 10, 50)
		expect(t, "with room for both", give(40), 10, 50, 11)
	})
}

// Grants and timeouts fall on the same instants here, so each races the other.
func TestNothingLeaksWhenWaitersGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := capacity.New(100)
		var held, timeouts atomic.Int64
		var claiming sync.WaitGroup
		for seed := range uint64(20) {
			claiming.Go(func() {
				dice := rand.New(rand.NewPCG(seed, 1))
				for range 200 {
					claim := capacity.Claim{Tenant: string(rune('a' + seed%3)), Amount: 1 + dice.Int64N(40)}
					ctx, cancel := context.WithTimeout(t.Context(), time.Second)
					if b.Take(ctx, claim) {
						if now := held.Add(claim.Amount); now > 150 {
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
		expect(t, "shares afterwards", grabAll(b, "a", "b", "c"), 100, 25, 12)
	})
}

func TestRoomIsTheLargestClaimThatFits(t *testing.T) {
	b := capacity.New(100)
	for _, step := range []struct {
		claim capacity.Claim
		room  int64
	}{
		{capacity.Claim{Tenant: "a", Amount: 30, Need: capacity.Failing}, 50},
		{capacity.Claim{Tenant: "a", Amount: 60}, 70},
		{capacity.Claim{Tenant: "b", Amount: 15}, 30},
		{capacity.Claim{Tenant: "a", Amount: 5, Need: capacity.First}, 20},
		{capacity.Claim{Tenant: "a"}, 0},
	} {
		tooMuch := step.claim
		tooMuch.Amount = step.room + 1
		if room := b.Room(step.claim); room != step.room || b.TryTake(tooMuch) || !b.TryTake(step.claim) {
			t.Fatalf("%+v: room for %d, want exactly %d", step.claim, room, step.room)
		}
	}
}
