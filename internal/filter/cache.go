package filter

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// maxCachedBytes holds about 7,000 filters of an ordinary length.
const maxCachedBytes = 64 << 20

// cache keeps the programs that were used last, up to a total size. The zero value is ready.
type cache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[string, compiled]
	bytes   int
}

// compiled may be a failure, so that a stored filter that is refused is not compiled for every event.
type compiled struct {
	program *program
	err     error
	bytes   int
}

func (c *cache) get(source string, compile func(string) (*program, error)) (*program, error) {
	entry, found := c.find(source)
	if !found {
		const bytesPerEntry, bytesPerSourceByte = 3000, 60
		entry.program, entry.err = compile(source)
		entry.bytes = bytesPerEntry + bytesPerSourceByte*len(source)
		if entry.err == nil {
			entry.bytes += entry.program.bytes
		}
		c.add(source, entry)
	}
	return entry.program, entry.err
}

func (c *cache) find(source string) (compiled, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries, _ = simplelru.NewLRU[string, compiled](math.MaxInt, nil) // fails only for a size below 1
	}
	return c.entries.Get(source)
}

func (c *cache) add(source string, entry compiled) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries.Contains(source) {
		return
	}
	c.entries.Add(source, entry)
	for c.bytes += entry.bytes; c.bytes > maxCachedBytes; {
		_, oldest, _ := c.entries.RemoveOldest()
		c.bytes -= oldest.bytes
	}
}
