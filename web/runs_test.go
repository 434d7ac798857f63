package web_test

import (
	"net/http"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func (c *customer) count(status string) int {
	return len(c.api.Get("/v1/deliveries?tenant=" + c.tenant + "&status=" + status).List("data"))
}

// awaitRuns waits until the customer's runs are over, and have all their results.
func (c *customer) awaitRuns() {
	c.t.Helper()
	testkit.Eventually(c.t, "the runs to end", func() bool {
		for _, run := range c.api.Get("/v1/resends?tenant=" + c.tenant).List("data") {
			if run.Text("state") == "running" || run.Object("outcomes").Int("pending") > 0 {
				return false
			}
		}
		return true
	})
}

func TestBulkActions(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	rejecting := func(t *testing.T, tenant string, dead int) *customer {
		c := newCustomer(t, app, tenant, testkit.Statuses(http.StatusBadRequest), nil)
		c.settleMany(dead, "dead")
		return c
	}

	t.Run("a discard takes only what was counted", func(t *testing.T) {
		c := rejecting(t, "growing", 3)
		confirm := support.in(t).open("/inbox?tenant=growing").click("Discard…")
		c.settle("later", "dead")
		confirm.submit("Discard 3 deliveries").follow().omits("left out")
		c.awaitRuns()
		testkit.Equal(t, "discarded and dead", []int{c.count("discarded"), c.count("dead")}, []int{3, 1})
	})

	t.Run("a confirmation says what has changed since", func(t *testing.T) {
		c := rejecting(t, "shrinking", 2)
		_, delivery := c.settle("mended", "dead")
		const ticked = "/bulk?action=resend-selected&id="
		all, one := support.in(t).open("/bulk?action=resend&tenant=shrinking"), support.in(t).open(ticked+delivery)
		c.answer(http.StatusOK)
		c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/deliveries/"+delivery+"/resend", nil)
		testkit.Eventually(t, "the resend", func() bool { return c.count("delivered") == 1 })

		one.submit("Resend 1 delivery", "note", "ticket 7").is(http.StatusConflict).
			says("changed since they were counted, so nothing was done", "1 of these arrived before").kept("Resend 1 delivery", "note", "ticket 7")
		all.submit("Resend 3 deliveries").follow().says("had changed since they were counted, and were left out", "of 2 finished")
		c.awaitRuns()
		testkit.Equal(t, "requests", len(c.Arrivals()), 6)
	})

	t.Run("a group says that it is being resent, and a second resend that it did nothing", func(t *testing.T) {
		c := rejecting(t, "running", 3)
		first, second := support.in(t).open("/bulk?action=resend&tenant=running"), support.in(t).open("/bulk?action=resend&tenant=running")
		first.submit("Resend 3 deliveries", "rate", "0.01", "note", "ticket 8").follow()
		second.submit("Resend 3 deliveries", "rate", "50").follow().says("under way already", "pace and note were not used", "at 0.01 a second")
		support.in(t).open("/inbox?tenant=running").says("A bulk resend is working through this group")
		support.in(t).open("/endpoints/" + c.endpoint).says("A bulk resend by support is running")
		support.in(t).open("/runs?tenant=running").says("Running", "ticket 8").click("Bulk resend of 3").submit("Cancel the rest").follow().says("Cancelled")
		support.in(t).open("/inbox?tenant=running").omits("working through")
	})

	t.Run("a run that failed still says so after the next one", func(t *testing.T) {
		c := rejecting(t, "twice", 2)
		resend := func() string {
			defer c.awaitRuns()
			return support.in(t).open("/bulk?action=resend&tenant=twice").submit("Resend 2 deliveries").header.Get("Location")
		}
		failed := resend()
		c.answer(http.StatusOK)
		resend()
		testkit.Equal(t, "its failures", support.in(t).open(failed).says("Done, with failures").content("dead"), "Dead again2")
	})

	t.Run("erased payloads are not offered for a resend", func(t *testing.T) {
		c := rejecting(t, "erased", 1)
		event, _ := c.settle("private", "dead")
		c.api.Expect(http.StatusNoContent, http.MethodDelete, "/v1/events/"+event+"/payload", nil)
		support.in(t).open("/inbox?tenant=erased").says("2 dead", "The payload of 1 of these was erased", "Resend 1 delivery…")
	})

	t.Run("the recovery's form keeps what was typed, and sends only what it counted", func(t *testing.T) {
		c := rejecting(t, "typed", 1)
		typed := []string{"since", "2020-02-03T04:05", "rate", "", "note", "ticket 9"}
		form := support.in(t).open("/endpoints/" + c.endpoint + "/recover")
		tested := form.submit("Send a test", typed...).follow().says("Test again")
		testkit.Equal(t, "the fields", []string{"since", tested.value("since"), "rate", tested.value("rate"), "note", tested.value("note")}, typed)
		form.submit("Send 1 webhook", "since", "2200-01-01T00:00").is(http.StatusConflict).says("nothing was sent", "nothing is owed").omits("Send 0")
		c.api.Edit(c.endpoint, object{"state": "disabled"})
		form.submit("Send 1 webhook").is(http.StatusConflict).says("state or URL has changed", "Enable it and send 1 webhook")
		testkit.Equal(t, "runs", c.api.Get("/v1/resends?tenant=typed").List("data"), nil)
	})

	t.Run("a recovery paces all that is pending, runs alone, and waits through a pause", func(t *testing.T) {
		c := newCustomer(t, app, "paced", testkit.Statuses(http.StatusOK), object{"state": "paused"})
		for _, key := range []string{"a", "b", "c", "d"} {
			c.publish(key)
		}
		path := "/endpoints/" + c.endpoint + "/recover"
		run := support.in(t).open(path+"?since=2200-01-01T00:00").submit("Enable it and send 4 webhooks", "rate", "0.01").header.Get("Location")
		testkit.Eventually(t, "the first", func() bool { return c.count("delivered") == 1 })
		support.in(t).open(path).says("A recovery by support is running").submit("Send 3 webhooks", "rate", "").follow().says("under way already")

		c.api.Edit(c.endpoint, object{"state": "paused"})
		app.Exec(`UPDATE postrider.runs SET next_step_at = now(), job_id = NULL WHERE tenant = 'paced'`) // its next step is due
		testkit.Eventually(t, "the run to wait", func() bool { return c.api.Get("/v1/resends?tenant=paced").List("data")[0]["waiting_since"] != nil })
		support.in(t).open(run).says("1 of 4 finished", "Its endpoint is paused", "goes on at its pace", "Cancel the rest")
		testkit.Equal(t, "requests", len(c.Arrivals()), 1)
	})

	t.Run("a customer who cancels a recovery can go on with it, unless staff have paused since", func(t *testing.T) {
		c := newCustomer(t, app, "portal", testkit.Statuses(http.StatusInternalServerError), retries(5, "1h"))
		for _, key := range []string{"a", "b", "c"} {
			c.api.AwaitAttempts(c.publish(key), 1)
		}
		v := newVisitor(t, app).enter(c.link())
		recoverAndCancel := func(button string) {
			v.open("/portal/endpoints/"+c.endpoint).click("Recover…").submit(button, "rate", "0.01").follow().
				submit("Cancel the rest").follow().says("Cancelling paused the endpoint")
		}
		recoverAndCancel("Send 3 webhooks")
		recoverAndCancel("Enable it and send 3 webhooks")
		v.open("/portal/runs").says("Recovery of 3", "Cancelled")
		c.api.Edit(c.endpoint, object{"state": "paused"})
		v.open("/portal/endpoints/" + c.endpoint).omits("Recover…")
	})
}
