package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/test/testkit"
)

// control is a node with staff of every role, whose cases each have a tenant of their own.
type control struct {
	t                      *testing.T
	app                    *testkit.App
	viewer, support, admin *visitor
}

func TestThePagesOfControl(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	viewer, support, admin := signedInAs(t, app, "viewer"), signedInAs(t, app, "support"), signedInAs(t, app, "admin")
	for _, c := range []struct {
		name string
		run  func(control)
	}{
		{"a pause", control.pause},
		{"the order of an endpoint", control.order},
		{"a schedule and an expiry", control.times},
		{"a dead letter that holds its key", control.heldKey},
		{"a dead letter that holds its endpoint", control.heldEndpoint},
		{"a recall", control.recall},
		{"what may arrive after a recall", control.whatMayStillArrive},
		{"a recall that a resend's form did not show", control.recallThatTheFormMissed},
		{"an endpoint that nobody pulls", control.nobodyPulls},
		{"an erasure", control.erasure},
		{"many pauses", control.manyPauses}, // last, as they stay
	} {
		t.Run(c.name, func(t *testing.T) { c.run(control{t, app, viewer.in(t), support.in(t), admin.in(t)}) })
	}
}

func (c control) customer(tenant string, status int, settings object) (*customer, *visitor) {
	subscriber := newCustomer(c.t, c.app, tenant, testkit.Statuses(status), settings)
	return subscriber, newVisitor(c.t, c.app).enter(subscriber.link())
}

func (c control) pause() {
	acme, portal := c.customer("paused", 200, nil)
	form := c.support.open("/pauses").says("No pause is in force")
	form.submit("Pause these", "note", "typed").is(422).says("names no tenant and no type").kept("Pause these", "note", "typed")
	form.submit("Pause these", "tenant", "nobody").follow().says("check the tenant's spelling").submit("Resume").follow()
	list := form.submit("Pause these", "tenant", "PAUSED", "note", "<b>ticket 7</b>").follow()

	event := acme.publish("order-1")
	const banner = "Sending is paused for the tenant paused by support, since"
	c.viewer.get("/events/none").is(404).says(banner, "“<b>ticket 7</b>”")
	c.viewer.get("/audit").is(403).says(banner)
	pause := tells(c.support, event, "It waits, as support paused sending for the tenant paused on WHEN.").omits("Send now").click("Open the pause").path
	testkit.Equal(c.t, "where its id leads", c.viewer.search(strings.TrimPrefix(pause, "/pauses/")).path, pause)
	c.support.open("/recall?tenant=paused").says("Recall 1 event?").omits("Pause sending first")
	portal.open("/portal/events/"+event).says("We have paused sending on our side").omits("Send now", "being sent now", "support paused", "ticket 7")
	portal.open("/portal/endpoints/"+acme.endpoint).says("Sending paused", "no fault of this endpoint")

	list.submit("Resume").follow().says("The pause has ended").omits(banner)
	acme.api.Await(event, "delivered")
	c.admin.open(pause).says("It ended on").click("See it in the audit log").says("Paused sending", "Ended a pause", "ticket 7")
}

func (c control) manyPauses() {
	c.support.open("/pauses").submit("Pause everything", "note", strings.Repeat("long ", 400)).follow()
	for i := range 5 {
		c.app.Expect(http.StatusCreated, http.MethodPost, "/v1/pauses", object{"tenant": fmt.Sprint("many-", i)})
	}
	banner := c.viewer.open("/").says("Sending is paused for everything", "4 more pauses are in force").content("pauses")
	testkit.Equal(c.t, "the banner is short", len(banner) < 500, true)
}

func (c control) order() {
	acme, portal := c.customer("order", 200, object{"ordered": true})
	edit := "/endpoints/" + acme.endpoint + "/edit"
	stale := c.admin.open(edit)
	c.admin.open(edit).submit("Save", "order", "by key", "hold_on_dead", "on").follow()
	stale.submit("Save", "description", "Shop").follow()
	portal.open("/portal/endpoints/" + acme.endpoint).says("In order within each ordering key. A dead letter holds back what follows it")
	stale.submit("Save", "order", "none").is(409).says("Orderby key").submit("Save").follow().says("OrderNone")
}

func (c control) times() {
	acme, portal := c.customer("times", 400, nil)
	scheduled := acme.publishWith("later", object{"deliver_at": time.Now().Add(24 * time.Hour), "expires_at": time.Now().Add(48 * time.Hour)})
	tells(c.support, scheduled, "It is scheduled, and falls due in 24 hours, on WHEN. It expires on WHEN").says("Scheduled for").omits("Send now")
	portal.open("/portal/deliveries").says("Scheduled")
	c.support.open("/recall?tenant=times").says("Pause sending first")
	portal.open("/portal/endpoints/"+acme.endpoint).omits("the oldest for", "nothing is waiting")

	dead, _ := acme.settle("dead", "dead")
	stale := c.support.open("/events/" + dead)
	c.app.Exec(`UPDATE postrider.deliveries SET expires_at = now() WHERE tenant = 'times'`)
	tells(c.support, scheduled, "It expired on WHEN, while it was waiting, so it will not be sent.").omits("Send now", "Resend")
	tells(c.support, dead, "The event expired on WHEN, so it cannot be resent.").omits("Resend").control("Discard")
	portal.open("/portal/events/" + dead).omits("Resend")
	stale.submit("Resend").is(409).says("The event has expired")
}

