package turns

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// A tenant whose turn took longTurn is kept from the last reserved place for slowFor.
	longTurn = 250 * time.Millisecond
	slowFor  = 20 * time.Second
	// shortTurn is how long a turn goes on before Share ends it.
	shortTurn = 2 * time.Millisecond
)

// Gate hands out a number of places. The next goes to the tenant that holds
// fewest, and among those to the one that has waited longest for the length of its last turn.
//
// A turn cannot be cut short, so some places may be reserved: they are only for
// a tenant that holds none, and the last only if it has had no long turn lately.
// So nobody waits behind one busy tenant, and a quick piece of work finds a place
// at once, however many slow ones are waiting.
type Gate struct {
	places, reserved int

	mu      sync.Mutex
	taken   int
	tenants map[string]*visitor
}

// visitor is a tenant that holds a place, waits for one, or counts as slow.
type visitor struct {
	holding   int
	waiting   []chan struct{} // each is closed when it gets a place
	due       time.Time
	slowUntil time.Time
}

// NewGate returns a gate with so many places, of which some are reserved.
func NewGate(places, reserved int) *Gate {
	return &Gate{places: places, reserved: reserved, tenants: map[string]*visitor{}}
}

// Turn is one tenant's hold on a place. It is not for concurrent use.
type Turn struct {
	gate    *Gate
	visitor *visitor
	began   time.Time // zero while it has no place
}

// Take waits for the tenant's turn. The caller must End it.
func (g *Gate) Take(ctx context.Context, tenant string) (*Turn, error) {
	g.mu.Lock()
	v := g.tenants[tenant]
	if v == nil {
		v = &visitor{}
		g.tenants[tenant] = v
	}
	if now := time.Now(); len(v.waiting) == 0 && v.due.Before(now) {
		v.due = now
	}
	turn := &Turn{gate: g, visitor: v}
	return turn, turn.wait(ctx)
}

// End gives the place back, if the turn has one.
func (t *Turn) End() {
	t.gate.mu.Lock()
	defer t.gate.mu.Unlock()
	t.leave()
	t.gate.admit()
}

// Share lets others go first if the turn has lasted a moment. Work that comes
// in pieces calls it between them. After an error the turn has no place.
func (t *Turn) Share(ctx context.Context) error {
	if time.Since(t.began) < shortTurn {
		return nil
	}
	t.gate.mu.Lock()
	t.leave()
	return t.wait(ctx)
}

// wait is called with the gate's lock, and releases it.
func (t *Turn) wait(ctx context.Context) error {
	g, v, admitted := t.gate, t.visitor, make(chan struct{})
	v.waiting = append(v.waiting, admitted)
	g.admit()
	g.mu.Unlock()

	select {
	case <-admitted:
	case <-ctx.Done():
	}
	if ctx.Err() == nil {
		t.began = time.Now()
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if at := slices.Index(v.waiting, admitted); at >= 0 {
		v.waiting = slices.Delete(v.waiting, at, at+1)
	} else {
		v.holding, g.taken = v.holding-1, g.taken-1
	}
	g.admit()
	return ctx.Err()
}

func (t *Turn) leave() {
	if t.began.IsZero() {
		return
	}
	g, v, now := t.gate, t.visitor, time.Now()
	took := now.Sub(t.began)
	// It is due again once each of the others could have had as long.
	if due := now.Add(took * time.Duration(len(g.tenants))); due.After(v.due) {
		v.due = due
	}
	if took >= longTurn {
		v.slowUntil = now.Add(slowFor)
	}
	v.holding, g.taken, t.began = v.holding-1, g.taken-1, time.Time{}
}

// admit fills the free places, and forgets the tenants that it need not know.
func (g *Gate) admit() {
	for now := time.Now(); g.taken < g.places; {
		var next *visitor
		for tenant, v := range g.tenants {
			switch quick := v.holding == 0 && !v.slowUntil.After(now); {
			case len(v.waiting) == 0:
				if quick {
					delete(g.tenants, tenant)
				}
			case v.holding > 0 && g.taken >= g.places-g.reserved:
			case !quick && g.taken >= g.places-min(g.reserved, 1):
			case next == nil || v.holding < next.holding || v.holding == next.holding && v.due.Before(next.due):
				next = v
			}
		}
		if next == nil {
			return
		}
		close(next.waiting[0])
		next.waiting, next.holding, g.taken = next.waiting[1:], next.holding+1, g.taken+1
	}
}
