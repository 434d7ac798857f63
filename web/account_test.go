package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// saysAt is says for the element with the id, in which WHEN stands for a time.
func (p *page) saysAt(id string, texts ...string) *page {
	p.by.t.Helper()
	got := moments.ReplaceAllString(p.content(id), "WHEN")
	for _, text := range texts {
		if !strings.Contains(got, text) {
			p.by.t.Errorf("#%s of %s does not say %q: %s", id, p.path, text, got)
		}
	}
	return p
}

// inPortal opens an event as its customer.
func (c *customer) inPortal(app *testkit.App, event string) *page {
	c.t.Helper()
	return newVisitor(c.t, app).enter(c.link()).open("/portal/events/" + event)
}

// awaitAll waits until every delivery of the event has had an attempt.
func (c *customer) awaitAll(event string) {
	c.t.Helper()
	testkit.Eventually(c.t, "an attempt of each delivery", func() bool {
		for _, d := range c.api.Get("/v1/events/" + event).List("deliveries") {
			if d.Int("attempt_count") == 0 {
				return false
			}
		}
		return true
	})
}

func TestHistoryIsToldFromTheAttempts(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	const shared, twin = "Two endpoints with one URL", "A second event with the same payload"

	t.Run("after the URL is edited", func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "moved", testkit.Statuses(200), nil)
		event, _ := c.settle("order-1", "delivered")
		c.api.Edit(c.endpoint, object{"url": c.URL + "/new"})
		v.open("/events/"+event).saysAt("summary", "- "+c.hookURL()+": Delivered", "since been changed to "+c.URL+"/new.")
		c.inPortal(app, event).says(c.hookURL() + " Delivered")

		v.open("/events/" + event).submit("Resend").follow()
		c.api.AwaitAttempts(event, 2)
		v.open("/events/"+event).saysAt("summary", "- "+c.URL+"/new: Delivered", "Attempt 1, on WHEN, to the earlier URL "+c.hookURL()+": the receiver answered 200.")
	})
	t.Run("a URL that is shared before or after", func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "sharing", testkit.Statuses(200), nil)
		second := c.api.Endpoint(c.tenant, c.URL+"/other", nil).Text("id")
		apart := c.publish("order-1")
		c.awaitAll(apart)
		c.api.Edit(second, object{"url": c.hookURL()})
		v.open("/events/" + apart).says("Nothing points to that").omits(shared)

		together := c.publish("order-2")
		c.awaitAll(together)
		c.api.Edit(second, object{"url": c.URL + "/other"})
		v.open("/events/"+together).saysAt("twice", "Yes:", shared)
	})
	t.Run("a shared URL whose token is no longer kept", func(t *testing.T) {
		c := newCustomer(t, app, "tokens", testkit.Statuses(200), nil)
		c.api.Edit(c.endpoint, object{"url": c.URL + "/?channel=sales"})
		c.api.Endpoint(c.tenant, c.URL+"/?channel=billing", nil)
		event := c.publish("order-1")
		c.awaitAll(event)
		c.api.Edit(c.endpoint, object{"url": c.URL + "/?channel=billing"})
		support.in(t).open("/events/"+event).saysAt("twice", "Possibly:", "the two may have differed").omits(shared, "billing", "sales")
	})
	t.Run("a 401 and a resend", func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "refusing", testkit.Statuses(401, 200), nil)
		event, _ := c.settle("order-1", "dead")
		v.open("/events/" + event).submit("Resend").follow()
		c.api.Await(event, "delivered")
		v.open("/events/"+event).omits("A manual resend").saysAt("summary", "Attempt 1, on WHEN: the receiver answered 401 Unauthorized.",
			"Attempt 2, on WHEN, asked for by support: the receiver answered 200.", "It has not been accepted twice", "That is not a duplicate.")
		c.inPortal(app, event).says("your server answered 401 Unauthorized", "asked for by our team", "It has not been accepted twice")
	})
	t.Run("nothing is blamed that never arrived", func(t *testing.T) {
		c, down := newCustomer(t, app, "down", testkit.Statuses(200), nil), "http://"+strings.TrimPrefix(testkit.RefusingAddress(t), "http://")
		c.api.Edit(c.endpoint, object{"url": down, "retry": object{"max_attempts": 1}})
		c.api.Endpoint(c.tenant, down, retries(1, "1h"))
		first, second := c.api.Publish(c.tenant, "order.paid", `{"order":1}`), c.api.Publish(c.tenant, "order.paid", `{"order":1}`)
		c.awaitAll(first)
		c.awaitAll(second)
		for _, p := range []*page{support.in(t).open("/events/" + first), c.inPortal(app, first)} {
			p.saysAt("twice", "Nothing points to that", "Not a repeat").omits(shared, twin)
		}
	})
	t.Run("erased payloads are not alike", func(t *testing.T) {
		c := newCustomer(t, app, "erasing", testkit.Statuses(200), nil)
		events := c.settleMany(2, "delivered")
		for _, event := range events {
			c.api.Do(http.MethodDelete, "/v1/events/"+event+"/payload", nil)
		}
		support.in(t).open("/events/"+events[0]).says("other events cannot be compared with it").omits(twin, "X-Idempotency-Key")
	})
	t.Run("a failure that may have arrived", func(t *testing.T) {
		c := newCustomer(t, app, "gateway", testkit.Statuses(504), retries(1, "1h"))
		tells(support.in(t), c.publish("order-1"), "It may have arrived all the same: attempt 1 sent a request").omits("Nothing points to that")
	})
	t.Run("a delivered copy", func(t *testing.T) {
		v, c := support.in(t), newCustomer(t, app, "doubted", testkit.Statuses(409, 200), nil)
		event, _ := c.settle("order-1", "delivered")
		v.open("/deliveries?suspect=true&tenant=doubted").says("send a copy")
		copied := v.open("/events/" + event).says("if not, send a copy").click("Send a copy").submit("Send the copy").follow().content("event-id")
		c.api.Await(copied, "delivered")

		p := v.open("/events/"+event).omits("if not, send a copy").saysAt("summary",
			"A copy was delivered on WHEN.", "An unchanged copy was made by support on WHEN, as "+copied+". It was delivered to "+c.hookURL())
		c.inPortal(app, event).says("A copy was delivered on", "made by our team").omits("ask our support for a copy")
		v.open("/deliveries?suspect=true&tenant=doubted").omits("send a copy").click("Delivered").saysAt("event-id", copied)
		p.submit("Mark as checked").follow().says("It was suspect, and support marked it as checked.")
	})
}

