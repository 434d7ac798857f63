package delivery_test

import (
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestOpenRequestsAreSharedBetweenTenants(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Delivery.OpenRequests = 2 })
	// The second round would get less if the first had kept any.
	for range 2 {
		gate := newTurnstile()
		var all []*subscriber
		for _, open := range []int{1 + 2, 1 + 0, 1 + 0} { // its own, and the whole or half of what is left of the reserve
			s := subscribe(app, gate.handle, nil)
			s.publishMany(6)
			s.awaitOpen(open)
			all = append(all, s)
		}
		kit.Equal(t, "most open", []int{all[0].mostOpen(), all[1].mostOpen(), all[2].mostOpen()}, []int{3, 1, 1})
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
	greedy.awaitOpen(4) // with what each takes beside its payload, a fifth does not fit
	app.Await(app.Publish(other.tenant, "a", `"small"`), "delivered")
	app.Await(app.Publish(other.tenant, "a", payload), "delivered")

	close(gate)
	greedy.awaitCount("delivered", 10)
	kit.Equal(t, "most open", greedy.mostOpen(), 4)
}

func TestALaneSendsOneDeliveryWhoeverHoldsTheMemory(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Delivery.PayloadMemory = 200_000 })
	payload := `"` + strings.Repeat("x", 47_000) + `"`
	gate := newTurnstile()
	defer close(gate)
	slow := subscribe(app, gate.handle, kit.Object{"event_types": []string{"slow"}})
	for range 10 {
		app.Publish(slow.tenant, "slow", payload)
	}
	slow.awaitOpen(4)

	// The same tenant has used up its share, and this endpoint fails at first.
	sibling := kit.NewReceiver(t, kit.Statuses(500, 200))
	app.Endpoint(slow.tenant, sibling.URL, kit.Object{"event_types": []string{"quick"}, "retry": quickRetries(2)})
	app.Await(app.Publish(slow.tenant, "quick", payload), "delivered")

	// Two more tenants take what they can of the reserve.
	for range 2 {
		s := subscribe(app, gate.handle, nil)
		app.Publish(s.tenant, "slow", payload)
	}
	other := subscribe(app, kit.Statuses(500, 200), kit.Object{"retry": quickRetries(2)})
	app.Await(other.publish(), "delivered")
	app.Await(other.test(), "delivered")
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
