package web_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/postrider/internal/test/testkit"
)

func TestInChromium(t *testing.T) {
	t.Parallel()
	chromium := startBrowser(t)
	app := testkit.Start(t)
	addAccount(t, app, "admin")
	b := newTab(t, chromium, app.BaseURL)
	b.open("/")
	b.fill("name", "admin")
	b.load(chromedp.KeyEvent(kb.Tab + password + kb.Enter))
	b.sees("main", "No endpoint is failing or behind.")

	for _, walk := range []struct {
		name string
		run  func(*tab, *testkit.App)
	}{
		{"we never got order 1042", neverGotIt},
		{"we got it twice", gotItTwice},
		{"a stale tab resends nothing", staleTab},
		{"a refused resend keeps up", refusedResendKeepsUp},
		{"a discard with a request open", discardWhileOpen},
		{"we were down all night", downAllNight},
		{"what is stuck right now", whatIsStuck},
		{"select all, resend and cancel", selectAllAndCancel},
		{"a question before what cannot be undone", asksFirst},
		{"a bad deploy", badDeploy},
		{"in my own time zone", inMyOwnZone},
		{"a moved endpoint's history", movedEndpointsHistory},
		{"by keyboard", byKeyboard},
		{"a subscriber helps themselves", walkThePortal},
		{"on a phone, in the dark", onAPhone}, // last, as the tab stays small
	} {
		t.Run(walk.name, func(t *testing.T) { walk.run(b.in(t), app) })
	}
}

func (b *tab) search(text string) {
	b.t.Helper()
	b.open("/events")
	// As a keyboard sends it. KeyEvent would type the slash although the page took the key.
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"})
	testkit.Must(b.t, err)
	b.load(chromedp.KeyEvent(text + kb.Enter))
	b.clicks = 0
}

func (b *tab) tookThreeClicksAtMost() {
	b.t.Helper()
	if b.clicks > 3 {
		b.t.Errorf("it took %d clicks from the search box", b.clicks)
	}
}

// holdAnswers makes the receiver keep every request open until it is released.
func (c *customer) holdAnswers() (release func()) {
	held, release := context.WithCancel(c.t.Context())
	c.Handle(func(http.ResponseWriter, *http.Request) { <-held.Done() })
	return release
}

func neverGotIt(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "bakery", testkit.Statuses(401), nil)
	event, _ := c.settle("order-1042", "dead")
	release := c.holdAnswers()

	b.search("order 1042")
	b.sees(".fate", "Not delivered. It was rejected", "401 Unauthorized", "check their signing secret")
	b.click("Resend")
	resent := c.Await(2)[1]
	testkit.Equal(b.t, "the event that arrived", resent.Header.Get("Webhook-Id"), event)
	testkit.Must(b.t, resent.Verify(c.secret))
	b.do(b.pointAt("summary", "Attempt 1"))
	release()
	b.sees(".fate", "Delivered on", "at attempt 2")
	b.sees(".timeline", "HTTP 401", "asked for by admin") // what was open stays open
	testkit.Equal(b.t, "the focus stays", evaluate[bool](b, `document.activeElement.innerText.startsWith("Attempt 1")`), true)

	b.do(b.pointAt("button", "Copy"))
	testkit.Eventually(b.t, "the summary on the clipboard", func() bool {
		copied := evaluate[string](b, `navigator.clipboard.readText()`)
		return strings.HasPrefix(copied, "Event "+event) && strings.Contains(copied, "Delivered on")
	})
	b.tookThreeClicksAtMost()
}

func gotItTwice(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "florist", testkit.Statuses(504, 200), retries(3, "10ms"))
	c.settle("order-2077", "delivered")
	b.search(c.Await(2)[1].Header.Get("X-Idempotency-Key"))
	b.sees("#twice", "A retry after an attempt that may have arrived", "504 Gateway Timeout")
	b.tookThreeClicksAtMost()
}

func staleTab(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "cobbler", testkit.Statuses(401, 200), nil)
	event, delivery := c.settle("order-3001", "dead")
	b.open("/events/" + event)
	c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/deliveries/"+delivery+"/resend", nil)
	c.api.Await(event, "delivered")
	b.clickStale("Resend")
	b.sees("main", "Nothing was done, because this delivery has changed", "401 Unauthorized", "It has not been accepted twice")
	testkit.Equal(b.t, "arrivals", len(c.Arrivals()), 2)
}

