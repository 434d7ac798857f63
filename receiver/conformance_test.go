package receiver_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/receiver"
	"example.com/postrider/receiver/memstore"
	"example.com/postrider/receiver/redisstore"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) receiver.Store{
		"memory":   func(*testing.T) receiver.Store { return memstore.New() },
		"Postgres": func(t *testing.T) receiver.Store { return newPostgres(t).store },
		"Redis":    func(t *testing.T) receiver.Store { return redisstore.New(startRedis(t)) },
		"Redis before Postgres": func(t *testing.T) receiver.Store {
			return redisstore.InFrontOf(startRedis(t), newPostgres(t).store)
		},
		"a dead Redis before Postgres": func(t *testing.T) receiver.Store {
			server := startRedis(t)
			server.kill()
			return redisstore.InFrontOf(server, newPostgres(t).store)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store := open(t)
			for rule, check := range conformance {
				t.Run(rule, func(t *testing.T) { check(subject{t, store, rand.Text()}) })
			}
		})
	}
}

// subject is a store and a key that it has never seen.
type subject struct {
	*testing.T
	store receiver.Store
	key   string
}

// claim waits for the key to be free.
func (s subject) claim(lease time.Duration) (claim receiver.Claim) {
	s.Helper()
	kit.Eventually(s, "the key to be free", func() bool {
		var err error
		claim, err = s.store.Claim(s.Context(), s.key, lease)
		return err == nil
	})
	return claim
}

func (s subject) is(want error) {
	s.Helper()
	if _, err := s.store.Claim(s.Context(), s.key, time.Hour); !errors.Is(err, want) {
		s.Errorf("a claim got %v, want %v", err, want)
	}
}

func (s subject) process(handler http.HandlerFunc) http.Handler {
	return wrap(s.T, receiver.Config{Store: s.store, Wait: time.Minute}, handler)
}

var conformance = map[string]func(subject){
	"a key is busy, then done, and stays done": func(s subject) {
		claim := s.claim(time.Hour)
		s.is(receiver.ErrBusy)
		kit.Must(s, claim.Done(s.Context(), time.Hour))
		s.is(receiver.ErrDone)
		kit.Must(s, claim.Release(s.Context()))
		s.is(receiver.ErrDone)
	},
	"a released key is free at once": func(s subject) {
		kit.Must(s, s.claim(time.Hour).Release(s.Context()))
		s.is(nil)
	},
	"a key is free after its retention": func(s subject) {
		kit.Must(s, s.claim(time.Hour).Done(s.Context(), time.Millisecond))
		s.claim(time.Hour)
		s.is(receiver.ErrBusy)
	},
	"a renewed lease outlasts the first": func(s subject) {
		kit.Must(s, s.claim(20*time.Millisecond).Renew(s.Context(), time.Hour))
		clock := subject{s.T, s.store, rand.Text()}
		clock.claim(20 * time.Millisecond)
		clock.claim(time.Hour)
		s.is(receiver.ErrBusy)
	},
	"an overtaken claim can change nothing": func(s subject) {
		old := s.claim(time.Millisecond)
		current := s.claim(time.Hour)
		for _, state := range []error{receiver.ErrBusy, receiver.ErrDone} {
			kit.Equal(s, "renew", old.Renew(s.Context(), time.Hour), receiver.ErrLeaseLost)
			kit.Equal(s, "done", old.Done(s.Context(), time.Hour), receiver.ErrLeaseLost)
			kit.Must(s, old.Release(s.Context()))
			s.is(state)
			if errors.Is(state, receiver.ErrBusy) {
				kit.Must(s, current.Done(s.Context(), time.Hour))
			}
		}
	},
	"of many processes one runs the handler": func(s subject) {
		var runs atomic.Int32
		var answers []<-chan string
		for range 16 {
			answers = append(answers, inBackground(s.process(func(http.ResponseWriter, *http.Request) { runs.Add(1) }), webhook(s.key)))
		}
		got := map[string]int{}
		for _, answered := range answers {
			got[<-answered]++
		}
		kit.Equal(s, "answers", got, map[string]int{ok: 1, duplicate: 15})
		kit.Equal(s, "runs", runs.Load(), 1)
	},
	"anything but a 2xx frees the key": func(s subject) {
		kit.Equal(s, "a panic", answer(s.process(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusOK)
			panic("a bug")
		}), webhook(s.key)), failed)
		for _, status := range []int{302, 409, 422, 500, 204} {
			kit.Equal(s, "the answer", answer(s.process(kit.Statuses(status)), webhook(s.key)), http.StatusText(status))
		}
		kit.Equal(s, "the repeat", answer(s.process(succeed), webhook(s.key)), duplicate)
	},
	"work goes on when the sender hangs up": func(s subject) {
		ctx, hangUp := context.WithCancel(s.Context())
		answer(s.process(func(_ http.ResponseWriter, r *http.Request) {
			hangUp()
			kit.Equal(s, "the handler's context", r.Context().Err(), nil)
		}), webhook(s.key).WithContext(ctx))
		kit.Equal(s, "the retry", answer(s.process(succeed), webhook(s.key)), duplicate)
	},
	"any bytes make a key": func(s subject) {
		handler, long := s.process(succeed), strings.Repeat(s.key, 500)
		for _, id := range []string{"\x00\xff'", long + "a", long + "b"} {
			kit.Equal(s, "the first", answer(handler, webhook(id)), ok)
			kit.Equal(s, "the repeat", answer(handler, webhook(id)), duplicate)
		}
	},
}
