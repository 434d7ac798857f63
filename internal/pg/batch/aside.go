package batch

import (
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/pg/db"
)

// A batch that meets a locked row gives up after a moment, and the next batch
// goes on. Its members are tried again beside the shared batches. The tenant
// whose row it is stays aside, with its later calls, until nothing of it is blocked.

const (
	// glance is the patience with a lock that has been waited for once already.
	glance     = 10 * time.Millisecond
	asidePause = 100 * time.Millisecond
	// A call that has been blocked this often is tried alone, so that its tenant's other calls get through.
	triesTogether = 3
)

// sortOut halves blocked calls by tenant until it has found whose rows are locked.
func (b *Batcher[In, Out]) sortOut(blocked []*call[In, Out]) {
	if len(blocked) == 0 {
		return
	}
	slices.SortStableFunc(blocked, func(a, b *call[In, Out]) int { return strings.Compare(a.tenant, b.tenant) })
	tenants := slices.Compact(db.Column(blocked, func(c *call[In, Out]) string { return c.tenant }))
	if len(tenants) == 1 {
		b.setAside(blocked)
		return
	}
	middle := slices.IndexFunc(blocked, func(c *call[In, Out]) bool { return c.tenant == tenants[len(tenants)/2] })
	first, second := b.flush(blocked[:middle], glance), b.flush(blocked[middle:], glance)
	b.sortOut(first)
	b.sortOut(second)
}

func (b *Batcher[In, Out]) setAside(blocked []*call[In, Out]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range blocked {
		c.blocked++
		b.aside[c.tenant] = append(b.aside[c.tenant], c)
	}
	if !b.retrying && len(blocked) > 0 {
		b.retrying = true
		go b.retryAside()
	}
}

// retryAside goes round the tenants in one goroutine, so that however many are
// blocked they take only one connection.
func (b *Batcher[In, Out]) retryAside() {
	for tenants := b.tenantsAside(); len(tenants) > 0; tenants = b.tenantsAside() {
		progress := false
		for _, tenant := range tenants {
			together, alone := b.takeAside(tenant)
			blocked := slices.Concat(b.flush(together, glance), b.flush(alone, glance))
			progress = progress || len(blocked) < len(together)+len(alone)
			b.setAside(blocked)
			b.rejoin(tenant)
		}
		if !progress {
			time.Sleep(asidePause)
		}
	}
}

func (b *Batcher[In, Out]) tenantsAside() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.retrying = len(b.aside) > 0
	return slices.Sorted(maps.Keys(b.aside))
}

// takeAside returns a batch of the tenant's calls, and the next of those that go alone.
func (b *Batcher[In, Out]) takeAside(tenant string) (together, alone []*call[In, Out]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	weight := 0
	b.aside[tenant] = slices.DeleteFunc(b.aside[tenant], func(c *call[In, Out]) bool {
		switch {
		case c.ctx.Err() != nil:
		case c.blocked >= triesTogether && alone == nil:
			alone = append(alone, c)
		case c.blocked < triesTogether && (together == nil || weight+c.weight <= b.config.MaxWeight):
			together, weight = append(together, c), weight+c.weight
		default:
			return false
		}
		return true
	})
	return together, alone
}

// rejoin lets a tenant back into the shared batches once none of its calls is blocked.
func (b *Batcher[In, Out]) rejoin(tenant string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	waiting := b.aside[tenant]
	if slices.ContainsFunc(waiting, func(c *call[In, Out]) bool { return c.blocked > 0 }) {
		return
	}
	delete(b.aside, tenant)
	for _, c := range waiting {
		b.enqueue(c)
	}
}
