package send

import (
	"container/list"
	"slices"
	"sync"
	"time"
)

// DefaultMaxIdle is how many connections are kept for reuse, if there are files to spare.
const DefaultMaxIdle = 2048

const idleTimeout = 30 * time.Second

// pool keeps idle connections for reuse. It stands in for net/http's own, which
// keeps a busy connection for ever, and sends a request again on one idle
// connection after another.
type pool struct {
	limit   int
	mu      sync.Mutex
	byRoute map[route][]*idleConnection // the last used at the end
	byAge   list.List                   // of *idleConnection, the longest idle at the front
}

type idleConnection struct {
	*connection
	place *list.Element // in byAge, or nil once it has left the pool
	timer *time.Timer
}

// take returns the route's last used connection that is still good, or nil.
func (p *pool) take(to route) *connection {
	for {
		conn := p.takeLast(to)
		if conn == nil || conn.usable() {
			return conn
		}
		conn.close()
	}
}

func (p *pool) takeLast(to route) *connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	waiting := p.byRoute[to]
	if len(waiting) == 0 {
		return nil
	}
	return p.remove(waiting[len(waiting)-1])
}

// put keeps a connection whose request has ended, or closes it.
func (p *pool) put(conn *connection) {
	if !conn.usable() {
		conn.close()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byAge.Len() == p.limit {
		go p.remove(p.byAge.Front().Value.(*idleConnection)).close()
	}
	idle := &idleConnection{connection: conn}
	idle.place = p.byAge.PushBack(idle)
	idle.timer = time.AfterFunc(min(idleTimeout, time.Until(conn.expires)), func() { p.expire(idle) })
	p.byRoute[conn.route] = append(p.byRoute[conn.route], idle)
}

func (p *pool) expire(idle *idleConnection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if idle.place != nil {
		go p.remove(idle).close()
	}
}

// drop closes a route's idle connections.
func (p *pool) drop(to route) {
	for conn := p.takeLast(to); conn != nil; conn = p.takeLast(to) {
		conn.close()
	}
}

// dropAll closes every idle connection.
func (p *pool) dropAll() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.byAge.Len() > 0 {
		go p.remove(p.byAge.Back().Value.(*idleConnection)).close()
	}
}

// remove needs the lock. Closing what it returns can block, as TLS says goodbye,
// so that is never done under the lock.
func (p *pool) remove(idle *idleConnection) *connection {
	idle.timer.Stop()
	p.byAge.Remove(idle.place)
	idle.place = nil

	waiting := p.byRoute[idle.route]
	at := len(waiting) - 1
	for waiting[at] != idle {
		at--
	}
	if p.byRoute[idle.route] = slices.Delete(waiting, at, at+1); len(waiting) == 1 {
		delete(p.byRoute, idle.route)
	}
	return idle.connection
}
