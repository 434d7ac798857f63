// Package memstore keeps a receiver's keys in memory. A restart forgets them
// and other processes do not see them, so it suits tests and development.
package memstore

import (
	"context"
	"maps"
	"sync"
	"time"

	"example.com/postrider/receiver"
)

const purgeEvery = time.Hour

// Store is a [receiver.Store]. It purges old keys as new ones arrive.
type Store struct {
	mu     sync.Mutex
	keys   map[string]entry
	purged time.Time
}

type entry struct {
	holder  *claim // nil once done
	expires time.Time
}

// New returns an empty store.
func New() *Store { return &Store{keys: map[string]entry{}} }

// Claim implements [receiver.Store].
func (s *Store) Claim(_ context.Context, key string, lease time.Duration) (receiver.Claim, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if now.Sub(s.purged) >= purgeEvery {
		maps.DeleteFunc(s.keys, func(_ string, e entry) bool { return e.holder == nil && !now.Before(e.expires) })
		s.purged = now
	}
	if found := s.keys[key]; now.Before(found.expires) {
		if found.holder == nil {
			return nil, receiver.ErrDone
		}
		return nil, receiver.ErrBusy
	}
	c := &claim{store: s, key: key}
	s.keys[key] = entry{holder: c, expires: now.Add(lease)}
	return c, nil
}

type claim struct {
	store *Store
	key   string
}

func (c *claim) Context(ctx context.Context) context.Context { return ctx }

func (c *claim) Renew(_ context.Context, lease time.Duration) error { return c.set(c, lease) }

func (c *claim) Done(_ context.Context, retention time.Duration) error { return c.set(nil, retention) }

func (c *claim) set(holder *claim, length time.Duration) error {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	if c.store.keys[c.key].holder != c {
		return receiver.ErrLeaseLost
	}
	c.store.keys[c.key] = entry{holder: holder, expires: time.Now().Add(length)}
	return nil
}

func (c *claim) Release(context.Context) error {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	if c.store.keys[c.key].holder == c {
		delete(c.store.keys, c.key)
	}
	return nil
}
