// Package cache keeps compiled programs, up to a total size.
package cache

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache drops what was used longest ago. The zero value is ready.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[K, *entry[V]]
	bytes   int
}

type entry[V any] struct {
	get   func() (V, error)
	bytes int // is 0 until it is compiled
}

// Get returns the key's program, and leaves no more than maxBytes in the cache.
// Callers who miss it together share one call of compile, which says how much
// memory its result holds. A failure is kept too, or each event would repeat it.
func (c *Cache[K, V]) Get(key K, maxBytes int, compile func(K) (_ V, bytes int, _ error)) (V, error) {
	c.mu.Lock()
	if c.entries == nil {
		c.entries, _ = simplelru.NewLRU[K, *entry[V]](math.MaxInt, nil) // fails only for a size below 1
	}
	e, found := c.entries.Get(key)
	if !found {
		e = new(entry[V])
		e.get = sync.OnceValues(func() (V, error) {
			program, bytes, err := compile(key)
			c.count(key, e, bytes, maxBytes)
			return program, err
		})
		c.entries.Add(key, e)
	}
	c.mu.Unlock()
	return e.get()
}

func (c *Cache[K, V]) count(key K, e *entry[V], bytes, maxBytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept, _ := c.entries.Get(key); kept != e { // it was dropped while it compiled
		return
	}
	e.bytes = bytes
	for c.bytes += bytes; c.bytes > maxBytes; {
		_, oldest, _ := c.entries.RemoveOldest()
		c.bytes -= oldest.bytes
	}
}
