package intake

import (
	"container/list"
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// grace is how long a connection is safe after it opens, and after a request begins or ends on it.
const grace = 25 * time.Millisecond

// connections keeps the number of inbound connections within a limit, so that
// they cannot take the files that sending and the database need. At the limit,
// a new one takes the place of one that is not being served.
type connections struct {
	limit int
	mu    sync.Mutex
	open  map[net.Conn]*connection
	// These two hold the connections that may be closed, the longest unused first.
	strangers list.List // have never shown a key or a sign-in
	resting   list.List // are between such requests
}

type connection struct {
	net.Conn
	known bool // it has carried a trusted request
	since time.Time
	among *list.List // nil while it is protected
	place *list.Element
}

type connectionKey struct{}

func connectionOf(ctx context.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

// add is called by the server's accept loop, which it holds up until there is room.
func (all *connections) add(ctx context.Context, conn net.Conn) context.Context {
	all.mu.Lock()
	defer all.mu.Unlock()
	for len(all.open) >= all.limit && !all.closeOne() {
		all.mu.Unlock()
		time.Sleep(grace / 5)
		all.mu.Lock()
	}
	if all.open == nil {
		all.open = map[net.Conn]*connection{}
	}
	c := &connection{Conn: conn}
	all.open[conn] = c
	all.queue(c)
	return context.WithValue(ctx, connectionKey{}, c)
}

// closeOne takes from the kind that there are more of, so that a flood of one kind costs the other nothing.
func (all *connections) closeOne() bool {
	oldest := all.strangers.Front()
	if all.resting.Len() > all.strangers.Len() {
		oldest = all.resting.Front()
	}
	if oldest == nil || time.Since(oldest.Value.(*connection).since) < grace {
		return false
	}
	c := oldest.Value.(*connection)
	all.forget(c)
	_ = c.Close()
	return true
}

func (all *connections) noteState(conn net.Conn, state http.ConnState) {
	if state != http.StateClosed && state != http.StateHijacked {
		return
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if c := all.open[conn]; c != nil {
		all.forget(c)
	}
}

// protect keeps a connection open until it is next touched.
func (all *connections) protect(c *connection) {
	all.mu.Lock()
	defer all.mu.Unlock()
	c.known = true
	c.unqueue()
}

// touch makes a connection the last to be closed.
func (all *connections) touch(c *connection) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if c.unqueue(); all.open[c.Conn] != nil {
		all.queue(c)
	}
}

func (all *connections) queue(c *connection) {
	if c.among = &all.strangers; c.known {
		c.among = &all.resting
	}
	c.place, c.since = c.among.PushBack(c), time.Now()
}

func (all *connections) forget(c *connection) {
	c.unqueue()
	delete(all.open, c.Conn)
}

func (c *connection) unqueue() {
	if c.among != nil {
		c.among.Remove(c.place)
		c.among = nil
	}
}
