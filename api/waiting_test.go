package api_test

import (
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func TestADeliverySaysWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	app := start(t)
	for _, order := range []string{"order_by_key", "ordered"} {
		id := app.Endpoint(order, nowhere, kit.Object{order: true, "hold_on_dead": true}).Text("id")
		publish := func(fields kit.Object) string {
			return app.Expect(202, "POST", "/v1/events", event(with(kit.Object{"tenant": order, "ordering_key": "k"}, fields))).Text("id")
		}
		first, second := publish(nil), publish(nil)
		later := publish(kit.Object{"deliver_at": time.Now().Add(time.Hour), "ordering_key": "other", "tags": []string{order}})
		firstID := app.Delivery(first).Text("id")
		has(t, "the first", app.Delivery(first), kit.Object{"waiting_for": nil, "held_behind": nil, "ordering_key": "k"})
		has(t, "the second", app.Delivery(second), kit.Object{"waiting_for": "earlier_delivery", "held_behind": firstID})
		has(t, "a scheduled one", app.Delivery(later), kit.Object{"waiting_for": "deliver_at", "held_behind": nil})
		kit.Equal(t, "found by its tag", app.Get("/v1/deliveries?tag=" + order).List("data")[0].Text("event_id"), later)

		app.Exec(`UPDATE postrider.deliveries SET status = 'dead', next_attempt_at = NULL WHERE id = $1`, strings.TrimPrefix(firstID, "dlv_"))
		has(t, "behind a dead letter", app.Delivery(second), kit.Object{"waiting_for": "dead_letter", "held_behind": firstID})
		has(t, "health", app.Get("/v1/endpoints/"+id).Object("health"), kit.Object{"held_behind": firstID})
		has(t, "health without the hold", app.Edit(id, kit.Object{"hold_on_dead": false}).Object("health"), kit.Object{"held_behind": nil})
	}
	refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"ordered": true, "order_by_key": true})), 422, "invalid_value", "order_by_key", "ordered")
}

func TestACustomerSeesNothingOfWhatWasRecalledBeforeItArrived(t *testing.T) {
	t.Parallel()
	app := start(t)
	app.Endpoint("acme", nowhere, nil)
	arrived, unsent := app.Publish("acme", "invoice.paid", `"arrived"`), app.Publish("acme", "invoice.paid", `"unsent"`)
	app.Exec(`UPDATE postrider.deliveries SET status = 'delivered', next_attempt_at = NULL WHERE event_id = $1`, strings.TrimPrefix(arrived, "evt_"))
	run := app.Expect(202, "POST", "/v1/recalls", kit.Object{"type": "invoice.*"})
	has(t, "the run", run, kit.Object{"events": 2.0, "total": 1.0, "already_delivered": 1.0})
	hidden := app.Delivery(unsent)
	has(t, "before the run comes to it", hidden, kit.Object{"recalled": true, "waiting_for": "discard"})
	received := app.Get("/v1/deliveries?received=true&recall=" + run.Text("id")).List("data")
	kit.Equal(t, "received", []any{len(received), received[0]["event_id"]}, []any{1, arrived})

	customer := newKey(app.Client, kit.Object{"name": "theirs", "scopes": []string{"read"}, "tenant": "acme"})
	for _, path := range []string{"events/" + unsent, "events/" + unsent + "/payload", "deliveries/" + hidden.Text("id"), "deliveries/" + hidden.Text("id") + "/curl"} {
		refused(t, customer.Do("GET", "/v1/"+path, nil), 404, "not_found")
	}
	for _, list := range []string{"events", "events?q=e", "events?type=invoice.paid", "deliveries", "deliveries?type=invoice.paid", "deliveries/export"} {
		body := string(customer.Do("GET", "/v1/"+list, nil).Body)
		kit.Equal(t, "what arrived, and what did not, in "+list, []bool{strings.Contains(body, arrived), strings.Contains(body, unsent)}, []bool{true, false})
	}
}
