package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"
)

// pace counts orders, each of which is three events or so.
type pace struct {
	burst, trickle int
	gap            time.Duration // before each event of the trickle
}

// Run fills Postrider at baseURL with a catalogue and a few tenants' endpoints and events:
// a burst, then a trickle for half an hour, so a forgotten demo cannot fill the
// disk. It returns nil when that is over or ctx ends. A second run updates the
// same endpoints and adds new events.
func (r *Receivers) Run(ctx context.Context, baseURL, adminKey string) error {
	return r.run(ctx, baseURL, adminKey, pace{burst: 12, trickle: 150, gap: 4 * time.Second})
}

func (r *Receivers) run(ctx context.Context, baseURL, adminKey string, p pace) error {
	api := newClient(baseURL, adminKey)
	defer api.http.CloseIdleConnections()

	r.api.Store(api)
	pulled, err := r.setUp(ctx, api)
	if err == nil {
		running, stop := context.WithCancel(ctx)
		var consumer sync.WaitGroup
		consumer.Go(func() { consume(running, api, pulled) })
		if err = publishOrders(ctx, api, p); err == nil {
			err = sleep(ctx, p.gap) // for the last event to be pulled
		}
		stop()
		consumer.Wait()
	}
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}

// setUp returns the id of the pull endpoint.
func (r *Receivers) setUp(ctx context.Context, api *client) (pulled string, _ error) {
	for _, a := range accounts {
		if err := api.call(ctx, http.MethodPut, "/v1/tenants/"+a.ID, "", a, nil); err != nil {
			return "", fmt.Errorf("set up a demo tenant: %w", err)
		}
	}
	for _, t := range eventTypes() {
		if err := api.call(ctx, http.MethodPut, "/v1/event-types/"+t.name, "", t, nil); err != nil {
			return "", fmt.Errorf("set up a demo event type: %w", err)
		}
	}
	for _, e := range r.endpoints() {
		var saved struct {
			ID string `json:"id"`
		}
		if err := api.call(ctx, http.MethodPut, "/v1/tenants/"+e.tenant+"/endpoints/"+e.name, "", e, &saved); err != nil {
			return "", fmt.Errorf("set up a demo endpoint: %w", err)
		}
		if e.Pull {
			pulled = saved.ID
		}
	}
	return pulled, nil
}

func publishOrders(ctx context.Context, api *client, p pace) error {
	firstNumber := 10_000 + rand.IntN(80_000)
	for n := range p.burst + p.trickle {
		// The one refund is the bakery's, and becomes the one suspect delivery.
		for _, e := range orderEvents(firstNumber, n, n == 0) {
			if n >= p.burst {
				if err := sleep(ctx, p.gap); err != nil {
					return err
				}
			}
			if err := api.call(ctx, http.MethodPost, "/v1/events", e.correlationID, e, nil); err != nil {
				return fmt.Errorf("publish a demo event: %w", err)
			}
		}
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
