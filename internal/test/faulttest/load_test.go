package faulttest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/test/rig"
)

const publishers = 48

// startLoad publishes the events evenly over the span, and goes on at that rate
// until finish is called. That waits until they are all acknowledged.
func (r *run) startLoad(events int, span time.Duration) (finish func()) {
	var bulk, fed sync.WaitGroup
	var next atomic.Int64
	began, interval := r.now(), span/time.Duration(events)
	for range publishers {
		bulk.Go(func() {
			for n := next.Add(1); n <= int64(events) || !r.loadEnded.Load(); n = next.Add(1) {
				if !pause(r.ctx, began+time.Duration(n)*interval-r.now()) {
					return
				}
				dice := r.dice("event", int(n))
				r.publish(r.bulkTenant(dice), fmt.Sprint("bulk-", n), dice)
			}
		})
	}

	feeding, stopFeeding := context.WithCancel(r.ctx)
	for i, s := range slices.Concat(r.narrow, r.pulling) {
		fed.Go(func() { r.feed(feeding, s, r.dice("narrow", i), func(*rand.Rand) time.Duration { return 0 }) })
	}
	for i, s := range r.controlled {
		fed.Go(func() { r.feedControlled(feeding, s, r.dice("controlled", i)) })
	}
	for i, s := range r.sparse {
		fed.Go(func() {
			dice := r.dice("sparse", i)
			pause(feeding, between(dice, 0, time.Second))
			r.feed(feeding, s, dice, sparseGap)
		})
	}
	return func() {
		r.loadEnded.Store(true)
		bulk.Wait()
		stopFeeding()
		fed.Wait()
	}
}

func (r *run) bulkTenant(dice *rand.Rand) string {
	switch dice.IntN(10) {
	case 0:
		return pick(dice, r.troubled).tenant
	case 1:
		return pick(dice, r.edited).tenant
	case 2:
		return r.doomed[dice.IntN(len(r.doomed))].Load().tenant
	default:
		return pick(dice, r.steady).tenant
	}
}

// feed publishes one event after another, whenever the subscriber has a token free.
func (r *run) feed(ctx context.Context, s *subscriber, dice *rand.Rand, gap func(*rand.Rand) time.Duration) {
	for n := 0; ; n++ {
		select {
		case s.unanswered <- struct{}{}:
		case <-ctx.Done():
			return
		}
		if n > 0 && !pause(ctx, gap(dice)) {
			return
		}
		r.publish(s.tenant, fmt.Sprint("fed-", n), dice)
	}
}

// sparseGap aims most events at the moment when their lane goes to sleep. An
// idle lane stays awake for 3 s, and looks at the clock once a second.
func sparseGap(dice *rand.Rand) time.Duration {
	if dice.IntN(5) == 0 {
		return between(dice, 2500*time.Millisecond, 6*time.Second)
	}
	return time.Duration(3+dice.IntN(2))*time.Second + between(dice, -25*time.Millisecond, 5*time.Millisecond)
}

func (r *run) publish(tenant, key string, dice *rand.Rand) {
	r.publishAs(ack{tenant: tenant, eventType: usualType}, key, dice)
}

// publishAs acts as a producer should: it repeats the same key until it is acknowledged.
func (r *run) publishAs(a ack, key string, dice *rand.Rand) {
	event := rig.Event{
		Tenant: a.tenant, Type: a.eventType, IdempotencyKey: key, OrderingKey: a.orderingKey,
		DeliverAt: r.timeAt(a.deliverAt), ExpiresAt: r.timeAt(a.expiresAt), Tags: strings.Fields(a.tag),
		Payload: fmt.Appendf(nil, `{"tenant":%q, "key":%q, "filler":%q}`, a.tenant, key, strings.Repeat("x", dice.IntN(1000))),
	}
	var published rig.Published
	err := r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) (err error) {
		// An event that could not be published in time would be refused. If an earlier try got through, it keeps its expiry.
		if a.expiresAt > 0 && r.now() > a.expiresAt-time.Second {
			a.expiresAt = r.now() + callTimeout
			event.ExpiresAt = r.timeAt(a.expiresAt)
		}
		published, err = client.Publish(ctx, event)
		if statusOf(err) == http.StatusUnprocessableEntity && a.expiresAt > 0 && r.now() > a.expiresAt {
			return errors.New("it expired on its way")
		}
		return err
	})
	if r.must("publish", err) {
		a.event, a.deliveries, a.body, a.at = published.ID, published.Deliveries, digestOf(event.Payload), r.now()
		r.note(func(l *ledger) { l.acks = append(l.acks, a) })
	}
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

func between(dice *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(dice.Int64N(int64(most-least)))
}
