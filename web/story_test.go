package web_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

var moments = regexp.MustCompile(`\d{1,2} \w{3} \d{4}, \d\d:\d\d:\d\d UTC`)

// tells waits until the event page and its summary say the text, in which WHEN
// stands for a time with its zone.
func tells(v *visitor, event, text string) (p *page) {
	v.t.Helper()
	var got string
	defer func() {
		if v.t.Failed() {
			v.t.Log("the page last said: ", got)
		}
	}()
	testkit.Eventually(v.t, "the page to say: "+text, func() bool {
		p = v.open("/events/" + event)
		got = moments.ReplaceAllString(p.text(), "WHEN")
		return strings.Count(got, text) >= 2
	})
	return p
}

func TestTheEventPageSaysWhatHappened(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	edit := func(change object) func(*customer) { return func(c *customer) { c.api.Edit(c.endpoint, change) } }
	askToWait := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	const failedOnce = "Not delivered yet, after 1 attempt. The last one failed because the receiver answered 500 Internal Server Error. "

	for _, c := range []struct {
		name          string
		answer        http.HandlerFunc
		settings      object
		before, after func(*customer) // publishing; the first attempt
		want          string
	}{
		{name: "delivered", answer: testkit.Statuses(204), want: "Delivered on WHEN, at attempt 1. The receiver answered 204."},
		{name: "suspect", answer: testkit.Statuses(409), want: "Possibly lost. The receiver answered 409 (“we already have this”) on WHEN, at attempt 1, but"},
		{name: "duplicate", answer: testkit.Statuses(504, 409), settings: retries(3, "10ms"), want: "Delivered. The receiver answered 409 (“we already have this”) on WHEN, at attempt 2."},
		{name: "sending", answer: testkit.Hang, settings: object{"timeout": "60s"}, want: "No attempt is on record yet. It is being sent now, so the receiver may have it already."},
		{name: "retrying", answer: testkit.Statuses(500), settings: retries(3, "1h"), want: failedOnce + "Retrying in "},
		{name: "held", answer: askToWait, before: func(c *customer) { c.api.AwaitAttempts(c.publish("first"), 1) }, want: "No attempt is on record yet. The receiver asked us to wait, so sending goes on in "},
		{name: "paused", answer: testkit.Statuses(200), before: edit(object{"state": "paused"}), want: "No attempt is on record yet. The endpoint is paused, and it will be sent when the endpoint is resumed."},
		{name: "ordered", answer: testkit.Hang, settings: object{"ordered": true, "timeout": "60s"}, before: func(c *customer) { c.publish("first") }, want: "No attempt is on record yet. The endpoint takes webhooks in order, and earlier ones go first."},
		{name: "queued", answer: testkit.Hang, settings: object{"max_concurrency": 1, "timeout": "60s"}, before: func(c *customer) { c.publish("first") }, want: "No attempt is on record yet. It is one of 2 deliveries waiting for this endpoint."},
		{name: "breaker", answer: testkit.Statuses(500), settings: retries(30, "10ms"), before: func(c *customer) {
			for _, key := range []string{"a", "b", "c", "d", "e"} {
				c.publish(key)
			}
		}, want: "The endpoint keeps failing, so one webhook at a time is tried."},
		{name: "exhausted", answer: testkit.Statuses(500), settings: retries(2, "10ms"), want: "Not delivered. Given up on WHEN, after 2 attempts. The last one failed because the receiver answered 500 Internal Server Error."},
		{name: "timeout", answer: testkit.Hang, settings: object{"timeout": "100ms", "retry": object{"max_attempts": 1}}, want: "after 1 attempt. The last one failed because the receiver did not answer in time."},
		{name: "rejected", answer: testkit.Statuses(401), want: "Not delivered. It was rejected on WHEN: the receiver answered 401 Unauthorized, which is not retried."},
		{name: "gone", answer: testkit.Statuses(410), want: "Not delivered. The receiver answered 410 (“gone for good”) on WHEN, which disables the endpoint."},
		{name: "skipped", answer: testkit.Statuses(200), before: edit(object{"state": "disabled"}), want: "Not sent, because the endpoint was disabled when the event was published."},
		{name: "disabled", answer: testkit.Statuses(500), settings: retries(3, "1h"), after: edit(object{"state": "disabled"}), want: "Not delivered. The endpoint was disabled on WHEN, while it was waiting."},
		{name: "deleted", answer: testkit.Statuses(500), settings: retries(3, "1h"), after: func(c *customer) { c.api.Do(http.MethodDelete, "/v1/endpoints/"+c.endpoint, nil) }, want: "Not delivered. The endpoint was deleted on WHEN, while it was waiting."},
		{name: "passed-over", answer: testkit.Statuses(200), settings: object{"event_types": []string{"invoice.*"}}, want: "Not sent, because this endpoint was not subscribed to “order.paid” when the event was published."},
	} {
		t.Run(c.name, func(t *testing.T) {
			subscriber := newCustomer(t, app, c.name, c.answer, c.settings)
			if c.before != nil {
				c.before(subscriber)
			}
			event := subscriber.publish("order-1")
			if c.after != nil {
				subscriber.api.AwaitAttempts(event, 1)
				c.after(subscriber)
			}
			tells(support.in(t), event, c.want)
		})
	}

	t.Run("no endpoints", func(t *testing.T) {
		tells(support.in(t), app.For(t).Publish("alone", "order.paid", `{}`), "Not sent anywhere")
	})
	t.Run("trouble comes first", func(t *testing.T) {
		newCustomer(t, app, "mixed", testkit.Statuses(200), nil)
		event := newCustomer(t, app, "mixed", testkit.Statuses(400), nil).publish("order-1")
		tells(support.in(t), event, "Delivered on")
		story := tells(support.in(t), event, "It was rejected").content("story")
		testkit.Equal(t, "the failure is above the success", strings.Index(story, "It was rejected") < strings.Index(story, "Delivered on"), true)
	})
	t.Run("a failed resend, then discarded", func(t *testing.T) {
		v := support.in(t)
		event, _ := newCustomer(t, app, "resent", testkit.Statuses(200, 400), nil).settle("order-1", "delivered")
		v.open("/events/" + event).submit("Resend").follow()
		tells(v, event, "which is not retried. That was a resend: attempt 1 had been delivered on WHEN.").submit("Discard", "note", "ticket 7").follow()
		tells(v, event, "Discarded by support on WHEN. Note: “ticket 7” That was a resend")
	})
	t.Run("a disabled endpoint offers recovery, as a resend would be refused", func(t *testing.T) {
		c := newCustomer(t, app, "off", testkit.Statuses(200), object{"state": "disabled"})
		event, _ := c.settle("order-1", "skipped")
		support.in(t).open("/events/" + event).omits("Resend").click("Recover the endpoint…").says("Enable it and send 1 webhook")
	})
}

func TestABlockedAddressIsExplained(t *testing.T) {
	t.Parallel()
	// The endpoint is made while loopback is allowed, and called when it no longer is.
	lenient := testkit.Start(t)
	c := newCustomer(t, lenient, "acme", testkit.Statuses(200), nil)
	lenient.Stop()
	strict := testkit.Start(t, testkit.OnDatabase(lenient.DatabaseURL), func(config *node.Config) { config.Sending.Guard = send.NewGuard(nil) })
	c.api = strict.Client
	event, delivery := c.settle("order-1", "dead")
	support := signedInAs(t, strict, "support")
	tells(support, event, "Not sent. On WHEN the URL led to a private address, which Postrider does not call.")

	support.open("/deliveries/"+delivery+"/try").submit("Send to the sandbox", "url", c.URL).says("not public")
	testkit.Equal(t, "arrivals", len(c.Arrivals()), 0)

	// The subscriber knows their URL, and is not told what it led to.
	blocked := strict.Delivery(event).List("attempts")[0].Text("error")
	_, address, _ := strings.Cut(blocked, "(")
	support.open("/events/" + event).says(address)
	newVisitor(t, strict).enter(c.link()).open("/portal/events/"+event).says("the URL led to a private address", "Change the URL").omits(address)
}
