package web_test

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"example.com/postrider/internal/testkit"
)

func expire(app *testkit.App, link string) {
	app.Exec(`UPDATE postrider.portal_links SET expires_at = now() - interval '1 second' WHERE sha256 = sha256($1)`, []byte(path.Base(link)))
}

func TestPortalLinks(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme, globex := newCustomer(t, app, "acme", testkit.Statuses(200), nil), newCustomer(t, app, "globex", testkit.Statuses(200), nil)
	refused := func(p *page) {
		t.Helper()
		p.is(401).says("This link no longer works", "ask for a new one").omits("acme")
		testkit.Equal(t, "the cookie", p.header.Get("Set-Cookie"), "")
	}

	v, link := newVisitor(t, app), acme.link()
	for _, altered := range []string{link + "A", link[:len(link)-1], strings.ToLower(link), "/portal/", "/portal/nowhere"} {
		refused(v.get(altered))
	}
	opened := v.get(link).is(303)
	testkit.Equal(t, "where the link leads", opened.header.Get("Location"), "/portal/")
	cookie, err := http.ParseSetCookie(opened.header.Get("Set-Cookie"))
	testkit.Must(t, err)
	testkit.Equal(t, "the cookie is the portal's alone", cookie.Path == "/portal" && cookie.HttpOnly && cookie.MaxAge > 0 && cookie.MaxAge <= 3600, true)
	first := v.open("/portal").says("Your endpoints", acme.hookURL())
	testkit.Equal(t, "the page or the log holds the token", strings.Contains(first.body+app.Log(), path.Base(link)), false)
	v.get("/portal/nowhere").is(404).click("Go to your endpoints")
	form := first.click("Add an endpoint")

	second := globex.link()
	v.open(second).says(globex.hookURL())
	form.submit("Save", "url", acme.URL).is(403).says("Another link has been opened")
	testkit.Equal(t, "endpoints", app.Count(`SELECT count(*) FROM postrider.endpoints`), 2)

	expire(app, second)
	refused(v.get("/portal/"))
	refused(v.get(second))
}

func TestSubscribersCannotUndoWhatStaffSet(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(400),
		object{"timeout": "5s", "max_concurrency": 2, "rate_limit": 50, "ordered": true, "filter": "true"})
	v, page := newVisitor(t, app).enter(acme.link()), "/portal/endpoints/"+acme.endpoint
	settings := func(id string, names ...string) (values []any) {
		endpoint := app.Get("/v1/endpoints/" + id)
		for _, name := range names {
			values = append(values, endpoint[name])
		}
		return values
	}

	form := v.open(page).click("Edit").omits("Delete", "Disable")
	raised := []string{"timeout", "60s", "max_concurrency", "200", "rate_limit", "9000", "ordered", "", "filter", "", "state", "paused"}
	for i := 0; i < len(raised); i += 2 {
		testkit.Equal(t, "fields named "+raised[i], len(form.where("name", raised[i])), 0)
	}
	form.submit("Save", append(raised, "description", "Orders")...).follow().says("Saved.")
	testkit.Equal(t, "after an edit", settings(acme.endpoint, "description", "timeout", "max_concurrency", "rate_limit", "ordered", "filter", "state"),
		[]any{"Orders", "5s", 2.0, 50.0, true, "true", "active"})

	acme.settleMany(3, "dead")
	run := app.Do(http.MethodPost, "/v1/resends", object{"tenant": "acme", "rate": 0.01}).JSON.Text("id")
	v.open("/portal/runs/" + run).says("Running").omits("Cancel the rest")
	v.post("/portal/runs/" + run + "/cancel").is(403)

	added := v.open("/portal/endpoints/new").submit("Save", append(raised, "url", acme.URL)...).follow().content("endpoint-id")
	testkit.Equal(t, "a new endpoint's limits", settings(added, "timeout", "max_concurrency", "rate_limit"), []any{"5s", 2.0, 50.0})

	for _, state := range []string{"paused", "disabled"} {
		app.Edit(acme.endpoint, object{"state": state})
		v.open(page).says("Ask our support to turn it on").omits("Recover…", "Resume", "Enable for")
		v.post(page+"/recover", "since", "2020-01-01T00:00").is(403)
		testkit.Equal(t, "the state", settings(acme.endpoint, "state"), []any{state})
	}
}

