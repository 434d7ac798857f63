package api_test

import (
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestAFilterIsCheckedWhenSaved(t *testing.T) {
	t.Parallel()
	app := start(t)
	for source, word := range map[string]string{"payload.amount >": "column", "amount > 1": "amount", "1 + 1": "true or false", text(4097): "4096"} {
		refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"filter": source})), 422, "invalid_value", "filter", word)
	}
	id := app.Endpoint("acme", nowhere, kit.Object{"filter": "false"}).Text("id")
	has(t, "after another edit", app.Edit(id, kit.Object{"description": "x"}), kit.Object{"filter": "false"})
	has(t, "removed", app.Edit(id, kit.Object{"filter": nil}), kit.Object{"filter": nil})
	kit.Equal(t, "the next event's endpoint", app.Delivery(app.Publish("acme", "invoice.paid", `{}`)).Text("endpoint_id"), id)
}

func TestAnEventSaysWhatAFilterMadeOfIt(t *testing.T) {
	t.Parallel()
	app := start(t)
	ids := map[string]string{}
	for name, source := range map[string]string{"true": `"eu" in tags`, "false": "payload.id > 1", "fails": "payload.amount > 1"} {
		ids[name] = app.Endpoint("acme", nowhere, kit.Object{"filter": source}).Text("id")
	}
	published := app.Expect(202, "POST", "/v1/events", event(kit.Object{"tags": []string{"eu"}})).Text("id")
	kit.Equal(t, "delivered to", app.Delivery(published).Text("endpoint_id"), ids["true"])
	passedOver := map[string]kit.Object{}
	for _, entry := range app.Get("/v1/events/" + published).List("passed_over") {
		passedOver[entry.Text("endpoint_id")] = entry
	}
	has(t, "false", passedOver[ids["false"]], kit.Object{"reason": "filter", "detail": "its filter was false for this event"})
	has(t, "fails", passedOver[ids["fails"]], kit.Object{"reason": "filter_error"})
	kit.Equal(t, "the error names the key", strings.Contains(passedOver[ids["fails"]].Text("detail"), "amount"), true)

	app.Expect(202, "POST", "/v1/endpoints/"+ids["false"]+"/test", nil)
	copied := app.Expect(202, "POST", "/v1/events/"+published+"/copies", kit.Object{"endpoint": ids["false"]})
	kit.Equal(t, "a copy to one endpoint passes its filter", copied.Int("deliveries"), 1)
}

func TestRecoveringWhatIsMissingObeysTheFilter(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(204))
	id := app.Endpoint("acme", receiver.URL, kit.Object{"filter": "false", "event_types": []string{"invoice.*"}}).Text("id")
	app.Exec(`UPDATE postrider.endpoints SET subscribed_at = now() - interval '1 day'`)
	wanted := app.Publish("acme", "invoice.paid", `{"amount":200}`)
	app.Publish("acme", "invoice.paid", `{"amount":1}`)
	app.Publish("acme", "invoice.paid", `{}`)
	app.Publish("acme", "order.paid", `{"amount":200}`)

	app.Edit(id, kit.Object{"filter": "payload.amount > 100"})
	recovery := kit.Object{"since": "2020-01-01", "missing": true, "idempotency_key": "once"}
	run := app.Expect(202, "POST", "/v1/endpoints/"+id+"/recover", recovery)
	kit.Equal(t, "total", run.Int("total"), 1)
	awaitSent(app.Client, run)
	kit.Equal(t, "arrivals", eventsAt(receiver), []string{wanted})
	kit.Equal(t, "still shown as passed over", app.Get("/v1/events/"+wanted).List("passed_over"), nil)
	kit.Equal(t, "the run of a repeat", app.Expect(202, "POST", "/v1/endpoints/"+id+"/recover", recovery).Text("id"), run.Text("id"))
}

func TestAFilterPastALimitIsRefusedOrFailsWithItsName(t *testing.T) {
	t.Parallel()
	app := start(t)
	doubling := strings.Repeat(".map(x,x+x)", 40) + ".exists(x, 2 in x)"
	refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"filter": "[[1]]" + doubling})), 422, "invalid_value", "filter", "limit of 1000020 steps")

	app.Endpoint("acme", nowhere, kit.Object{"filter": "payload.lists" + doubling})
	other := app.Endpoint("acme", nowhere, kit.Object{"filter": "payload.amount * 1.2 > 100"}).Text("id")
	published := app.Publish("acme", "invoice.paid", `{"amount":200,"lists":[[1]]}`)
	kit.Equal(t, "delivered to", app.Delivery(published).Text("endpoint_id"), other)
	has(t, "the endless one", app.Get("/v1/events/" + published).List("passed_over")[0], kit.Object{"reason": "filter_error"})
	detail := app.Get("/v1/events/" + published).List("passed_over")[0].Text("detail")
	kit.Equal(t, detail, strings.Contains(detail, "limit of 1000280 steps"), true)
}
