package receiver_test

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/receiver"
	"example.com/postrider/receiver/memstore"
)

// These tests run on synctest's clock, so their sleeps are exact and take no time.

var errDown = errors.New("the store is down")

// troubled is one process's view of a store, with trouble on the way to it.
type troubled struct {
	receiver.Store
	slowClaim   time.Duration
	renew, done func() error
}

type troubledClaim struct {
	receiver.Claim
	troubled troubled
}

func (s troubled) Claim(ctx context.Context, key string, lease time.Duration) (receiver.Claim, error) {
	claim, err := s.Store.Claim(ctx, key, lease)
	time.Sleep(s.slowClaim)
	return troubledClaim{claim, s}, err
}

func (c troubledClaim) Renew(ctx context.Context, lease time.Duration) error {
	if c.troubled.renew != nil {
		if err := c.troubled.renew(); err != nil {
			return err
		}
	}
	return c.Claim.Renew(ctx, lease)
}

func (c troubledClaim) Done(ctx context.Context, retention time.Duration) error {
	if c.troubled.done != nil {
		return c.troubled.done()
	}
	return c.Claim.Done(ctx, retention)
}

func TestAHandlerThatOutlivesLeaseAndTimeoutKeepsTheKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := receiver.Config{Store: memstore.New()}
		slow := wrap(t, config, func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(time.Hour)
			w.WriteHeader(http.StatusOK)
		})
		other := wrap(t, config, func(http.ResponseWriter, *http.Request) { t.Error("a second handler ran") })
		first := inBackground(slow, webhook("a"))
		time.Sleep(time.Hour - 25*time.Second)
		kit.Equal(t, "in that process", answer(slow, webhook("a")), unavailable)
		kit.Equal(t, "in another", answer(other, webhook("a")), unavailable)
		kit.Equal(t, "one that waits long enough", answer(other, webhook("a")), duplicate)
		kit.Equal(t, "the first", <-first, ok)
	})
}

func TestAWaitingDuplicateTakesOverFromAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := receiver.Config{Store: memstore.New()}
		first := inBackground(wrap(t, config, func(http.ResponseWriter, *http.Request) {
			time.Sleep(time.Second)
			panic("a bug")
		}), webhook("a"))
		synctest.Wait()
		kit.Equal(t, "the duplicate", answer(wrap(t, config, succeed), webhook("a")), ok)
		kit.Equal(t, "the first", <-first, failed)
	})
}

func TestAHandlerIsStoppedBeforeALeaseThatCannotBeRenewedEnds(t *testing.T) {
	for name, renew := range map[string]func() error{
		"refused": func() error { return errDown },
		"hung":    func() error { time.Sleep(time.Hour); return errDown },
		"taken":   func() error { return receiver.ErrLeaseLost },
	} {
		synctest.Test(t, func(t *testing.T) {
			store := memstore.New()
			var running atomic.Bool
			first := inBackground(wrap(t, receiver.Config{Store: troubled{Store: store, renew: renew}}, func(_ http.ResponseWriter, r *http.Request) {
				running.Store(true)
				defer running.Store(false)
				<-r.Context().Done()
				kit.Equal(t, name+": the cause", context.Cause(r.Context()), receiver.ErrLeaseLost)
			}), webhook("a"))
			synctest.Wait()
			other := wrap(t, receiver.Config{Store: store, Wait: time.Minute}, func(http.ResponseWriter, *http.Request) {
				kit.Equal(t, name+": the first still runs", running.Load(), false)
			})
			kit.Equal(t, name+": the second", answer(other, webhook("a")), ok)
			kit.Equal(t, name+": the first", <-first, unavailable)
		})
	}
}

func TestOneFailedRenewalStopsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		renewals := 0
		store := troubled{Store: memstore.New(), renew: func() error {
			if renewals++; renewals == 2 {
				return errDown
			}
			return nil
		}}
		handler := wrap(t, receiver.Config{Store: store}, func(http.ResponseWriter, *http.Request) { time.Sleep(time.Minute) })
		kit.Equal(t, "the answer", answer(handler, webhook("a")), ok)
	})
}

func TestAProcessHoldsBackItsOwnDuplicatesWhenTheLeaseIsGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var runs atomic.Int32
		store := troubled{Store: memstore.New(), renew: func() error { return errDown }}
		handler := wrap(t, receiver.Config{Store: store}, func(w http.ResponseWriter, _ *http.Request) {
			runs.Add(1)
			time.Sleep(time.Hour)
			w.WriteHeader(http.StatusOK)
		})
		first := inBackground(handler, webhook("a"))
		time.Sleep(time.Minute)
		kit.Equal(t, "the duplicate", answer(handler, webhook("a")), unavailable)
		kit.Equal(t, "the first, which nobody overtook", <-first, ok)
		kit.Equal(t, "runs", runs.Load(), 1)
	})
}

func TestAClaimThatArrivesAfterItsLeaseRunsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memstore.New()
		late := inBackground(wrap(t, receiver.Config{Store: troubled{Store: store, slowClaim: time.Minute}},
			func(http.ResponseWriter, *http.Request) { t.Error("it ran on a lease that had ended") }), webhook("a"))
		time.Sleep(45 * time.Second)
		kit.Equal(t, "the other", answer(wrap(t, receiver.Config{Store: store}, succeed), webhook("a")), ok)
		kit.Equal(t, "the late one", <-late, unavailable)
	})
}

func TestAHandlerThatGivesUpAtTheTimeoutHasFailed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := receiver.Config{Store: memstore.New()}
		kit.Equal(t, "the first", answer(wrap(t, config, kit.Hang), webhook("a")), unavailable)
		kit.Equal(t, "the retry", answer(wrap(t, config, succeed), webhook("a")), ok)
	})
}

func TestASuccessThatIsNotRecordedIsNotAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memstore.New()
		handler := wrap(t, receiver.Config{Store: troubled{Store: store, done: func() error { return errDown }}}, kit.Statuses(200))
		kit.Equal(t, "the first", answer(handler, webhook("a")), unavailable)
		kit.Equal(t, "the retry", answer(wrap(t, receiver.Config{Store: store}, succeed), webhook("a")), ok)
	})
}
