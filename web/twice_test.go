package web_test

import (
	"net/http"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestTheEventPageSaysWhyItCameTwice(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	const (
		unheard = "A retry after an attempt that may have arrived"
		failed  = "A retry after an error"
		manual  = "A manual resend"
		twin    = "A second event with the same payload"
		shared  = "Two endpoints with one URL"
		nothing = "Nothing points to that"
	)
	// only fails the test if the page gives another reason too.
	only := func(p *page, reason string) {
		p.by.t.Helper()
		for _, other := range []string{unheard, failed, manual, twin, shared, nothing} {
			if other != reason {
				p.omits(other)
			}
		}
		p.says(reason)
	}

	t.Run("once", func(t *testing.T) {
		event, _ := newCustomer(t, app, "once", testkit.Statuses(200), nil).settle("order-1", "delivered")
		only(support.in(t).open("/events/"+event), nothing)
	})
	t.Run(unheard, func(t *testing.T) {
		c := newCustomer(t, app, "unheard", testkit.Statuses(504, 200), retries(3, "10ms"))
		only(tells(support.in(t), c.publish("order-1"), "Attempt 1 to "+c.hookURL()+" was sent on WHEN, but the receiver answered 504 Gateway Timeout."), unheard)
	})
	t.Run("after a lost server or connection", func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "cut", testkit.Statuses(200), nil)
		event, delivery := c.settle("order-1", "delivered")
		// Neither can be brought about at will, so the marks that they leave are set.
		app.Exec(`UPDATE postrider.attempts SET maybe_received = true WHERE delivery_id = right($1, 32)::uuid`, delivery)
		only(tells(v, event, "closed after the request had gone out, so it was sent again at once."), unheard)
		app.Exec(`UPDATE postrider.deliveries SET interrupted = true WHERE id = right($1, 32)::uuid`, delivery)
		only(tells(v, event, "One of Postrider's servers stopped while it may have been sending this"), unheard)
	})
	t.Run(failed, func(t *testing.T) {
		c := newCustomer(t, app, "failed", testkit.Statuses(500, 200), retries(3, "10ms"))
		only(tells(support.in(t), c.publish("order-1"), "If the receiver acted before it failed, it acted twice."), failed)
	})
	t.Run(manual, func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "manual", testkit.Statuses(200), nil)
		event, delivery := c.settle("order-1", "delivered")
		v.open("/events/" + event).submit("Resend").follow()
		only(tells(v, event, "by support on WHEN (attempt 2), after attempt 1 reached the receiver, which answered 200."), manual)
		c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/deliveries/"+delivery+"/resend", nil)
		tells(v, event, "by the API key “")
	})
	t.Run(twin, func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "twin", testkit.Statuses(200), nil)
		first, second := c.api.Publish("twin", "order.paid", `{"order":1}`), c.api.Publish("twin", "order.paid", `{"order":1}`)
		c.api.Publish("another-tenant", "order.paid", `{"order":1}`)
		p := tells(v, first, "The same payload was also published on WHEN, as order.paid with the key")
		only(p, twin)
		testkit.Equal(t, "the other event", p.click("Open the other event").content("event-id"), second)
	})
	t.Run("a copy", func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "copied", testkit.Statuses(200), nil)
		event, _ := c.settle("order-1", "delivered")
		v.open("/events/" + event).click("Send a copy as a new event").submit("Send the copy").follow().says("It is a copy of an earlier event.")
		only(tells(v, event, "One of the two was sent by hand as a copy of the other"), twin)
	})
	t.Run(shared, func(t *testing.T) {
		c := newCustomer(t, app, "shared", testkit.Statuses(200), nil)
		c.api.Endpoint("shared", c.hookURL(), nil)
		only(tells(support.in(t), c.publish("order-1"), "More than one endpoint of this tenant pointed to "+c.hookURL()), shared)
	})
	t.Run("URLs that are alike once masked", func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "masked", testkit.Statuses(200), nil)
		app.Edit(c.endpoint, object{"url": c.URL + "/?channel=sales"})
		c.api.Endpoint("masked", c.URL+"/?channel=billing", nil)
		event := c.publish("order-1")
		testkit.Eventually(t, "both deliveries", func() bool { return len(app.Get("/v1/deliveries?status=delivered&event="+event).List("data")) == 2 })
		only(v.open("/events/"+event), nothing)

		app.Edit(c.endpoint, object{"url": c.URL + "/?channel=billing"})
		p := tells(v, c.publish("order-2"), "More than one endpoint of this tenant pointed to "+c.URL+"/?channel=****")
		p.omits("billing")
	})
}
