package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/postrider/internal/test/rig"
)

// The usual workload, wherever a scenario has no reason for another.
const (
	usualPayloadSize = 1024
	usualPublishers  = 64
)

// workload describes some tenants, their endpoints, and what is published.
type workload struct {
	name    string // begins each tenant's name
	tenants int
	fanOut  int // endpoints a tenant
	// endpoint holds the settings that every endpoint is created with.
	endpoint  rig.EndpointFields
	behaviour behaviour
	https     bool
	// svix makes the endpoints and publishes through /api/v1.
	svix bool
	// adjustServer, if set, changes the receiver before it starts.
	adjustServer func(*httptest.Server)

	events      int // dealt to the tenants in turn
	keys        int // ordering keys, dealt to the events in turn; 0 for none
	payloadSize int
	publishers  int
	batch       int // events a request; 0 uses the single route
	rate        int // events a second; 0 is as fast as they are answered
}

func (w workload) endpoints() int  { return w.tenants * w.fanOut }
func (w workload) deliveries() int { return w.events * w.fanOut }

func (w workload) tenant(n int) string { return w.name + "-" + strconv.Itoa(n) }

func (w workload) keyField(event int) string {
	if w.keys == 0 {
		return ""
	}
	return `"ordering_key":"key-` + strconv.Itoa(event%w.keys) + `",`
}

// traffic is a workload set up on a node, with its own receiver and ledger.
type traffic struct {
	workload
	node        *rig.Node
	apis        []*rig.Node // the publishers are dealt to these
	payloads    payloads
	ledger      *ledger
	receiver    *receiver
	endpointIDs []string
}

// setUp starts the receiver and creates the endpoints. It publishes nothing.
func (w workload) setUp(ctx context.Context, node *rig.Node) (*traffic, error) {
	t := &traffic{
		workload:    w,
		node:        node,
		apis:        []*rig.Node{node},
		payloads:    newPayloads(w.payloadSize),
		ledger:      newLedger(w.events, w.tenants, w.fanOut),
		endpointIDs: make([]string, w.endpoints()),
	}
	expected := t.payloads
	if w.endpoint.Transform == smallTransform {
		expected = expected.transformed()
	}
	var err error
	if t.receiver, err = startReceiver(w.behaviour, t.ledger, expected, w.https, w.adjustServer); err != nil {
		return nil, err
	}
	err = t.eachEndpoint(ctx, func(ctx context.Context, n int) error {
		fields := w.endpoint
		fields.Tenant, fields.URL, fields.Secret = w.tenant(n/w.fanOut), t.receiver.url(n), signingSecret
		create := node.Client.CreateEndpoint
		if w.svix {
			create = t.createSvixEndpoint
		}
		created, err := create(ctx, fields)
		t.endpointIDs[n] = created.ID
		return err
	})
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *traffic) close() { t.receiver.close() }

func (t *traffic) eachEndpoint(ctx context.Context, do func(ctx context.Context, n int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for n := range t.endpointIDs {
		group.Go(func() error { return do(ctx, n) })
	}
	return group.Wait()
}

// publish publishes every event. At a set rate the loop is open: an event's
// clock starts when it was due, so a stalled sender cannot hide the wait by
// holding the publishers up.
func (t *traffic) publish(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	start := time.Now()
	for i := range t.publishers {
		group.Go(func() error {
			p, err := dialPublisher(ctx, t.apis[i%len(t.apis)].Addr, t.payloads)
			if err != nil {
				return err
			}
			defer p.close()
			defer context.AfterFunc(ctx, p.close)()
			for {
				step := max(1, t.batch)
				event := int(taken.Add(int64(step))) - step
				if event >= t.events {
					return nil
				}
				due := time.Now()
				if t.rate > 0 {
					due = start.Add(time.Duration(event) * time.Second / time.Duration(t.rate))
				}
				if wait := time.Until(due); wait > 0 {
					if err := sleep(ctx, wait); err != nil {
						return err
					}
					due = time.Now() // the timer's lateness is not the sender's
				}
				if err := t.send(ctx, p, event, due); err != nil {
					return fmt.Errorf("publish event %d of %s: %w", event, t.name, err)
				}
			}
		})
	}
	return group.Wait()
}

// send makes the request that begins with the event.
func (t *traffic) send(ctx context.Context, p *publisher, first int, due time.Time) error {
	tenantOf := func(event int) string { return t.tenant(event % t.tenants) }
	if t.batch == 0 {
		t.ledger.publish(first, due)
		if t.svix {
			return p.publishMessage(ctx, tenantOf(first), first)
		}
		return p.publish(ctx, tenantOf(first), t.keyField(first), first)
	}
	end := min(first+t.batch, t.events)
	for event := first; event < end; event++ {
		t.ledger.publish(event, due)
	}
	return p.publishBatch(ctx, tenantOf, first, end)
}

// run publishes every event and waits for the arrivals.
func (t *traffic) run(ctx context.Context) error {
	if err := t.publish(ctx); err != nil {
		return err
	}
	return t.ledger.await(ctx, patience)
}

// runOn sets the workload up on a node, runs it, and adds it up.
func (w workload) runOn(ctx context.Context, node *rig.Node) (tally, error) {
	t, err := w.setUp(ctx, node)
	if err != nil {
		return tally{}, err
	}
	defer t.close()
	err = t.run(ctx)
	return t.ledger.tally(), err
}
