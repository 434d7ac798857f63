package web_test

import (
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// isLive reports whether the script would keep an event's page up to date.
func (p *page) isLive() bool {
	mark, _ := attribute(p.where("id", "story")[0], "data-live")
	return mark != ""
}

func TestAnOpenRequestIsNotDenied(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	const mayArrive, noAttempt = "A request that was already under way may still arrive.", "No attempt is on record."

	c := newCustomer(t, app, "acme", testkit.Hang, object{"timeout": "60s"})
	event := c.publish("order-1")
	c.Await(1)
	onBothSites := func() []*page { return []*page{support.open("/events/" + event), c.inPortal(app, event)} }
	for _, p := range onBothSites() {
		p.says("may have it already").omits("Not sent yet")
	}

	support.open("/events/" + event).submit("Discard").follow()
	for _, p := range onBothSites() {
		p.says("Discarded by", mayArrive, "Nothing points to that so far").omits(noAttempt)
		testkit.Equal(t, "live after the discard", p.isLive(), true)
	}

	app.Exec(`UPDATE postrider.deliveries SET status_since = now() - interval '70 seconds'`)
	for _, p := range onBothSites() {
		testkit.Equal(t, "live after the timeout", p.says(noAttempt).omits(mayArrive).isLive(), false)
	}

	dead, _ := newCustomer(t, app, "globex", testkit.Statuses(400), nil).settle("order-1", "dead")
	testkit.Equal(t, "a discarded dead letter is live", support.open("/events/"+dead).submit("Discard").follow().omits(mayArrive).isLive(), false)
}

func TestAResendToAPausedEndpointSaysThatItWaits(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	const waits = "It was queued, but nothing is sent until the endpoint is resumed."
	for _, tenant := range []string{"dashboard", "portal"} {
		c := newCustomer(t, app, tenant, testkit.Statuses(401), nil)
		event, _ := c.settle("order-1", "dead")
		open := func() *page {
			if tenant == "portal" {
				return c.inPortal(app, event)
			}
			return support.open("/events/" + event)
		}
		open().submit("Resend").follow().says("It was queued to be sent.")
		c.api.AwaitAttempts(event, 2)
		// The portal has the button only on a page from before the pause.
		before := open()
		c.api.Edit(c.endpoint, object{"state": "paused"})
		after := before.submit("Resend").follow().says(waits).omits("eing sent")
		if tenant == "dashboard" {
			after.submit("Send now").follow().says(waits).omits("eing sent")
		}
	}
}
