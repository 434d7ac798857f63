package turns_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/postrider/internal/share/turns"
)

func TestALineServesTenantsAnEqualWeightAndEachInOrder(t *testing.T) {
	type item struct{ tenant, weight, number int }
	for seed := range uint64(50) {
		dice := rand.New(rand.NewPCG(seed, 0))
		var line turns.Line[item]
		const heaviest = 100
		for number := range 3000 {
			tenant := number % 3
			weight := 1 + dice.IntN(heaviest/(1+tenant*4))
			line.Push(strconv.Itoa(tenant), weight, item{tenant, weight, number})
		}
		served, last := make([]int, 3), []int{-1, -1, -1}
		for range 900 { // none has run out by then
			next := line.Pop()
			if served[next.tenant] += next.weight; next.number < last[next.tenant] || slices.Max(served)-slices.Min(served) > heaviest {
				t.Fatalf("seed %d: %+v came after number %d, and the tenants have had %v", seed, next, last[next.tenant], served)
			}
			last[next.tenant] = next.number
		}
	}
}

func TestALightItemPassesHeavyOnesButNotForEver(t *testing.T) {
	var line turns.Line[string]
	for tenant := range 10 {
		line.Push(strconv.Itoa(tenant), 100, "heavy")
	}
	passed := 0
	for ; passed < 10_000; passed++ {
		if line.Push("newcomer "+strconv.Itoa(passed), 1, "light"); line.Pop() == "heavy" {
			break
		}
	}
	if passed < 100 || passed > 1100 {
		t.Errorf("%d light items passed, want about as many as the ten heavy ones weigh", passed)
	}
}

// crowd keeps the gate busy with so many tenants, each with five callers whose turns are that long.
func crowd(ctx context.Context, gate *turns.Gate, tenants int, long time.Duration) (turnsOf []atomic.Int64, wait func()) {
	var callers sync.WaitGroup
	turnsOf = make([]atomic.Int64, tenants)
	for i := range 5 * tenants {
		callers.Go(func() {
			for ctx.Err() == nil {
				turn, err := gate.Take(ctx, strconv.Itoa(i%tenants))
				if err == nil {
					turnsOf[i%tenants].Add(1)
					time.Sleep(long)
				}
				turn.End()
			}
		})
	}
	return turnsOf, callers.Wait
}

func longestWait(t *testing.T, gate *turns.Gate) (longest time.Duration) {
	for range 100 {
		time.Sleep(313 * time.Millisecond)
		asked := time.Now()
		turn, err := gate.Take(t.Context(), "quiet")
		if err != nil {
			t.Fatal(err)
		}
		longest = max(longest, time.Since(asked))
		time.Sleep(time.Millisecond)
		turn.End()
	}
	return longest
}

func TestAQuietTenantBesideTenBusyOnes(t *testing.T) {
	for name, c := range map[string]struct {
		places, reserved int
		long, wait       time.Duration
	}{
		"is next":                {1, 0, 100 * time.Millisecond, 100 * time.Millisecond},
		"finds a reserved place": {6, 2, 2 * time.Second, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				gate := turns.NewGate(c.places, c.reserved)
				ctx, stop := context.WithCancel(t.Context())
				turnsOf, wait := crowd(ctx, gate, 10, c.long)
				time.Sleep(10 * c.long) // each has shown how long it takes
				if longest := longestWait(t, gate); longest > c.wait {
					t.Errorf("it waited %v, want at most %v", longest, c.wait)
				}
				stop()
				wait()
				for i := range turnsOf {
					if got, first := turnsOf[i].Load(), turnsOf[0].Load(); got < 5 || got < first-2 || got > first+2 {
						t.Errorf("tenant %d had %d turns, and the first %d", i, got, first)
					}
				}
			})
		})
	}
}

func TestATenantAloneHasEveryPlaceThatIsNotReserved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		turnsOf, wait := crowd(ctx, turns.NewGate(6, 2), 1, time.Second)
		synctest.Wait()
		if got := turnsOf[0].Load(); got != 4 {
			t.Errorf("it has %d places, want 4", got)
		}
		stop()
		wait()
	})
}

func TestSharingGivesTenantsEqualTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := turns.NewGate(1, 0)
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		var workers sync.WaitGroup
		had := make([]time.Duration, 2)
		for i, piece := range []time.Duration{time.Millisecond, 100 * time.Millisecond} {
			workers.Go(func() {
				turn, err := gate.Take(ctx, strconv.Itoa(i))
				defer turn.End()
				for ; err == nil; err = turn.Share(ctx) {
					time.Sleep(piece)
					had[i] += piece
				}
			})
		}
		workers.Wait()
		if slices.Max(had) > 3*slices.Min(had) {
			t.Errorf("the tenants with short and long pieces had %v", had)
		}
	})
}

// Grants and timeouts fall on the same instants here, so each races the other.
func TestNoPlaceLeaksWhenCallersGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := turns.NewGate(3, 1)
		var holding, gaveUp atomic.Int64
		var callers sync.WaitGroup
		for i := range 20 {
			callers.Go(func() {
				for range 100 {
					ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
					turn, err := gate.Take(ctx, strconv.Itoa(i%7))
					if cancel(); err != nil {
						gaveUp.Add(1)
					} else {
						if now := holding.Add(1); now > 3 {
							t.Errorf("%d places are held", now)
						}
						time.Sleep(100 * time.Millisecond)
						holding.Add(-1)
					}
					turn.End()
				}
			})
		}
		callers.Wait()
		if gaveUp.Load() == 0 {
			t.Error("nobody gave up")
		}
		for i := range 3 { // a place that had leaked would deadlock this
			if _, err := gate.Take(t.Context(), "afterwards "+strconv.Itoa(i)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestASlowTenantDoesNotWaitBehindOneThatHoldsAllItMay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := turns.NewGate(6, 2)
		admitted := func(tenant string) (*turns.Turn, bool) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			turn, err := gate.Take(ctx, tenant)
			return turn, err == nil
		}
		for _, tenant := range []string{"slow", "slow too"} {
			turn, _ := admitted(tenant)
			time.Sleep(time.Second)
			turn.End()
		}
		var got []string
		for _, tenant := range []string{"busy", "busy", "busy", "busy", "busy", "slow", "slow too", "quick"} {
			if _, ok := admitted(tenant); ok {
				got = append(got, tenant)
			}
		}
		if want := []string{"busy", "busy", "busy", "busy", "slow", "quick"}; !slices.Equal(got, want) {
			t.Errorf("the places went to %q, want %q", got, want)
		}
	})
}