func TestTheEventPageGivesThePresentCause(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	const advice = "What to do"

	t.Run("resent", func(t *testing.T) {
		c := newCustomer(t, app, "resent", testkit.Statuses(401), nil)
		event, _ := c.settle("order-1", "dead")
		c.api.Edit(c.endpoint, object{"state": "paused"})
		support.in(t).open("/events/"+event).says(advice).submit("Resend").follow().
			says("Queued to be sent again. That was asked for by support", "The endpoint is paused").omits(advice, "Retrying")
	})
	t.Run("moved", func(t *testing.T) {
		c := newCustomer(t, app, "moved", testkit.Statuses(404), nil)
		event, _ := c.settle("order-1", "dead")
		c.api.Edit(c.endpoint, object{"url": c.URL + "/new"})
		for _, p := range []*page{support.in(t).open("/events/" + event), c.inPortal(app, event)} {
			p.says("The endpoint's URL has since been changed to " + c.URL + "/new.").omits(advice)
		}
	})
	t.Run("enabled", func(t *testing.T) {
		c := newCustomer(t, app, "enabled", testkit.Statuses(200), object{"state": "disabled"})
		event, _ := c.settle("order-1", "skipped")
		c.api.Edit(c.endpoint, object{"state": "active"})
		support.in(t).open("/events/" + event).says("The endpoint is no longer disabled.").omits(advice)
	})
	t.Run("in a recovery", func(t *testing.T) {
		c := newCustomer(t, app, "recovering", testkit.Statuses(200), object{"state": "paused"})
		events := c.settleMany(3, "pending")
		c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/endpoints/"+c.endpoint+"/recover", object{"since": "2020-01-01", "rate": 0.01})
		tells(support.in(t), events[2], "It waits for its turn in a recovery.")
		c.inPortal(app, events[2]).says("It waits for its turn in a recovery.")
	})
	t.Run("deleted", func(t *testing.T) {
		c := newCustomer(t, app, "deleted", testkit.Statuses(401), nil)
		passed := c.api.Endpoint(c.tenant, c.URL+"/invoices", object{"event_types": []string{"invoice.*"}}).Text("id")
		event, _ := c.settle("order-1", "dead")
		c.api.Do(http.MethodDelete, "/v1/endpoints/"+c.endpoint, nil)
		c.api.Do(http.MethodDelete, "/v1/endpoints/"+passed, nil)
		for _, p := range []*page{support.in(t).open("/events/" + event), c.inPortal(app, event)} {
			p.says("The endpoint has since been deleted.", c.URL+"/invoices (deleted)").omits(advice)
			p.click(c.hookURL()).says("deleted")
		}
	})
}

func TestCurlSaysThatItOmitsTheLegacySignature(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	c := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	_, delivery := c.settle("order-1", "delivered")
	support.open("/deliveries/" + delivery + "/try").omits("legacy")
	app.Edit(c.endpoint, object{"legacy_signature": object{"header": "X-Hub-Signature", "secret": "the old secret"}})
	support.open("/deliveries/"+delivery+"/try").says("Nothing on this page sends it").omits("the old secret").
		saysAt("curl", "This leaves out the legacy signature, which real webhooks carry in X-Hub-Signature.")
}