func refusedResendKeepsUp(b *tab, app *testkit.App) {
	for _, inPortal := range []bool{false, true} {
		c := newCustomer(b.t, app, fmt.Sprint("tailor-", inPortal), testkit.Statuses(401), nil)
		event, delivery := c.settle("order-3002", "dead")
		if inPortal {
			b.open(c.link())
			b.open(evaluate[string](b, `location.pathname`) + "events/" + event)
		} else {
			b.open("/events/" + event)
			b.fill("note", "ticket 9")
		}
		release := c.holdAnswers()
		c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/deliveries/"+delivery+"/resend", nil)
		b.clickStale("Resend")
		b.sees(".fate", "It is being sent now")
		release()
		b.sees(".fate", "Delivered on", "at attempt 2")
		if !inPortal {
			testkit.Equal(b.t, "the note", evaluate[string](b, `document.querySelector("[name=note]").value`), "ticket 9")
		}
	}
}

func discardWhileOpen(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "printer", testkit.Statuses(200), object{"timeout": "60s"})
	release := c.holdAnswers()
	event := c.publish("order-3003")
	c.Await(1)
	b.open("/events/" + event)
	b.click("Discard")
	b.sees(".fate", "Discarded by admin", "may still arrive")
	release()
	b.sees(".fate", "Delivered on")
}

func downAllNight(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "bookshop", testkit.Statuses(500), retries(1, "1h"))
	owed := c.settleMany(3, "dead")
	c.api.Edit(c.endpoint, object{"state": "disabled"})
	owed = append(owed, c.settleMany(2, "skipped")...)
	c.answer(http.StatusOK)

	b.search(c.hookURL())
	b.sees(".fate", "Latest failure: 500 Internal Server Error", "Failing since", "It is owed 5 webhooks.")
	b.click("Recover")
	b.sees("#owed", "Pending 0", "Dead 3", "Skipped 2", "Never created 0")
	b.click("Send a test")
	b.sees("#test", "The receiver answered 200.")
	release := c.holdAnswers()
	b.fill("rate", "100")
	b.click("Enable it and send 5 webhooks")
	b.tookThreeClicksAtMost()
	b.sees("#progress", "0 of 5 finished")
	release()
	b.sees("#progress", "5 of 5 finished", "Done", "Delivered 5")

	var arrived []string
	for _, arrival := range c.Arrivals()[4:] { // after three failures and the test
		arrived = append(arrived, arrival.Header.Get("Webhook-Id"))
	}
	testkit.Equal(b.t, "what arrived", slices.Sorted(slices.Values(arrived)), owed)
}

func whatIsStuck(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "garage", testkit.Statuses(500), retries(5, "1h"))
	c.api.AwaitAttempts(c.publish("order-3001"), 1)
	b.search("garage")
	// The backlog's figures are a few seconds old.
	testkit.Eventually(b.t, "the overview to count it", func() bool {
		b.open("/")
		return strings.Contains(b.text(".figures"), "Pending 1 ") && strings.Contains(b.text(".rows"), c.hookURL())
	})
	b.clicks++
	b.sees(".figures", "Oldest wait", "UTC")
	b.sees(".rows", "Failing", "500 Internal Server Error")
	testkit.Equal(b.t, "the chart shows retries", evaluate[bool](b, `document.querySelector(".chart rect.retried").getBoundingClientRect().height > 0`), true)
	b.click(c.hookURL())
	b.sees(".fate", "Failing since", "It is owed 1 webhook.")
	b.tookThreeClicksAtMost()
}

func selectAllAndCancel(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "cinema", testkit.Statuses(404), nil)
	c.settleMany(4, "dead")
	c.answer(http.StatusOK)
	b.open("/inbox?tenant=cinema")
	b.click("See the deliveries")
	testkit.Equal(b.t, "disabled with nothing ticked", evaluate[bool](b, `document.querySelector("[value=resend-selected]").disabled`), true)
	b.do(b.pointAt("[data-select-all]", ""))
	b.do(b.pointAt("[name=id]", ""))
	b.click("Resend selected")
	b.fill("rate", "0.01")
	b.click("Resend 3 deliveries")
	b.sees("#progress", "1 of 3 finished", "Delivered 1")
	b.click("Cancel the rest")
	b.sees("#progress", "Cancelled")
	testkit.Equal(b.t, "still dead", len(c.api.Get("/v1/deliveries?tenant=cinema&status=dead").List("data")), 3)
}

func asksFirst(b *tab, app *testkit.App) {
	app.For(b.t).Expect(http.StatusCreated, http.MethodPost, "/v1/keys", object{"name": "billing", "scopes": []string{"read"}})
	b.open("/access")
	evaluate[bool](b, `window.asked = 0, window.confirm = () => ++asked > 1, true`) // no, then yes
	b.do(b.pointAt("button", "Revoke"))
	testkit.Equal(b.t, "questions on the page that stayed", evaluate[int](b, `asked`), 1)
	b.click("Revoke")
	b.sees("main", "The key was revoked.")
}

