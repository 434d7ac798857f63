package faulttest

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/signing"
)

// cast is a run's endpoints, by what they are there to show.
type cast struct {
	// These share the bulk of the load.
	steady   []*subscriber // left alone
	troubled []*subscriber // their receivers hang, reset and flap
	edited   []*subscriber
	varied   []*subscriber                 // each has a feature of its own
	doomed   [2]atomic.Pointer[subscriber] // deleted, then replaced

	// narrow are ordered or have a low limit, and always have a backlog. A second
	// sender therefore shows at once, which makes the run depend on the fence.
	narrow []*subscriber
	// sparse get their next event only once the last has arrived. No later event
	// can make up for a lost wake-up, so the run depends on every one.
	sparse []*subscriber
	// controlled get events with keys, times and tags. They are paused and recalled.
	controlled []*subscriber
	// pulling always have a backlog, and two consumers each that crash now and then.
	pulling []*subscriber
	// holding stops at each dead letter, and limited has a rate limit. Both always have a backlog.
	holding, limited *subscriber
}

const (
	narrowBacklog   = 30
	sparseEndpoints = 150
)

func (r *run) createCast() {
	for i := range 14 {
		tenant := fmt.Sprint("steady-", i%12) // two tenants fan out
		r.steady = append(r.steady, r.create("steady", &subscriber{endpoint: endpoint{tenant: tenant, limit: 20}}))
	}
	for range 3 {
		r.troubled = append(r.troubled, r.create("troubled", &subscriber{endpoint: endpoint{limit: 20, impatient: true}}))
		r.edited = append(r.edited, r.create("edited", &subscriber{endpoint: endpoint{limit: 20}, work: 20 * time.Millisecond}))
	}
	for i := range r.doomed {
		r.doomed[i].Store(r.createDoomed())
	}
	for _, s := range []*subscriber{
		{endpoint: endpoint{limit: 1, ordered: true, impatient: true}},
		{endpoint: endpoint{limit: 1, ordered: true}, picky: true},
		{endpoint: endpoint{limit: 1, ordered: true}},
		{endpoint: endpoint{limit: 1}},
		{endpoint: endpoint{limit: 2}},
		{endpoint: endpoint{limit: 3}, picky: true},
	} {
		s.work, s.unanswered = 60*time.Millisecond, make(chan struct{}, narrowBacklog)
		r.narrow = append(r.narrow, r.create("narrow", s))
	}
	for _, s := range []*subscriber{{endpoint: endpoint{byKey: true}, picky: true}, {endpoint: endpoint{byKey: true}}, {}} {
		s.limit, s.work = 4, 60*time.Millisecond
		r.controlled = append(r.controlled, r.create("controlled", s))
	}
	for _, ordered := range []bool{false, true} {
		s := &subscriber{endpoint: endpoint{pulls: true, ordered: ordered}, work: 60 * time.Millisecond, unanswered: make(chan struct{}, narrowBacklog/3)}
		r.pulling = append(r.pulling, r.create("pulling", s))
	}
	r.holding = r.create("holding", &subscriber{
		endpoint: endpoint{limit: 1, ordered: true, holds: true}, picky: true, work: 20 * time.Millisecond, unanswered: make(chan struct{}, 3),
	})
	r.limited = r.create("limited", &subscriber{endpoint: endpoint{limit: 20, rate: 10}, unanswered: make(chan struct{}, narrowBacklog/3)})
	r.createVaried()
	for range sparseEndpoints {
		r.sparse = append(r.sparse, r.create("sparse", &subscriber{endpoint: endpoint{limit: 20}, unanswered: make(chan struct{}, 1)}))
	}
}

func (r *run) createDoomed() *subscriber {
	return r.create("doomed", &subscriber{endpoint: endpoint{limit: 4}, work: 20 * time.Millisecond})
}

// create makes the endpoint, for a tenant of its own unless it names one.
func (r *run) create(part string, s *subscriber) *subscriber {
	fields, receiver := s.settings, r.receiver
	fields.Timeout, fields.Secret = client.Duration(time.Minute), sharedSecret.Reveal()
	fields.MaxConcurrency, fields.RateLimit, fields.OrderByKey, fields.HoldOnDead = s.limit, s.rate, &s.byKey, &s.holds
	fields.Retry = client.Schedule{InitialDelay: client.Duration(50 * time.Millisecond), MaxDelay: client.Duration(time.Second), MaxAttempts: 1000}
	if fields.TLS != nil {
		receiver = r.secureReceiver
	}
	if s.ordered {
		fields.Ordered, fields.MaxConcurrency = new(true), 20 // order alone must keep it to one
	}
	if s.impatient && r.faulty {
		fields.Timeout = client.Duration(time.Second)
	}
	shared, timeout := s.tenant, callTimeout
	if shared != "" {
		timeout = patience
	}
	r.must("create an endpoint", r.call(r.ctx, timeout, func(ctx context.Context, client *rig.Client) error {
		// A new name each try, as one whose answer was lost may have been stored.
		s.name = fmt.Sprintf("%s-%d", part, r.names.Add(1))
		s.tenant = cmp.Or(shared, s.name)
		if fields.Tenant = s.tenant; s.pulls {
			created, err := client.CreatePullEndpoint(ctx, fields)
			s.id, s.pullToken = created.ID, created.Token
			return err
		}
		fields.URL = receiver.URL + "/" + s.name
		created, err := client.CreateEndpoint(ctx, fields)
		if s.id = created.ID; len(created.PublicKeys) > 0 {
			s.publicKey, err = signing.ParsePublicKey(created.PublicKeys[0])
		}
		return err
	}))
	r.subscribers.Store(s.name, s)
	return s
}