func TestTheSuspectTabKeepsItsFilter(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	acme, globex := newCustomer(t, app, "acme", testkit.Statuses(409), nil), newCustomer(t, app, "globex", testkit.Statuses(409), nil)
	_, first := acme.settle("order-1", "delivered")
	_, second := acme.settle("order-2", "delivered")
	globex.settle("order-3", "delivered")

	all := support.open("/deliveries?suspect=true").says("acme", "globex")
	all.submit("Filter", "endpoint", globex.endpoint).follow().says("globex").omits("acme")
	all.submit("Filter", "endpoint", "nonsense").kept("Filter", "endpoint", "nonsense", "suspect", "true").omits("Nothing to check")
	filtered := all.submit("Filter", "tenant", "acme").follow().omits("globex")
	after := filtered.submit("Mark selected as checked", "id", first).follow().says("Marked as checked.").omits("globex")
	testkit.Equal(t, "the filter", after.value("tenant"), "acme")

	app.Expect(http.StatusOK, http.MethodPost, "/v1/deliveries/"+second+"/check", nil)
	after.submit("Mark selected as checked", "id", second).follow().says("Nothing was done", "No suspects match.")
	testkit.Equal(t, "audit entries with the tenant", app.Count(`SELECT count(*) FROM postrider.audit WHERE action = 'delivery.check' AND tenant = 'acme'`), 2)
}

func TestAButtonActsOnTheDeliveryAsItWasShown(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	for i, c := range []struct {
		button   string
		first    int
		inPortal bool
	}{{"Resend", 401, false}, {"Resend", 401, true}, {"Send now", 500, false}, {"Send now", 500, true}, {"Discard", 401, false}, {"Mark as checked", 409, false}} {
		t.Run(fmt.Sprint(c.button, " in the portal: ", c.inPortal), func(t *testing.T) {
			subscriber := newCustomer(t, app, fmt.Sprint("stale-", i), testkit.Statuses(c.first, 200), retries(3, "1h"))
			event := subscriber.publish("order-1")
			delivery := subscriber.api.AwaitAttempts(event, 1).Text("id")
			stale := support.in(t).open("/events/" + event)
			if c.inPortal {
				stale = subscriber.inPortal(app, event)
			}
			subscriber.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/deliveries/"+delivery+"/resend", nil)
			subscriber.api.AwaitAttempts(event, 2)

			refused := stale.submit(c.button, "note", "ticket 9").is(http.StatusConflict).
				says("Nothing was done, because this delivery has changed since the page was shown: it is now delivered.", "at attempt 2")
			testkit.Equal(t, "actions", app.Count(`SELECT count(*) FROM postrider.audit WHERE subject = $1`, delivery), 1)
			if !c.inPortal {
				refused.kept("Resend", "note", "ticket 9")
			}
			refused.submit("Resend").follow()
			subscriber.Await(3)
		})
	}

	t.Run("resent and dead again", func(t *testing.T) {
		c := newCustomer(t, app, "again", testkit.Statuses(401), nil)
		event, _ := c.settle("order-1", "dead")
		one, other := support.in(t).open("/events/"+event), support.in(t).open("/events/"+event)
		one.submit("Resend").follow()
		c.api.AwaitAttempts(event, 2)
		other.submit("Resend").is(http.StatusConflict).says("it is now dead")
	})
}

func TestTheEventPageIsBounded(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	c := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	for i := range 19 {
		app.Endpoint("acme", fmt.Sprint(c.URL, "/", i), nil)
	}
	event := app.Publish("acme", "order.paid", `{"text":"`+strings.Repeat("x", 200_000)+`"}`)
	c.awaitAll(event)
	// Each delivery gets 300 attempts, which is more than the account reads.
	app.Exec(`INSERT INTO postrider.attempts (delivery_id, number, started_at, duration_ms, status_code, maybe_received, common_id, cause, response_body)
		SELECT delivery_id, n, started_at, 1, 400 + n % 2, false, common_id, 'http_' || 400 + n % 2, convert_to('answer-' || n || repeat('.', 11000), 'UTF8')
		FROM postrider.attempts, generate_series(2, 300) AS n`)
	app.Exec(`UPDATE postrider.deliveries SET attempt_count = 300`)

	for _, p := range []*page{support.open("/events/" + event), c.inPortal(app, event)} {
		if len(p.body) > 600_000 {
			t.Errorf("%s has %d bytes", p.path, len(p.body))
		}
		p.says("answer-300.", "298 attempts are not shown here.", "leaves out the oldest 50 attempts").omits("answer-2.", "Nothing points to that")
		p = p.click("Go through them all").says("answer-2.", "answer-40.", "X-Delivery-Attempt: 40").omits("answer-41.", "answer-300.")
		p.click("Later attempts").says("answer-41.", "answer-80.").omits("answer-40.").click("Earlier attempts").says("answer-40.")
	}
}
