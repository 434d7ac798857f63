package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// copy publishes a copy of the event, with a payload that differs for each correction.
func (c *customer) copy(event string, correction int) string {
	c.t.Helper()
	return c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/events/"+event+"/copies", object{"payload": object{"correction": correction}}).Text("id")
}

// settleCopy is copy, and waits until its delivery has the status.
func (c *customer) settleCopy(event string, correction int, status string) string {
	c.t.Helper()
	copied := c.copy(event, correction)
	c.api.Await(copied, status)
	return copied
}

func TestTheAccountCoversTheWholeFamily(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	onBothSites := func(c *customer, event string) []*page {
		return []*page{support.in(c.t).open("/events/" + event), c.inPortal(app, event)}
	}
	allSayYes := func(c *customer, events ...string) {
		for _, event := range events {
			for _, p := range onBothSites(c, event) {
				p.saysAt("twice", "Yes:").omits("not been accepted twice", "not a duplicate")
			}
		}
	}

	t.Run("two copies of one that was refused", func(t *testing.T) {
		c := newCustomer(t, app, "siblings", testkit.Statuses(400, 200), nil)
		original, _ := c.settle("order-1", "dead")
		first, second := c.settleCopy(original, 1, "delivered"), c.settleCopy(original, 2, "delivered")
		allSayYes(c, original, first, second)
		for _, p := range onBothSites(c, original) {
			p.saysAt("twice", "The events "+first+" and "+second)
			p.click("Open the first").saysAt("event-id", first)
			p.click("Open the second").saysAt("event-id", second)
		}
	})
	t.Run("a copy of a refused copy", func(t *testing.T) {
		c := newCustomer(t, app, "chain", testkit.Statuses(200, 400, 200), nil)
		original, _ := c.settle("order-1", "delivered")
		refused := c.settleCopy(original, 1, "dead")
		allSayYes(c, original, refused, c.settleCopy(refused, 2, "delivered"))
	})
	t.Run("a suspect whose copy's copy was delivered", func(t *testing.T) {
		c := newCustomer(t, app, "suspect", testkit.Statuses(409, 400, 200), nil)
		original, _ := c.settle("order-1", "delivered")
		last := c.settleCopy(c.settleCopy(original, 1, "dead"), 2, "delivered")
		for _, p := range onBothSites(c, original) {
			p.says("A copy was delivered on").saysAt("copies", "A copy of a copy", last).omits("if not,", "Not listed")
		}
		support.in(t).open("/deliveries?suspect=true&tenant=suspect").omits("send a copy").click("Delivered").saysAt("event-id", last)
	})
	t.Run("a customer is not shown an original that was never sent", func(t *testing.T) {
		unsent := app.For(t).Publish("late", "order.paid", `{}`)
		c := newCustomer(t, app, "late", testkit.Statuses(200), nil)
		first, second := c.settleCopy(unsent, 1, "delivered"), c.settleCopy(unsent, 2, "delivered")
		p := c.inPortal(app, first).saysAt("twice", "Yes:", second).omits("no longer kept", "It is a copy of")
		testkit.Equal(t, "the page names the original", strings.Contains(p.body, unsent), false)
	})
	t.Run("an original's original is no longer kept", func(t *testing.T) {
		c := newCustomer(t, app, "old", testkit.Statuses(200, 400, 200), nil)
		original, _ := c.settle("order-1", "delivered")
		last := c.settleCopy(c.settleCopy(original, 1, "dead"), 2, "delivered")
		app.Exec(`DELETE FROM postrider.deliveries WHERE event_id = right($1, 32)::uuid`, original)
		app.Exec(`DELETE FROM postrider.events WHERE id = right($1, 32)::uuid`, original)
		for _, p := range onBothSites(c, last) {
			p.saysAt("twice", "The records cannot rule it out.", "an event that it stems from is no longer kept")
		}
	})
	t.Run("it says when it is cut short", func(t *testing.T) {
		const cutShort = "There may be more copies"
		c := newCustomer(t, app, "many", testkit.Statuses(200), object{"state": "paused"})
		original := c.publish("order-1")
		last := original
		for i := range 20 {
			last = c.copy(last, i)
		}
		for _, p := range onBothSites(c, original) {
			p.says(last).omits(cutShort)
		}
		last = c.copy(last, 20)
		for _, p := range slices.Concat(onBothSites(c, original), onBothSites(c, last)) {
			p.saysAt("twice", "The records cannot rule it out.", cutShort).omits("no longer kept")
		}
	})
}

func TestTwoTabsSendOneCopy(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	const button = "Send the copy"
	copies := func(event string) int {
		return app.Count(`SELECT count(*) FROM postrider.events WHERE copy_of = right($1, 32)::uuid`, event)
	}

	t.Run("one after the other", func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "in-turn", testkit.Statuses(400), nil)
		event, _ := c.settle("order-1", "dead")
		one, other := v.open("/events/"+event+"/copy"), v.open("/events/"+event+"/copy")
		one.submit(button).follow()

		typed := []string{"payload", `{"mine":true}`, "note", "ticket 7", "endpoint", c.endpoint}
		// A refusal for another reason must not use the warning up.
		refused := other.submit(button, "payload", "{").kept(button).submit(button, typed...).is(http.StatusConflict).
			says("a copy of this event has been made since", "This event has 1 copy already.").kept(button, typed...)
		testkit.Equal(t, "copies after the refusal", copies(event), 1)
		refused.submit(button).follow().saysAt("payload", "mine")
		testkit.Equal(t, "copies after insisting", copies(event), 2)
	})
	t.Run("at once", func(t *testing.T) {
		event, _ := newCustomer(t, app, "at-once", testkit.Statuses(400), nil).settle("order-1", "dead")
		var tabs []*page
		for range 4 {
			tabs = append(tabs, support.in(t).open("/events/"+event+"/copy"))
		}
		var clicks sync.WaitGroup
		for i, tab := range tabs {
			clicks.Go(func() { tab.submit(button, "note", fmt.Sprint("tab ", i)) })
		}
		clicks.Wait()
		testkit.Equal(t, "copies", copies(event), 1)
	})
	t.Run("after an erasure", func(t *testing.T) {
		c := newCustomer(t, app, "erased", testkit.Statuses(400), nil)
		event, _ := c.settle("order-1", "dead")
		form := support.in(t).open("/events/" + event + "/copy")
		c.api.Do(http.MethodDelete, "/v1/events/"+event+"/payload", nil)
		form.submit(button).says("The payload was erased")
		testkit.Equal(t, "copies", copies(event), 0)
	})
}
