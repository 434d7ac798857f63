package delivery_test

import (
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/testkit"
)

func TestOpenRequestsAreSharedBetweenTenants(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Delivery.OpenRequests = 4 })
	// The second round would get less if the first had kept any.
	for range 2 {
		gate := newTurnstile()
		var all []*subscriber
		for _, open := range []int{1 + 2, 1 + 1, 1 + 0} { // its own, and half of what it finds free
			s := subscribe(app, gate.handle, nil)
			s.publishMany(6)
			s.awaitOpen(open)
			all = append(all, s)
		}
		kit.Equal(t, "most open", []int{all[0].mostOpen(), all[1].mostOpen(), all[2].mostOpen()}, []int{3, 2, 1})
		close(gate)
		for _, s := range all {
			s.awaitCount("delivered", 6)
		}
	}
}

func TestPayloadMemoryIsSharedAndGivenBack(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Delivery.PayloadMemory = 100_000 })
	payload := `"` + strings.Repeat("x", 20_000) + `"`
	gate := newTurnstile()
	greedy, other := subscribe(app, gate.handle, nil), subscribe(app, kit.Statuses(500, 200), kit.Object{"retry": quickRetries(2)})
	for range 10 {
		app.Publish(greedy.tenant, "a", payload)
	}
	greedy.awaitOpen(2)
	app.Await(app.Publish(other.tenant, "a", `"small"`), "delivered")
	app.Await(app.Publish(other.tenant, "a", payload), "delivered")

	close(gate)
	greedy.awaitCount("delivered", 10)
	kit.Equal(t, "most open", greedy.mostOpen(), 2)
}

func TestLanesTakeTurnsWhenWorkersAreShort(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Delivery.Lanes = 2 })
	var busy []*subscriber
	for range 2 {
		s := subscribe(app, kit.Statuses(500), kit.Object{"retry": kit.Object{"initial_delay": "100ms", "factor": 1, "max_attempts": 10000}})
		s.publish()
		s.Await(1)
		busy = append(busy, s)
	}
	receiver := kit.NewReceiver(t, kit.Statuses(200))
	for range 5 {
		app.Endpoint("acme", receiver.URL, nil)
	}
	app.Publish("acme", "a", `{}`)
	receiver.Await(5)

	for _, s := range busy {
		s.Handle(kit.Statuses(200))
	}
	for _, s := range busy {
		s.awaitCount("delivered", 1)
	}
	kit.Equal(t, "requests", len(receiver.Arrivals()), 5)
}
