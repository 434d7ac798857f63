// Package publish accepts events. It checks each, commits it with whatever
// else has queued up, gives every matching endpoint a delivery and wakes their
// lanes. The producer is answered only after that commit.
package publish

import (
	"cmp"
	"context"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/filter"
	"example.com/postrider/internal/pg/batch"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/queue/backlog"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Config is what a Publisher works with.
type Config struct {
	Pools     *db.Pools
	Queue     *queue.Store
	Backlog   *backlog.Gauge
	Catalogue *catalogue.Catalogue
	// MaxPayload is the size of the largest payload accepted.
	MaxPayload bytesize.Size
	// StrictTypes refuses an event whose type is not in the catalogue.
	StrictTypes bool
	// AbandonAfter is how long an endpoint is disabled before events pass it over. Zero is never.
	AbandonAfter time.Duration
}

// Publisher is the one way in for events.
type Publisher struct {
	config  Config
	filters filter.Judge
	reader  endpoints.RouteReader
	routes  routeMemory
	commits *batch.Batcher[group, reply]
}

// New returns the node's publisher.
func New(config Config) *Publisher {
	p := &Publisher{config: config}
	p.commits = batch.New(batch.Config[group, reply]{
		Flush: p.commit, Tenant: group.tenant, Weight: group.weight, MaxWeight: commitWeight, Overlap: 30,
	})
	return p
}

// MaxPayload is the size of the largest payload accepted.
func (p *Publisher) MaxPayload() bytesize.Size { return p.config.MaxPayload }

// Receipt says that an event is stored.
type Receipt struct {
	ID         ids.Event `json:"id"`
	Deliveries int       `json:"deliveries"`
	Duplicate  bool      `json:"duplicate"`
}

type result struct {
	Receipt
	delivery ids.Delivery // the first that the event was given
	err      error

	failingFilters []endpoints.Route // as in its plan
}

// Publish stores an event, or finds that it is stored already.
func (p *Publisher) Publish(ctx context.Context, reach access.Reach, event Event) (Receipt, error) {
	items := []Item{{Event: event}}
	err := p.PublishAll(ctx, reach, items)
	return items[0].Receipt, cmp.Or(err, items[0].Err)
}

// checkProducers is check for an event that a producer or a person sends now.
func (p *Publisher) checkProducers(reach access.Reach, event Event) (*submission, error) {
	s, err := p.check(reach, event)
	if err != nil {
		return nil, err
	}
	if s.Tenant == access.SystemTenant {
		return nil, problem.Invalid("tenant", "%q is reserved for Postrider's own alerts: use another", s.Tenant)
	}
	s.refusal = cmp.Or(senselessTimes(s.Times, time.Now()), p.config.Backlog.Refusal(s.Tenant))
	return s, nil
}
