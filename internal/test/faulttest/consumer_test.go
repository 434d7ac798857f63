package faulttest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
)

const (
	consumersEach = 2
	consumerLease = time.Second
)

// startConsumers pulls for each pulling subscriber, and resends for the one that holds, until stop is called.
func (r *run) startConsumers() (stop func()) {
	ctx, cancel := context.WithCancel(r.ctx)
	var consumers sync.WaitGroup
	for i := range consumersEach * len(r.pulling) {
		consumers.Go(func() {
			for dice := r.dice("consumer", i); ctx.Err() == nil; {
				r.consume(ctx, r.pulling[i/consumersEach], dice)
			}
		})
	}
	consumers.Go(func() { r.resendHeld(ctx, r.holding) })
	return func() {
		cancel()
		consumers.Wait()
	}
}

// consume pulls once. Now and then the consumer refuses what it got, or crashes with it.
func (r *run) consume(ctx context.Context, s *subscriber, dice *rand.Rand) {
	from := rig.PullEndpoint{ID: s.id, Token: s.pullToken}
	terms := rig.PullTerms{Max: 5, Wait: client.Duration(consumerLease / 4), Lease: client.Duration(consumerLease)}
	var seen arrival
	var pulled []rig.Pulled
	err := r.call(ctx, callTimeout, func(ctx context.Context, client *rig.Client) (err error) {
		seen.asked = r.now()
		pulled, err = client.Pull(ctx, from, terms)
		return err
	})
	if ctx.Err() != nil || !r.must("pull", err) || len(pulled) == 0 {
		return
	}
	seen.opened = r.now()
	pause(ctx, s.work)
	seen.closed, seen.leasedUntil = r.now(), seen.asked+consumerLease-clockError

	route := "ack"
	switch roll := dice.IntN(20); {
	case roll == 0 && !r.loadEnded.Load():
		seen.answer = cancelled
	case roll == 1:
		route, seen.answer = "nack", failed
		fallthrough
	default:
		seen.leasedUntil = min(seen.leasedUntil, seen.closed)
		var taken int
		r.must(route, r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) (err error) {
			taken, err = client.Settle(ctx, from, route, pulled)
			return err
		}))
		if route == "ack" {
			if seen.confirmed = r.now(); taken != len(pulled) {
				r.must(route, fmt.Errorf("%d of %d receipts were accepted", taken, len(pulled)))
			}
		}
	}
	for _, webhook := range pulled {
		seen.event, seen.endpoint = webhook.Headers["webhook-id"], s.name
		seen.body, seen.key = digestOf([]byte(webhook.Body)), digestOf([]byte(webhook.Headers["x-idempotency-key"]))
		r.note(func(l *ledger) { l.arrivals = append(l.arrivals, seen) })
		s.returnToken(seen)
	}
}
