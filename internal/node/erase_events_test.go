package node_test

import (
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestErasingByFilterLeavesNothingOfThePerson(t *testing.T) {
	t.Parallel()
	first := kit.Start(t)
	receiver := kit.NewReceiver(t, kit.Statuses(400))
	first.Endpoint("acme", receiver.URL, kit.Object{"ordered": true, "hold_on_dead": true})
	publish := func(app *kit.App, tenant, key, payload string, tags ...string) string {
		return app.Expect(202, "POST", "/v1/events", kit.Object{"tenant": tenant, "type": "a", "idempotency_key": key, "payload": payload, "tags": tags}).Text("id")
	}
	holder := publish(first, "acme", "her-key", "Alice Quill's address", "her-tag")
	delivery := first.Await(holder, "dead").Text("id")
	first.Expect(202, "POST", "/v1/deliveries/"+delivery+"/resend", kit.Object{"note": "her-note"})
	first.AwaitAttempts(holder, 2)
	first.Expect(202, "POST", "/v1/events/"+holder+"/copies", kit.Object{"payload": "her-corrected-copy", "note": "her-copy-note"})
	first.Exec(`SELECT postrider.publish('acme', 'a', '"her-refused-repeat"', 'her-key', ordering_key => 'her-account')`)
	awaitRows(first, 1, "refusals")
	kit.Equal(t, "the refusal's key", first.Get("/v1/refusals").List("data")[0].Text("ordering_key"), "her-account")
	publish(first, "acme", "recalled", "for ALICE QUILL", "her-other-tag")
	first.Expect(202, "POST", "/v1/recalls", kit.Object{"tag": "her-other-tag", "note": "her-recall-note"})
	held := publish(first, "acme", "bob", "kept-payload")
	first.Expect(202, "POST", "/v1/deliveries/"+first.Delivery(held).Text("id")+"/resend", kit.Object{"note": "behind Alice Quill"})
	publish(first, "other", "kept-key", "Alice Quill of another tenant")
	awaitRows(first, 0, "runs WHERE state = 'running'")
	first.Stop()

	api := kit.Start(t, kit.OnDatabase(first.DatabaseURL), func(c *node.Config) { c.Roles = node.Roles{API: true} })
	api.Exec(`SELECT postrider.publish('acme', 'a', '"Alice Quill in the outbox"', 'her-outbox-key')`)
	api.Exec(`SELECT postrider.publish('acme', 'a', '"Alice Quill refused"', 'bob')`)
	erasure := kit.Object{"tenant": "acme", "q": "alice quill", "note": "asked for by Alice Quill, kept-ticket", "idempotency_key": "her-request", "dry_run": true}
	kit.Equal(t, "the preview's total", api.Expect(200, "POST", "/v1/erasures", erasure).Int("total"), 5)
	erasure["dry_run"] = false
	twice := begin(api, "POST", "/v1/erasures", kit.Object{"tag": "her-tag"})
	run := api.Expect(202, "POST", "/v1/erasures", erasure).Text("id")
	kit.Equal(t, "the other erasure", <-twice, 202)
	for path, code := range map[string]string{
		"/v1/deliveries/" + delivery + "/resend": "erased", "/v1/events/" + holder + "/copies": "erased", "/v1/resends/" + run + "/cancel": "not_cancellable",
	} {
		kit.Equal(t, path, api.Expect(409, "POST", path, nil).Text("code"), code)
	}
	api.Stop()

	receiver.Handle(kit.Statuses(200))
	app := kit.Start(t, kit.OnDatabase(first.DatabaseURL))
	app.Await(held, "delivered")
	awaitRows(app, 0, "runs WHERE state = 'running'")
	kit.Equal(t, "requests", len(receiver.Arrivals()), 3)
	again := app.Expect(202, "POST", "/v1/erasures", erasure)
	kit.Equal(t, "the repeat", []any{again.Text("id"), again.Int("processed")}, []any{run, 5})
	awaitRows(app, 0, "recalled_events")
	app.Expect(204, "DELETE", "/v1/events/"+app.Get("/v1/events?tenant=other&q=alice").List("data")[0].Text("id")+"/payload", nil)
	kept := []string{"kept-payload", "kept-key", "kept-ticket"}
	gone := []string{"Quill", "quill", "QUILL", "her-key", "her-tag", "her-note", "her-co", "her-re", "her-o", "her-account"}
	kit.Equal(t, "in the dump", dumped(app, append(gone, kept...)...), kept)

	// Pauses go with their tenant.
	for _, tenant := range []string{"acme", "other"} {
		app.Expect(201, "POST", "/v1/pauses", kit.Object{"tenant": tenant})
	}
	app.Expect(204, "DELETE", "/v1/tenants/acme", nil)
	awaitRows(app, 1, "pauses")
}
