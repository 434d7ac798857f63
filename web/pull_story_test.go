package web_test

import (
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestTheEventPageTellsOfPulls(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	create := func(tenant string) object {
		return app.Expect(201, "POST", "/v1/endpoints", object{"tenant": tenant, "pull": true, "retry": object{"initial_delay": "10ms"}})
	}
	// pull answers by the route, or else lets the lease run out.
	pull := func(endpoint object, route string) {
		subscriber, path, lease := app.As(endpoint.Text("pull_token")), "/v1/endpoints/"+endpoint.Text("id")+"/", "1h"
		if route == "" {
			lease = "1s"
		}
		receipt := subscriber.Expect(200, "POST", path+"pull", object{"lease": lease}).List("data")[0].Text("receipt")
		if route != "" {
			subscriber.Expect(200, "POST", path+route, object{"receipts": []string{receipt}})
		}
	}

	first, second := create("acme"), create("acme")
	event := app.Publish("acme", "invoice.paid", `{}`)
	tells(support, event, "It waits to be pulled or acknowledged")
	pull(first, "ack")
	pull(second, "ack")
	tells(support, event, "Delivered on WHEN, at attempt 1. The receiver pulled it, and acknowledged it.").says("Nothing points to that").omits("answered 0")

	endpoint := create("globex")
	event = app.Publish("globex", "invoice.paid", `{}`)
	pull(endpoint, "nack")
	pull(endpoint, "")
	tells(support, event, "It may have arrived all the same: attempt 2 was pulled, and never acknowledged.")
	pull(endpoint, "ack")
	tells(support, event, "Attempt 2 was pulled on WHEN, and not acknowledged before its lease ran out").
		says("Possibly", "Attempt 1 was pulled and turned down, so it could be pulled again.").omits("answered 0").omits("://.")
}
