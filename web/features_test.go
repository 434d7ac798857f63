package web_test

import (
	"net/http"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestEventsThatAreErasedFilteredOrExpired(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")

	t.Run("erased", func(t *testing.T) {
		c := newCustomer(t, app, "erased", testkit.Statuses(400), nil)
		event, _ := c.settle("order-1", "dead")
		c.api.Expect(http.StatusNoContent, http.MethodDelete, "/v1/events/"+event+"/payload", nil)
		for _, p := range []*page{support.in(t).open("/events/" + event), newVisitor(t, app).enter(c.link()).open("/portal/events/" + event)} {
			p.says("The payload of this event was erased", "Attempt 1").omits("Resend", "curl", "Sandbox", "Download", "Send a")
		}
		support.in(t).get("/events/" + event + "/payload").is(410)
	})
	t.Run("filtered", func(t *testing.T) {
		c := newCustomer(t, app, "filtered", testkit.Statuses(200), object{"filter": "payload.amount > 100"})
		tells(support.in(t), c.api.Publish(c.tenant, "order.paid", `{"amount": 1}`), "Not sent, because this endpoint's filter left the event out.")
		tells(support.in(t), c.api.Publish(c.tenant, "order.paid", `{}`), "Not sent, because its filter failed on this event").says("Filter failed", "amount")
	})
	t.Run("expired", func(t *testing.T) {
		c := newCustomer(t, app, "expired", testkit.Statuses(200), nil)
		event, _ := c.settle("order-1", "delivered")
		// What retention leaves of an event that another delivery keeps alive.
		app.Exec(`DELETE FROM postrider.deliveries WHERE tenant = 'expired'`)
		app.Exec(`UPDATE postrider.events SET passed_over = jsonb_build_array(jsonb_build_object('endpoint_id', $1::text, 'reason', 'expired'))
			WHERE tenant = 'expired'`, c.endpoint)
		tells(support.in(t), event, "It had a delivery").omits("Not sent", "Passed over")
		support.in(t).open("/events?tenant=expired").says("No longer kept").omits("Not sent")
	})
}

func TestAdminsSetFiltersTypesAndSecrets(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	for _, name := range []string{"order.paid", "order.shipped"} {
		app.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/"+name, object{"description": "About " + name})
	}
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), object{
		"event_types": []string{"invoice.*", "order.shipped"}, "legacy_signature": object{"header": "X-Old-Signature", "secret": "the old secret"},
	})
	admin := signedInAs(t, app, "admin")

	form := admin.open("/endpoints/" + acme.endpoint).says("X-Old-Signature").omits("the old secret").click("Edit").says("About order.paid")
	testkit.Equal(t, "ticked and typed", []string{form.value("event_type"), form.value("event_types")}, []string{"order.shipped", "invoice.*"})
	saved := form.submit("Save", "event_type", "order.paid", "filter", "payload.").is(422).
		kept("Save", "event_type", "order.paid", "event_types", "invoice.*", "filter", "payload.").
		submit("Save", "filter", "has(payload.order)").follow().says("invoice.*", "order.paid", "X-Old-Signature").omits("order.shipped")
	testkit.Equal(t, "the filter", saved.content("filter"), "has(payload.order)")
	testkit.Equal(t, "the filter in the form", saved.click("Edit").value("filter"), "has(payload.order)")

	saved.submit("Rotate the secret", "grace", "soon").is(422)
	for i, grace := range []string{"7d", "0s"} {
		fresh := admin.open(saved.path).submit("Rotate the secret", "grace", grace).follow().says("The secret was rotated.").submit("Reveal the secret").content("secret")
		acme.publish("order-" + grace)
		arrival := acme.Await(i + 1)[i]
		testkit.Must(t, arrival.Verify(fresh))
		testkit.Equal(t, "the first secret signs with a grace of "+grace, arrival.Verify(acme.secret) == nil, grace != "0s")
	}
	admin.open("/audit").says("Rotated a secret")
}

func TestRefusedEventsAreFoundAndDismissed(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	support := signedInAs(t, app, "support")
	support.open("/").omits("Refused")
	acme.publish("order-1042")
	acme.refuse(app, "order-1042")

	support.open("/").says("Refused1")
	for _, text := range []string{"order-1042-paid", "Order #1042", "acme", "acme 1042"} {
		support.search(text).says("Never published").click("See it among the refused events").says("use a new key")
	}
	support.search("order 7").omits("Never published")
	support.open("/refusals?tenant=globex").says("No refused events match.")

	list := support.open("/inbox").click("Refused 1").says("order.paid for acme", "use a new key")
	testkit.Equal(t, "the payload", list.click("Download the payload").body, `{"second": "thoughts"}`)
	list.click("Open the event that has this key").says("order-1042-paid")
	list.submit("Dismiss").follow().says("was dismissed", "Nothing has been refused.")
}
