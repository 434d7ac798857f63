package web_test

import (
	"net/http"

	"example.com/postrider/internal/test/testkit"
)

// takeBack recalls a tenant's events, and waits until the run has come to the given one.
func (c control) takeBack(tenant, event string) {
	c.app.Expect(202, http.MethodPost, "/v1/recalls", object{"tenant": tenant})
	c.app.Await(event, "discarded")
}

func (c control) whatMayStillArrive() {
	const mayArrive = "may still arrive"
	recalled := func(tenant, event string) *page {
		c.takeBack(tenant, event)
		return c.support.open("/events/" + event).says("Recalled by")
	}

	hanging := newCustomer(c.t, c.app, "hanging", testkit.Hang, object{"timeout": "60s"})
	event := hanging.publish("open")
	hanging.Await(1)
	c.app.Edit(hanging.endpoint, object{"state": "paused"})
	recalled("hanging", event).says(mayArrive)
	recalled("hanging", hanging.publish("after-the-pause")).omits(mayArrive)

	rejecting, _ := c.customer("rejecting", 400, nil)
	event, _ = rejecting.settle("dead", "dead")
	recalled("rejecting", event).omits(mayArrive)

	failing, _ := c.customer("failing", 500, object{"retry": object{"initial_delay": "1h"}})
	event = failing.publish("retried")
	c.app.AwaitAttempts(event, 1)
	recalled("failing", event).omits(mayArrive)

	stopped, _ := c.customer("stopped", 200, nil)
	pause := c.app.Expect(201, http.MethodPost, "/v1/pauses", object{"tenant": "stopped"})
	c.app.Exec(`UPDATE postrider.pauses SET created_at = created_at - interval '1 second' WHERE tenant = 'stopped'`)
	recalled("stopped", stopped.publish("paused")).omits(mayArrive)
	c.app.Do(http.MethodDelete, "/v1/pauses/"+pause.Text("id"), nil)

	created := c.app.Expect(201, http.MethodPost, "/v1/endpoints", object{"tenant": "pulling", "pull": true})
	event = c.app.Publish("pulling", "order.paid", "1")
	c.app.As(created.Text("pull_token")).Expect(200, http.MethodPost, "/v1/endpoints/"+created.Text("id")+"/pull", object{"lease": "1h"})
	recalled("pulling", event).says(mayArrive)
	recalled("pulling", c.app.Publish("pulling", "order.paid", "2")).omits(mayArrive)
}

func (c control) recallThatTheFormMissed() {
	acme, _ := c.customer("ticked", 400, nil)
	event, _ := acme.settle("dead", "dead")
	confirm := "/bulk?action=resend-selected&id=" + c.app.Delivery(event).Text("id")
	unwarned := c.admin.open(confirm).omits("overrides the recall")

	// So it stands if the recall was committing as the form was shown, and has yet to come to the delivery.
	c.app.Exec(`
		INSERT INTO postrider.recalled_events SELECT event_id, gen_random_uuid(), status_since FROM postrider.deliveries WHERE tenant = 'ticked'`)
	unwarned.submit("Resend 1 delivery").is(409).says("nothing was done", "overrides the recall").submit("Resend 1 delivery").follow()
	acme.Await(2)
}

func (c control) nobodyPulls() {
	created := c.app.Expect(201, http.MethodPost, "/v1/endpoints", object{"tenant": "forgotten", "pull": true})
	id := created.Text("id")
	c.app.Publish("forgotten", "order.paid", "1")
	c.viewer.open("/endpoints/" + id).omits("Not pulled")

	c.app.Exec(`UPDATE postrider.deliveries SET status_since = now() - interval '6 minutes' WHERE tenant = 'forgotten'`)
	c.viewer.open("/endpoints/"+id).says("Not pulled", "nobody has pulled for over five minutes").omits("It is not failing")
	testkit.Equal(c.t, "not_pulled", c.app.Get("/v1/endpoints/" + id).Object("health")["not_pulled"], true)

	c.app.As(created.Text("pull_token")).Expect(200, http.MethodPost, "/v1/endpoints/"+id+"/pull", nil)
	c.viewer.open("/endpoints/" + id).omits("Not pulled")
}
