package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestTheEventPageShowsWhatEachAttemptSent(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := newCustomer(t, app, "acme", testkit.Statuses(200), object{"transform": "payload.total"})
	event, delivery := c.settle("order-1", "dead")
	staff, portal := signedInAs(t, app, "support"), newVisitor(t, app).enter(c.link())
	onBoth := func(check func(*page)) {
		check(staff.open("/events/" + event))
		check(portal.open("/portal/events/" + event))
	}
	onBoth(func(p *page) {
		p.says("the endpoint's transform failed on this event", "Nothing was sent", "line 1, column 8: no such key: total").omits("POST http")
	})

	edits := []object{
		{"transform": `"\n<b>" + tags[0] + "</b>"`, "content_type": "text/html"},
		{"transform": nil, "content_type": nil, "format": "form"},
		{"format": "raw"},
	}
	for i, edit := range edits {
		c.api.Edit(c.endpoint, edit)
		c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/deliveries/"+delivery+"/resend", nil)
		c.api.AwaitAttempts(event, i+2)
	}
	c.api.Edit(c.endpoint, object{"format": "slack"})
	onBoth(func(p *page) {
		for i, arrival := range c.Await(len(edits))[:2] {
			testkit.Equal(t, "body", content(p.where("id", fmt.Sprintf("%s-%d-body", delivery, i+2))[0]), string(arrival.Body))
			p.says("Content-Type: " + arrival.Header.Get("Content-Type"))
		}
		p.says("Content-Type: application/json", "With the payload below").omits("plain_text")
	})

	c.api.Do(http.MethodDelete, "/v1/events/"+event+"/payload", nil)
	onBoth(func(p *page) { p.says("a body that can no longer be shown").omits("<b>", "order=", "no such key") })
}
