// Package publish accepts events. It checks each, commits it with whatever
// else has queued up, gives every matching endpoint a delivery and wakes their
// lanes. The producer is answered only after that commit.
package publish

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/backlog"
	"example.com/postrider/internal/batch"
	"example.com/postrider/internal/bytesize"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/db"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/filter"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/lanes"
	"example.com/postrider/internal/problem"
)

// Limits bound what producers may send.
type Limits struct {
	Payload bytesize.Size
	Intake  bytesize.Size // of events that wait for their commit
}

// Config is what a Publisher works with.
type Config struct {
	Pools     *db.Pools
	Lanes     *lanes.Store
	Backlog   *backlog.Gauge
	Catalogue *catalogue.Catalogue
	Limits    Limits
	// AbandonAfter is how long an endpoint is disabled before events pass it over. Zero is never.
	AbandonAfter time.Duration
}

// Publisher is the one way in for events.
type Publisher struct {
	config  Config
	filters filter.Judge
	routes  routeMemory
	commits *batch.Batcher[group, []result]
	intake  atomic.Int64
}

// New returns the node's publisher.
func New(config Config) *Publisher {
	p := &Publisher{config: config}
	p.commits = batch.New(batch.Config[group, []result]{
		Flush: p.commit, Weight: group.weight, MaxWeight: 4 << 20, Shared: db.Unavailable, Overlap: 30,
	})
	return p
}

// MaxPayload is the size of the largest payload accepted.
func (p *Publisher) MaxPayload() bytesize.Size { return p.config.Limits.Payload }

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

	handedBack bool // nothing of its group was stored, for want of verdicts
	unjudged   []string
}

// Publish stores an event, or finds that it is stored already.
func (p *Publisher) Publish(ctx context.Context, reach access.Reach, event Event) (Receipt, error) {
	s, err := p.admit(reach, event)
	if err != nil {
		return Receipt{}, err
	}
	stored, err := p.submitOne(ctx, s)
	return stored.Receipt, err
}

// admit checks a producer's event, and whether there is room for it.
func (p *Publisher) admit(reach access.Reach, event Event) (*submission, error) {
	s, err := p.checkWithSchema(reach, event)
	if err == nil && s.Tenant == access.SystemTenant {
		return nil, problem.Invalid("tenant", "%q is reserved for Postrider's own alerts: use another", s.Tenant)
	}
	if err == nil && s.refusal == nil {
		s.refusal = p.config.Backlog.Refusal(s.Tenant)
	}
	return s, err
}

func (p *Publisher) checkWithSchema(reach access.Reach, event Event) (*submission, error) {
	s, err := p.check(reach, event)
	if err != nil {
		return nil, err
	}
	if s.Tenant != access.SystemTenant { // a producer's type may share an alert's name
		// Not an error yet: the repeat of an event from before the schema is still a duplicate.
		s.refusal = p.config.Catalogue.Check(s.Type, s.Payload)
	}
	return s, nil
}

// group is events that commit together, in order.
type group []*submission

func (g group) weight() (bytes int) {
	for _, s := range g {
		bytes += len(s.Payload) + 1024
	}
	return bytes
}

func (p *Publisher) submit(ctx context.Context, events group) ([]result, error) {
	weight := int64(events.weight())
	defer p.intake.Add(-weight)
	if waiting := p.intake.Add(weight); waiting > int64(p.config.Limits.Intake) && waiting > weight {
		return nil, problem.New(http.StatusTooManyRequests, "intake_full",
			"events are arriving faster than this node can store them: publish again shortly with the same key").After(time.Second)
	}
	for {
		results, err := p.commits.Do(ctx, events)
		if err != nil {
			return nil, err
		}
		if !results[0].handedBack {
			p.noteFilters(ctx, events, results)
			return results, nil
		}
		for i, s := range events {
			p.judge(ctx, s, results[i].unjudged)
		}
		if err := ctx.Err(); err != nil {
			return nil, err // a filter that was cut short has not failed
		}
	}
}

func (p *Publisher) submitOne(ctx context.Context, s *submission) (result, error) {
	results, err := p.submit(ctx, group{s})
	if err != nil {
		return result{}, err
	}
	return results[0], results[0].err
}