// Follows every link in the portal: none is dead or leaves it, and no page speaks of staff.
func TestThePortalSpeaksToSubscribers(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	admin := signedInAs(t, app, "admin")
	event, delivery := acme.settle("order-1", "dead")
	admin.post("/deliveries/"+delivery, "action", "resend", "note", "private remark").is(303)
	app.AwaitAttempts(event, 2)
	admin.post("/deliveries/"+delivery, "action", "discard", "note", "private remark").is(303)
	acme.settleMany(3, "dead")
	run := app.Do(http.MethodPost, "/v1/resends", object{"tenant": "acme", "rate": 0.01, "note": "private remark"}).JSON.Text("id")
	acme.refuse(app, "order-1")

	v := newVisitor(t, app).enter(acme.link())
	v.open("/portal/events/"+event).says("Discarded by our team", "asked for by our team", "after attempt 1 had reached your server")
	v.open("/portal/runs/" + run).says("Started by our team")
	queue, seen := []string{"/portal/", "/portal/search?q=order-1", "/portal/search?q=acme", "/portal/deliveries?cause=http_401"}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		p := v.open(queue[0]).omits("admin", "API key", "private remark", "Refused", "ustomer", "Tenant ", " tenant", "receiver", "Sandbox", "Export", "Pause")
		for node := range p.root.Descendants() {
			href, _ := attribute(node, "href")
			target, _, _ := strings.Cut(href, "#")
			if node.Data != "a" || target == "" || seen[target] {
				continue
			}
			if seen[target] = true; !strings.HasPrefix(target, "/portal/") {
				t.Fatalf("%s links to %s", p.path, target)
			}
			queue = append(queue, target)
		}
	}

	v.open("/portal/events/" + event).submit("Resend").follow()
	app.AwaitAttempts(event, 3)
	v.open("/portal/events/" + event).says("asked for by your team")
	admin.open("/events/" + event).says("asked for by the customer (portal link ")
	admin.open("/audit?subject="+delivery).says("Resent a delivery", "the customer (portal link ")
}

func walkThePortal(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "nursery", testkit.Statuses(401), nil)
	for name, description := range map[string]string{"order.paid": "An order has been paid in full.", "order.shipped": "An order has left the warehouse."} {
		c.api.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/"+name, object{"description": description})
	}
	c.settle("order-5001", "dead")
	c.settle("order-5002", "dead")

	b.open(c.link())
	b.sees("main", "Your endpoints", c.hookURL())
	testkit.Equal(b.t, "the address bar", evaluate[string](b, `location.pathname`), "/portal/")
	b.click("Add an endpoint")
	b.fill("url", c.URL+"/shipping")
	b.do(b.pointAt("label", "order.shipped"))
	b.click("Save")
	b.sees("main", "The endpoint was added.", "Event types order.shipped")
	evaluate[bool](b, `window.confirm = () => true, true`)
	b.click("Rotate the secret")
	b.click("Reveal the secret")
	secret := b.text("#secret")

	c.answer(200)
	b.click("Send a test")
	b.sees("#story", "Your server answered 200.")
	testkit.Must(b.t, c.Await(3)[2].Verify(secret))

	b.open("/portal/search?q=order-5001")
	b.click("order.paid")
	b.sees("#story", "your server answered 401", "Check your signing secret")
	b.click("Resend")
	b.sees("#story", "Your server answered 200.")
	b.click(c.hookURL())
	b.click("Recover…")
	b.click("Send 1 webhook")
	b.sees("main", "Started by your team", "1 of 1 finished")
}
