package turns

import "container/heap"

// Line is a queue that serves each tenant's items in order, and all tenants an
// equal weight. A light item so passes the heavy ones of others, and a heavy one
// is not passed for ever. This is weighted fair queueing.
//
// The zero value is empty. It is not for concurrent use.
type Line[T any] struct {
	places  places[T]
	tenants map[string]*share // those with an item in the line
	// clock is the weight that each waiting tenant would have had, were all served side by side.
	clock  float64
	pushed uint64
}

type share struct {
	items int
	ends  float64 // the clock at which its last item would be done
}

type place[T any] struct {
	item   T
	tenant string
	weight float64
	ends   float64
	number uint64 // settles ties
}

// Len is the number of items.
func (l *Line[T]) Len() int { return len(l.places) }

// Push adds an item behind its tenant's others.
func (l *Line[T]) Push(tenant string, weight int, item T) {
	if l.tenants == nil {
		l.tenants = map[string]*share{}
	}
	s := l.tenants[tenant]
	if s == nil {
		s = &share{ends: l.clock}
		l.tenants[tenant] = s
	}
	s.items, s.ends, l.pushed = s.items+1, s.ends+float64(weight), l.pushed+1
	heap.Push(&l.places, &place[T]{item: item, tenant: tenant, weight: float64(weight), ends: s.ends, number: l.pushed})
}

// Peek returns the item whose turn it is. The line must not be empty.
func (l *Line[T]) Peek() T { return l.places[0].item }

// Pop removes and returns the item whose turn it is. The line must not be empty.
func (l *Line[T]) Pop() T {
	first := heap.Pop(&l.places).(*place[T])
	l.clock += first.weight / float64(len(l.tenants))
	s := l.tenants[first.tenant]
	if s.items--; s.items == 0 {
		delete(l.tenants, first.tenant)
	}
	// The clock runs ahead when tenants leave early. A newcomer would then wait behind all who stayed.
	if len(l.places) == 0 {
		l.clock = 0
	} else {
		l.clock = min(l.clock, l.places[0].ends)
	}
	return first.item
}

// places implements heap.Interface.
type places[T any] []*place[T]

func (p places[T]) Len() int      { return len(p) }
func (p places[T]) Swap(i, j int) { p[i], p[j] = p[j], p[i] }
func (p *places[T]) Push(x any)   { *p = append(*p, x.(*place[T])) }

func (p places[T]) Less(i, j int) bool {
	return p[i].ends < p[j].ends || p[i].ends == p[j].ends && p[i].number < p[j].number
}

func (p *places[T]) Pop() any {
	end := len(*p) - 1
	last := (*p)[end]
	(*p)[end], *p = nil, (*p)[:end]
	return last
}
