// Package batch turns many small calls into few large ones. A batcher flushes
// whatever has queued up while its last flush ran. There is no timer: a lone
// call goes at once, and batches grow only as fast as the load does.
package batch

import (
	"context"
	"sync"
	"time"
)

// flushTimeout bounds a flush when the database neither answers nor hangs up.
const flushTimeout = 15 * time.Second

// Config describes a batcher.
type Config[In, Out any] struct {
	// Flush handles one batch, and returns a result for each item, in order.
	Flush func(context.Context, []In) ([]Out, error)
	// Weight and MaxWeight bound a batch. With no Weight each item weighs 1.
	// An item heavier than MaxWeight goes alone.
	Weight    func(In) int
	MaxWeight int
	// Shared reports whether an error would have met any batch, as an outage
	// does. After any other the items are flushed one by one, so that a bad
	// one fails alone.
	Shared func(error) bool
	// MaxRest, if set, lets a busy batcher rest after a flush for up to three
	// times as long as it took. Much of a statement's cost is fixed, so this
	// trades a little latency under load for larger batches. A lone item, and
	// a batch that was full, are followed by no rest.
	MaxRest time.Duration
	// Overlap, if set, starts a second flush beside the first once that many
	// items are queued. Batches may then finish out of order.
	Overlap int
}

// Batcher flushes items in the order of the calls. It holds a goroutine
// only while it has work, so there is nothing to close.
type Batcher[In, Out any] struct {
	config   Config[In, Out]
	mu       sync.Mutex
	queue    []*call[In, Out]
	flushing int
}

type call[In, Out any] struct {
	ctx  context.Context
	in   In
	out  Out
	err  error
	done chan struct{}
}

// New returns a batcher.
func New[In, Out any](config Config[In, Out]) *Batcher[In, Out] {
	if config.Weight == nil {
		config.Weight = func(In) int { return 1 }
	}
	return &Batcher[In, Out]{config: config}
}

// Do adds an item to the next batch and waits for its result. If ctx ends
// first, the item may or may not have been flushed.
func (b *Batcher[In, Out]) Do(ctx context.Context, in In) (Out, error) {
	c := &call[In, Out]{ctx: ctx, in: in, done: make(chan struct{})}
	b.mu.Lock()
	b.queue = append(b.queue, c)
	if b.flushing == 0 || b.flushing == 1 && len(b.queue) == b.config.Overlap {
		b.flushing++
		go b.drain()
	}
	b.mu.Unlock()

	select {
	case <-c.done:
		return c.out, c.err
	case <-ctx.Done():
		return *new(Out), ctx.Err()
	}
}

func (b *Batcher[In, Out]) drain() {
	for calls, full := b.next(); len(calls) > 0; calls, full = b.next() {
		started := time.Now()
		b.flush(calls)
		if len(calls) > 1 && !full {
			time.Sleep(min(3*time.Since(started), b.config.MaxRest))
		}
	}
}

// next takes a batch off the queue, leaving out calls that nobody waits for.
func (b *Batcher[In, Out]) next() (calls []*call[In, Out], full bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.flushing > 1 && len(b.queue) < b.config.Overlap {
		b.flushing-- // the other flush will come back for these
		return nil, false
	}
	for weight := 0; len(b.queue) > 0; b.queue[0], b.queue = nil, b.queue[1:] {
		c := b.queue[0]
		if c.ctx.Err() != nil {
			continue
		}
		if weight += b.config.Weight(c.in); weight > b.config.MaxWeight && len(calls) > 0 {
			break
		}
		calls = append(calls, c)
	}
	if len(calls) == 0 {
		b.flushing--
	}
	return calls, len(b.queue) > 0
}

func (b *Batcher[In, Out]) flush(calls []*call[In, Out]) {
	items := make([]In, len(calls))
	for i, c := range calls {
		items[i] = c.in
	}
	// No caller's context may cancel work that is shared with the others.
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	results, err := b.config.Flush(ctx, items)
	cancel()

	if err != nil && len(calls) > 1 && !b.config.Shared(err) {
		for i := range calls {
			b.flush(calls[i : i+1])
		}
		return
	}
	for i, c := range calls {
		if c.err = err; err == nil {
			c.out = results[i]
		}
		close(c.done)
	}
}
