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

const (
	publishers = 48
	// Events go by turns: this many singly, and then as many in one batch.
	batchSize = 20
)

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
				r.publishBulk(int(n))
			}
		})
	}

	feeding, stopFeeding := context.WithCancel(r.ctx)
	for i, s := range slices.Concat(r.narrow, r.pulling, []*subscriber{r.holding, r.limited}) {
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

// publishBulk publishes the event of that number. The first of a batch takes the others with it.
func (r *run) publishBulk(n int) {
	count := 1
	if place := n % (2 * batchSize); place == batchSize {
		count = batchSize
	} else if place > batchSize {
		return
	}
	var drafts []draft
	for i := n; i < n+count; i++ {
		dice := r.dice("event", i)
		s := r.bulkSubscriber(dice)
		d := r.draft(ack{tenant: s.tenant, eventType: usualType}, fmt.Sprint("bulk-", i), dice)
		if s.settings.Channels != nil {
			d.request.Channels = []string{pick(dice, []string{wantedChannel, "blue"})}
		}
		d.keptOut = s.keepsOut(d.request)
		switch s.door {
		case bySQL:
			r.publishBySQL(d)
		case bySvix:
			r.publishBySvix(d)
		case byAPI:
			drafts = append(drafts, d)
		}
	}
	if len(drafts) == 1 {
		r.publishAlone(drafts[0])
	} else if len(drafts) > 1 {
		r.publishBatch(drafts)
	}
}

func (r *run) bulkSubscriber(dice *rand.Rand) *subscriber {
	switch dice.IntN(10) {
	case 0:
		return pick(dice, r.troubled)
	case 1:
		return pick(dice, r.edited)
	case 2:
		return r.doomed[dice.IntN(len(r.doomed))].Load()
	case 3, 4:
		return pick(dice, r.varied)
	default:
		return pick(dice, r.steady)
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
	r.publishAlone(r.draft(ack{tenant: tenant, eventType: usualType}, key, dice))
}

func (r *run) draft(a ack, key string, dice *rand.Rand) draft {
	return draft{a, rig.Event{
		Tenant: a.tenant, Type: a.eventType, IdempotencyKey: key, OrderingKey: a.orderingKey,
		DeliverAt: r.timeAt(a.deliverAt), ExpiresAt: r.timeAt(a.expiresAt), Tags: strings.Fields(a.tag),
		Payload: payloadOf(a.tenant, key, strings.Repeat("x", dice.IntN(1000))),
	}}
}

// publishAlone acts as a producer should: it repeats the same key until it is acknowledged.
func (r *run) publishAlone(d draft) {
	a, event := &d.ack, d.request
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
		r.acknowledge(d, published)
	}
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

func between(dice *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(dice.Int64N(int64(most-least)))
}
