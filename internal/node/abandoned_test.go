package node_test

import (
	"strings"
	"testing"

	"example.com/postrider/internal/retention"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/duration"
)

func TestEventsPassOverAnAbandonedEndpointUntilItIsBack(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	for _, tenant := range []string{"recovered", "enabled"} {
		receiver := kit.NewReceiver(t, kit.Statuses(200))
		id := app.Endpoint(tenant, receiver.URL, kit.Object{"state": "disabled"}).Text("id")
		app.Exec(`UPDATE postrider.endpoints SET disabled_at = disabled_at - interval '31 days', subscribed_at = now() - interval '1 year' WHERE tenant = $1`, tenant)
		app.Edit(id, kit.Object{"description": "An edit does not start the time again."})

		event := app.Publish(tenant, "a", "1")
		shown := app.Get("/v1/events/" + event)
		if len(shown.List("passed_over")) != 1 {
			t.Fatalf("the endpoint was not passed over: %v", shown)
		}
		passed := shown.List("passed_over")[0]
		kit.Equal(t, "reason", passed.Text("reason"), "endpoint_disabled")
		kit.Equal(t, "says why", strings.Contains(passed.Text("detail"), "disabled for longer than history is kept"), true)
		app.Await(app.Expect(202, "POST", "/v1/endpoints/"+id+"/test", nil).Text("event_id"), "delivered")

		if tenant == "enabled" {
			app.Edit(id, kit.Object{"state": "active"})
		}
		app.Expect(202, "POST", "/v1/endpoints/"+id+"/recover", kit.Object{"missing": true, "since": "2020-01-01"})
		receiver.Await(2)
		app.Await(event, "delivered")
		app.Await(app.Publish(tenant, "a", "2"), "delivered")
		app.Edit(id, kit.Object{"state": "disabled"})
		app.Await(app.Publish(tenant, "a", "3"), "skipped")
	}
}

func TestAnAbandonedEndpointsSkippedDeliveriesLapse(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	receiver := kit.NewReceiver(t, kit.Statuses(200))
	endpoints := map[string]string{}
	for _, tenant := range []string{"abandoned", "deleted", "enabled", "recent", "upgraded"} {
		endpoints[tenant] = app.Endpoint(tenant, receiver.URL, kit.Object{"state": "disabled"}).Text("id")
		app.Publish(tenant, "a", "1")
	}
	app.Exec(`UPDATE postrider.endpoints SET disabled_at = disabled_at - interval '31 days' WHERE tenant <> 'recent'`)
	app.Exec(`UPDATE postrider.endpoints SET skipped_kept_from = now() WHERE tenant = 'upgraded'`)
	app.Edit(endpoints["enabled"], kit.Object{"state": "active"})
	app.Expect(204, "DELETE", "/v1/endpoints/"+endpoints["deleted"], nil)
	// An event's id tells its age, so these get ids from 2020.
	app.Exec(`
		WITH aged AS (
			UPDATE postrider.events SET id = overlay(id::text PLACING '0170' FROM 1)::uuid, created_at = now() - interval '31 days')
		UPDATE postrider.deliveries SET event_id = overlay(event_id::text PLACING '0170' FROM 1)::uuid, status_since = now() - interval '31 days'`)

	clean(app, retention.NewCleaner(app.DB, retention.Policy{History: 30 * duration.Day}))
	awaitRows(app, 3, "events")
	kit.Equal(t, "kept", rows(app, "deliveries WHERE tenant IN ('enabled', 'recent', 'upgraded')"), 3)
}