func byKeyboard(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "library", testkit.Statuses(400, 200), nil)
	event, _ := c.settle("order-4001", "dead")
	b.search("order-4001")
	tabTo := func(condition string) {
		b.t.Helper()
		for range 10 {
			if b.do(chromedp.KeyEvent(kb.Tab)); evaluate[bool](b, `document.activeElement.matches(%q)`, condition) {
				testkit.Equal(b.t, "the focus shows", evaluate[string](b, `getComputedStyle(document.activeElement).outlineStyle`), "solid")
				return
			}
		}
		b.t.Fatalf("Tab does not reach %s", condition)
	}
	tabTo(".skip")
	b.do(chromedp.KeyEvent(kb.Enter))
	tabTo("[name=note]")
	b.do(chromedp.KeyEvent("ticket 7/1" + kb.Enter)) // neither key may act in a note
	tabTo("[value=resend]")
	b.load(chromedp.KeyEvent(kb.Enter))
	testkit.Equal(b.t, "the note", c.api.Await(event, "delivered").Text("note"), "ticket 7/1")
	testkit.Equal(b.t, "arrivals", len(c.Arrivals()), 2)
}

func badDeploy(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "caterer", testkit.Statuses(200), nil)
	publishBad := func(key string) string { return c.publishWith(key, object{"tags": []string{"deploy-42"}}) }
	c.api.Await(publishBad("too-late"), "delivered")

	b.open("/")
	b.click("Pauses")
	b.fill("note", "deploy 42 is wrong")
	b.click("Pause everything")
	publishBad("caught")
	good := c.publish("good")

	b.open("/events?tenant=caterer&q=deploy-42")
	b.sees("#pauses", "Sending is paused for everything by admin", "deploy 42 is wrong")
	b.click("Recall these")
	b.sees("#counts", "Events 2", "To be taken back 1", "Already delivered 1")
	b.click("Recall 2 events")
	b.sees("#recalled", "Taken back 1")
	b.sees("#received", "too-late-paid")

	b.click("everything")
	b.click("Resume")
	testkit.Equal(b.t, "the banner", b.text("#pauses"), "")
	c.api.Await(good, "delivered")
	testkit.Equal(b.t, "arrivals", len(c.Arrivals()), 2)
}

func onAPhone(b *tab, app *testkit.App) {
	long := strings.Repeat("w", 200)
	c := newCustomer(b.t, app, long, testkit.Statuses(400), object{"description": long})
	event, delivery := c.settle(long, "dead")
	run := c.api.Do(http.MethodPost, "/v1/discards", object{"tenant": "nobody", "note": long}).JSON.Text("id")
	endpoint, pause := "/endpoints/"+c.endpoint, c.pause(object{"type": long, "note": long})

	b.open("/")
	const background = `getComputedStyle(document.body).backgroundColor`
	light := evaluate[string](b, background)
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	testkit.Must(b.t, err)
	testkit.Equal(b.t, "dark differs from light", evaluate[string](b, background) != light, true)

	app.Exec(`UPDATE postrider.stats_start SET at = now() - interval '1 year'`) // so that charts have all their ticks
	b.do(chromedp.EmulateViewport(360, 740))
	for _, path := range []string{
		"/", "/inbox", "/events", "/events/" + event, "/events/" + event + "/copy", "/deliveries", "/deliveries?suspect=true",
		"/deliveries/" + delivery + "/try", "/bulk?action=resend&endpoint=" + c.endpoint, "/runs/" + run, "/endpoints", endpoint,
		endpoint + "/recover", endpoint + "/edit", "/search?q=" + long, "/access", "/audit", "/account", "/sign-in",
		"/pauses", "/pauses/" + pause, "/erase?tenant=" + long, "/tenants", "/statistics?interval=hour", "/statistics?endpoint=" + c.endpoint,
	} {
		b.load(chromedp.Navigate(b.baseURL + path))
		testkit.Equal(b.t, "sideways scroll on "+path, evaluate[int](b, `
			document.querySelectorAll("details").forEach((details) => (details.open = true)),
			document.documentElement.scrollWidth - document.documentElement.clientWidth`), 0)
		testkit.Equal(b.t, "fields with no label on "+path, evaluate[int](b, `
			[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].filter((e) => !e.labels.length && !e.ariaLabel).length`), 0)
	}
}