func (c control) heldKey() {
	acme, portal := c.customer("keys", 400, object{"order_by_key": true, "hold_on_dead": true})
	ofKey := func(name, key string) string { return acme.publishWith(name, object{"ordering_key": key}) }
	letter := ofKey("first", "account-7")
	acme.api.Await(letter, "dead")
	acme.api.Await(ofKey("alone", "account-8"), "dead")
	second, third := ofKey("second", "account-7"), ofKey("third", "account-7")

	held := tells(c.support, third, "It is held behind a dead letter with the ordering key “account-7”").omits("Send now")
	card := held.click("Open what it waits for").says("It holds back 2 later deliveries with the ordering key “account-7”. Resend it, or discard it")
	c.viewer.open("/").says("Held by a dead letter")
	portal.open("/portal/endpoints/"+acme.endpoint).says("2 deliveries are held behind 1 dead letter", "ask our support to discard it").
		click("account-7").says("second-paid", "behind a dead letter").omits("alone-paid")
	c.support.open("/deliveries?tenant=keys&ordering_key=account-7").click("Discard all undelivered…").says("Discard 1 delivery?", "Ordering keyaccount-7")

	acme.Handle(testkit.Hang)
	card.submit("Discard").follow()
	testkit.Equal(c.t, "what the third waits for",
		tells(c.support, third, "It waits behind an earlier delivery with the ordering key").click("Open what it waits for").path, "/events/"+second)
}

func (c control) heldEndpoint() {
	acme, _ := c.customer("whole", 400, object{"ordered": true, "hold_on_dead": true})
	letter, _ := acme.settle("first", "dead")
	acme.publish("second")
	tells(c.support, letter, "It holds back 1 later delivery. Resend it")
	c.viewer.open("/endpoints/"+acme.endpoint).says("1 delivery is held behind 1 dead letter", "The whole endpoint").omits("until it is discarded")

	c.app.Exec(`UPDATE postrider.deliveries SET expires_at = now() WHERE tenant = 'whole' AND status = 'dead'`)
	tells(c.support, letter, "To let sending go on without it, discard it")
	c.viewer.open("/endpoints/" + acme.endpoint).says("It has expired and cannot be resent, so it holds until it is discarded.")
	acme.api.Edit(acme.endpoint, object{"state": "paused"})
	acme.api.Do("DELETE", "/v1/events/"+letter+"/payload", nil)
	c.viewer.open("/endpoints/"+acme.endpoint).omits("held behind", "holds back what follows it. Resend")
}

func (c control) recall() {
	acme, portal := c.customer("shop", 200, nil)
	other, _ := c.customer("shop", 400, nil)
	event := acme.publish("order-1")
	tells(c.support, event, "Delivered on")
	tells(c.support, event, "It was rejected")
	staleForAdmin, staleForCustomer := c.admin.open("/events/"+event), portal.open("/portal/events/"+event)

	c.support.open("/recall").submit("Count").is(400).says("Fill in at least one filter")
	c.support.get("/recall?tenant=shop&since=never").is(422)
	c.support.open("/recall?tag=no-such-tag").says("No stored event matches")
	run := c.support.open("/events/"+event).click("Recall this event…").says("order-1-paid").submit("Recall 1 event", "note", "ticket 7").follow()
	run.says("1 event was recalled", acme.hookURL()).omits("Cancel", other.hookURL())
	testkit.Equal(c.t, "the lines of the export", strings.Count(run.click("Export as CSV").body, "\n"), 2)
	c.viewer.open("/runs?tenant=shop").says("Recall of 1 event", "1 already delivered")

	tells(c.support, event, "Recalled by support on WHEN, so it will not be sent.").says("It arrived before the recall.", "ticket 7").omits("Resend").click("See the recall")
	portal.open("/portal/events/"+event).says("Delivered on").omits("ecall", "Resend", "no longer kept", other.hookURL())
	staleForCustomer.submit("Resend").is(404)
	c.admin.open("/bulk?action=resend&tenant=shop&reason=recalled").says("overrides the recall")
	c.admin.post("/deliveries/"+acme.api.Get("/v1/deliveries?status=delivered&event=" + event).List("data")[0].Text("id"), "action", "resend").is(409)
	staleForAdmin.submit("Resend").is(409).says("recalled since that page was shown")

	other.answer(http.StatusOK)
	testkit.Eventually(c.t, "the recall's end", func() bool { return strings.Contains(c.viewer.open(run.path).text(), "Done") })
	c.admin.open("/events/" + event).submit("Resend despite the recall").follow()
	other.Await(2)
}

func (c control) erasure() {
	acme, _ := c.customer("erasure", 200, nil)
	erased, _ := acme.settle("ann", "delivered")
	kept, _ := acme.settle("bob", "delivered")
	c.support.open("/events?tenant=erasure").omits("Erase")
	run := c.admin.open("/events?tenant=erasure&q=ann").click("Erase these…").says("cannot be undone").omits("bob-paid").submit("Erase 1 event").follow()
	testkit.Eventually(c.t, "the erasure's end", func() bool { return strings.Contains(c.admin.open(run.omits("Cancel").path).text(), "Done") })
	c.admin.get("/events/" + erased).omits("ann-paid")
	c.admin.open("/events/" + kept).says("bob-paid")
	c.admin.open("/audit?tenant=erasure").says("Started an erasure")
}
