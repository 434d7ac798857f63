package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/postrider/internal/test/rig"
)

// bindsWithin is how long after its answer a pause may still let a request start.
const bindsWithin = 2 * time.Second

// incident follows the runbook for a bad deploy on two nodes. Wrong events pour in
// beside good ones, to the same endpoints. An operator pauses everything, stops the
// producer, recalls its events, and resumes without waiting for the run.
func (b *bench) incident(ctx context.Context) error {
	options, err := b.onNewDatabase(ctx, product)
	if err != nil {
		return err
	}
	return withNode(ctx, options, func(first *rig.Node) error {
		return withNode(ctx, options, func(second *rig.Node) error { return b.replayIncident(ctx, first, second) })
	})
}

// badArrivals is what the receivers saw of the wrong events.
type badArrivals struct {
	count atomic.Int64
	last  atomic.Pointer[time.Time]
}

// before takes the wrong events, and leaves the rest to the next handler.
func (bad *badArrivals) before(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("X-Correlation-Id") != "bad-deploy" {
			next.ServeHTTP(w, request)
			return
		}
		bad.last.Store(new(time.Now()))
		bad.count.Add(1)
		time.Sleep(20 * time.Millisecond)
	}
}

func (b *bench) replayIncident(ctx context.Context, first, second *rig.Node) error {
	wrong, w := b.scaled(50_000), b.healthyWorkload()
	w.tenants, w.rate, w.events, w.behaviour = 4, 500, b.scaled(10_000), answerAfter(20*time.Millisecond)
	b.printf("\nIncident: %d wrong events in batches beside %d good ones at %d a second, to %d endpoints, on two nodes\n\n", wrong, w.events, w.rate, w.tenants)
	good, err := w.setUp(ctx, first)
	if err != nil {
		return err
	}
	defer good.close()
	var bad badArrivals
	front := httptest.NewServer(bad.before(good.receiver))
	defer front.Close()
	if err := good.eachEndpoint(ctx, func(ctx context.Context, n int) error {
		return first.Client.PatchEndpoint(ctx, good.endpointIDs[n], rig.EndpointFields{URL: fmt.Sprint(front.URL, "/", n)})
	}); err != nil {
		return err
	}

	var load, deploy errgroup.Group
	load.Go(func() error { return good.run(ctx) })
	deploy.Go(func() error {
		return publishMany(ctx, second.Client, wrong, func(n int) string {
			return fmt.Sprintf(`{"tenant":%q,"type":"invoice.paid","correlation_id":"bad-deploy","idempotency_key":"bad-%d","payload":{}}`, w.tenant(n%w.tenants), n)
		})
	})

	var pause, recall struct {
		ID, State        string
		Changed          int64
		AlreadyDelivered int64 `json:"already_delivered"`
	}
	ask := func(node *rig.Node, method, path, body string, into any) (at time.Time) {
		var answer []byte
		if err == nil {
			_, answer, err = node.Client.Call(ctx, method, path, []byte(body))
		}
		if err == nil && into != nil {
			err = json.Unmarshal(answer, into)
		}
		return time.Now()
	}
	err = waitFor(ctx, "wrong events to arrive", func() bool { return bad.count.Load() >= int64(wrong/25) })
	paused := ask(first, http.MethodPost, "/v1/pauses", `{}`, &pause)
	err = cmp.Or(err, deploy.Wait(), sleep(ctx, time.Until(paused.Add(2*bindsWithin))))
	asked := time.Now()
	recalled := ask(second, http.MethodPost, "/v1/recalls", `{"correlation_id":"bad-deploy"}`, &recall)
	ask(first, http.MethodDelete, "/v1/pauses/"+pause.ID, "", nil)
	done := recalled
	poll(ctx, func() bool {
		done = ask(first, http.MethodGet, "/v1/resends/"+recall.ID, "", &recall)
		return err != nil || recall.State == "done"
	})
	if err = cmp.Or(err, load.Wait()); err != nil {
		return err
	}

	result, after := good.ledger.tally(), bad.last.Load().Sub(paused)
	b.printf("The recall was answered in %s, and its run was done %s later.\n", millis(recalled.Sub(asked)), millis(done.Sub(recalled)))
	b.check(result.intact(), "every good event arrives: %d of %d", result.arrived, w.events)
	b.check(after <= bindsWithin, "no wrong event starts over %s after the pause: the last came %s after it", bindsWithin, millis(after))
	b.check(recall.AlreadyDelivered == bad.count.Load() && recall.AlreadyDelivered+recall.Changed == int64(wrong),
		"the run accounts for them all: %d arrived, and it reports %d delivered and %d recalled", bad.count.Load(), recall.AlreadyDelivered, recall.Changed)
	return nil
}
