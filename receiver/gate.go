package receiver

import (
	"context"
	"sync"
)

// gate admits one request for each key in this process. It holds when the store
// loses a lease, and spares the store the polling of local duplicates.
type gate struct {
	mu     sync.Mutex
	inside map[string]chan struct{} // closed on leaving
}

// enter waits for its turn, and reports false if ctx ends first.
func (g *gate) enter(ctx context.Context, key string) bool {
	for {
		left := g.tryEnter(key)
		if left == nil {
			return true
		}
		select {
		case <-left:
		case <-ctx.Done():
			return false
		}
	}
}

func (g *gate) tryEnter(key string) (left <-chan struct{}) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if left, taken := g.inside[key]; taken {
		return left
	}
	if g.inside == nil {
		g.inside = map[string]chan struct{}{}
	}
	g.inside[key] = make(chan struct{})
	return nil
}

func (g *gate) leave(key string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	close(g.inside[key])
	delete(g.inside, key)
}
