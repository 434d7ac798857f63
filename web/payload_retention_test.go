package web_test

import (
	"testing"

	"example.com/postrider/internal/retention"
	"example.com/postrider/internal/test/testkit"
)

func TestPagesSayThatRetentionRemovedAPayload(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	event, delivery := c.settle("order-1", "delivered")
	staff, portal := signedInAs(t, app, "admin"), newVisitor(t, app).enter(c.link())
	testkit.Eventually(t, "the payload to go", func() bool {
		testkit.Must(t, retention.NewPayloads(app.DB, 1).Run(t.Context()))
		return app.Do("GET", "/v1/events/"+event+"/payload", nil).Status == 410
	})

	for _, p := range []*page{
		staff.open("/events/" + event).says("Retention removed the payload"),
		portal.open("/portal/events/" + event).says("We keep payloads and your answers for a limited time"),
	} {
		p.says("Attempt 1", "HTTP 200", "headers and body are no longer kept").omits("erased", "Erased", "Resend", "curl", "Download", "Send a", "payload below")
	}
	for _, path := range []string{"/events/" + event + "/payload", "/events/" + event + "/copy", "/deliveries/" + delivery + "/try"} {
		staff.get(path).is(410).says("retention has removed it")
	}
	staff.search("acme 777777").says("a payload that retention has removed", "1 payload among those events that retention had removed").omits("had been erased")
	portal.open("/portal/search?q=777777").says("It may have been in a payload that we no longer keep", "1 payload among those events that we no longer keep")
	late := app.Endpoint("acme", c.hookURL(), nil).Text("id")
	staff.open("/endpoints/" + late + "/recover?since=2020-01-01T00:00").says("1 more cannot be sent")
}
