package faulttest

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// pullAcross has more pulls wait on two nodes than the pooler has connections. Each webhook
// is turned down once, the first also has its lease run out, and all are settled on the other node.
func pullAcross(t *testing.T, nodes ...*rig.Client) {
	const consumers = 12
	ctx, patient := t.Context(), client.Duration(30*time.Second)
	endpoint, err := nodes[0].CreatePullEndpoint(ctx, rig.EndpointFields{Tenant: "puller", Retry: quickRetry})
	testkit.Must(t, err)
	publish := func(n int) {
		_, err := nodes[n%2].Publish(ctx, rig.Event{Tenant: "puller", Type: "a.b", IdempotencyKey: fmt.Sprint(n), Payload: []byte(`{}`)})
		testkit.Must(t, err)
	}

	publish(0)
	abandoned, err := nodes[0].Pull(ctx, endpoint, rig.PullTerms{Max: 1, Wait: patient, Lease: client.Duration(time.Second)})
	testkit.Must(t, err)
	testkit.Equal(t, "webhooks pulled", len(abandoned), 1)

	for _, route := range []string{"nack", "ack"} {
		var pulling, holding sync.WaitGroup
		holding.Add(consumers)
		for n := range consumers {
			pulling.Go(func() {
				pulled, err := nodes[n%2].Pull(ctx, endpoint, rig.PullTerms{Max: 1, Wait: patient, Lease: patient})
				holding.Done()
				holding.Wait() // Else one that was turned down could be pulled twice in a round.
				accepted := 0
				if err == nil {
					accepted, err = nodes[(n+1)%2].Settle(ctx, endpoint, route, pulled)
				}
				if accepted != 1 {
					t.Errorf("a pull and its %s settled %d webhooks: %v", route, accepted, err)
				}
			})
		}
		for n := 1; n < consumers && route == "nack"; n++ {
			publish(n)
		}
		pulling.Wait()
	}
	delivered, err := nodes[0].Deliveries(ctx, rig.DeliveryFilter{Tenant: "puller", Status: "delivered"})
	testkit.Must(t, err)
	testkit.Equal(t, "webhooks acknowledged", len(delivered), consumers)
}
