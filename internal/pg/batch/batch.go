// Package batch turns many small calls into few large ones. A batcher flushes
// whatever has queued up while its last flush ran. There is no timer: a lone
// call goes at once, and batches grow only as fast as the load does.
//
// A batch is shared, so no member may hold it up. Tenants take turns for its
// room, one whose rows are locked is set aside, and a bad item fails alone.
package batch

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/share/turns"
)

// flushTimeout bounds a flush when the database neither answers nor hangs up.
const flushTimeout = 15 * time.Second

// Config describes a batcher.
type Config[In, Out any] struct {
	// Flush handles one batch, and returns a result for each item, in order.
	// If it fails, it must be safe to call again with any of the items.
	Flush func(context.Context, []In) ([]Out, error)
	// Tenant says whose turn an item takes. With none, all items are one tenant's.
	Tenant func(In) string
	// Weight and MaxWeight bound a batch. With no Weight each item weighs 1.
	// An item heavier than MaxWeight goes alone.
	Weight    func(In) int
	MaxWeight int
	// Rest, if set, lets a busy batcher rest after a flush for so many times as long as
	// it took, up to MaxRest. Much of a statement's cost is fixed, so this
	// trades a little latency under load for larger batches. A lone item, and
	// a batch that was full, are followed by no rest.
	Rest    int
	MaxRest time.Duration
	// Overlap, if set, starts a second flush beside the first once that many
	// items are queued. Batches may then finish out of order.
	Overlap int
}

// Batcher flushes each tenant's items in the order of the calls, unless one is
// set aside. It holds a goroutine only while it has work, so there is nothing to close.
type Batcher[In, Out any] struct {
	config   Config[In, Out]
	mu       sync.Mutex
	queue    turns.Line[*call[In, Out]]
	flushing int
	aside    map[string][]*call[In, Out] // by tenant
	retrying bool                        // a goroutine is working through those
}

type call[In, Out any] struct {
	ctx     context.Context
	in      In
	tenant  string
	weight  int
	blocked int                   // how often it has been set aside
	lock    atomic.Pointer[error] // what the database said when it last met a lock
	out     Out
	err     error
	done    chan struct{}
}

// New returns a batcher.
func New[In, Out any](config Config[In, Out]) *Batcher[In, Out] {
	if config.Weight == nil {
		config.Weight = func(In) int { return 1 }
	}
	if config.Tenant == nil {
		config.Tenant = func(In) string { return "" }
	}
	return &Batcher[In, Out]{config: config, aside: map[string][]*call[In, Out]{}}
}

// Do adds an item to a batch and waits for its result. If ctx ends first, the
// item may or may not have been flushed.
func (b *Batcher[In, Out]) Do(ctx context.Context, in In) (Out, error) {
	c := &call[In, Out]{ctx: ctx, in: in, tenant: b.config.Tenant(in), weight: b.config.Weight(in), done: make(chan struct{})}
	b.mu.Lock()
	b.enqueue(c)
	b.mu.Unlock()

	select {
	case <-c.done:
		return c.out, c.err
	case <-ctx.Done():
		if lock := c.lock.Load(); lock != nil {
			return *new(Out), errors.Join(ctx.Err(), *lock)
		}
		return *new(Out), ctx.Err()
	}
}

func (b *Batcher[In, Out]) enqueue(c *call[In, Out]) {
	b.queue.Push(c.tenant, c.weight, c)
	if b.flushing == 0 || b.flushing == 1 && b.queue.Len() == b.config.Overlap {
		b.flushing++
		go b.drain()
	}
}

func (b *Batcher[In, Out]) drain() {
	for calls, full := b.next(); len(calls) > 0; calls, full = b.next() {
		started := time.Now()
		if blocked := b.flush(calls, db.LockPatience); len(blocked) > 0 {
			go b.sortOut(blocked)
		}
		if len(calls) > 1 && !full {
			time.Sleep(min(time.Duration(b.config.Rest)*time.Since(started), b.config.MaxRest))
		}
	}
}

// next takes a batch off the queue, leaving out calls that nobody waits for.
func (b *Batcher[In, Out]) next() (calls []*call[In, Out], full bool) {
	// Callers that are ready to run then join this batch. Lanes that one batch has answered would otherwise
	// split between the next two. With six nodes this is worth about a sixth of Postgres's CPU.
	runtime.Gosched()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.flushing > 1 && b.queue.Len() < b.config.Overlap {
		b.flushing-- // the other flush will come back for these
		return nil, false
	}
	for weight := 0; b.queue.Len() > 0; b.queue.Pop() {
		c := b.queue.Peek()
		if c.ctx.Err() != nil {
			continue
		}
		if waiting, isAside := b.aside[c.tenant]; isAside {
			b.aside[c.tenant] = append(waiting, c)
			continue
		}
		if weight += c.weight; weight > b.config.MaxWeight && len(calls) > 0 {
			break
		}
		calls = append(calls, c)
	}
	if len(calls) == 0 {
		b.flushing--
	}
	return calls, b.queue.Len() > 0
}

// flush answers the calls, but for those that met a lock which outlasted its patience.
func (b *Batcher[In, Out]) flush(calls []*call[In, Out], patience time.Duration) (blocked []*call[In, Out]) {
	if len(calls) == 0 {
		return nil
	}
	// No caller's context may cancel work that is shared with the others.
	ctx, cancel := context.WithTimeout(db.Impatient(context.Background(), patience), flushTimeout)
	results, err := b.config.Flush(ctx, db.Column(calls, func(c *call[In, Out]) In { return c.in }))
	cancel()

	if db.Blocked(err) {
		for _, c := range calls {
			c.lock.Store(&err)
		}
		return calls
	}
	// An outage would have met any batch. After any other error, halving finds the item at fault.
	if half := len(calls) / 2; err != nil && half > 0 && !db.Unavailable(err) {
		blocked = append(blocked, b.flush(calls[:half], patience)...)
		return append(blocked, b.flush(calls[half:], patience)...)
	}
	for i, c := range calls {
		if c.err = err; err == nil {
			c.out = results[i]
		}
		close(c.done)
	}
	return nil
}
