package web_test

import (
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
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
	root := opened.header.Get("Location")
	testkit.Equal(t, "the link leads to a root of its own", strings.HasPrefix(root, "/portal/lnk_"), true)
	for _, line := range opened.header.Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		testkit.Must(t, err)
		testkit.Equal(t, "the cookie is the portal's alone", strings.HasPrefix(cookie.Path, "/portal") && cookie.HttpOnly && cookie.MaxAge > 0 && cookie.MaxAge <= 3600, true)
	}
	v.open("/portal/deliveries?status=dead").says("No deliveries match")
	first := v.open("/portal").says("Your endpoints", acme.hookURL())
	testkit.Equal(t, "the page or the log holds the token", strings.Contains(first.body+app.Log(), path.Base(link)), false)
	v.get(root + "nowhere").is(404).click("Go to your endpoints")

	second := globex.link()
	v.open(second).says(globex.hookURL())
	expire(app, second)
	refused(v.get("/portal/"))
	refused(v.get(second))
	v.open(root).says(acme.hookURL())
}

func TestATabKeepsItsTenant(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme, globex := newCustomer(t, app, "acme", testkit.Statuses(200), nil), newCustomer(t, app, "globex", testkit.Statuses(200), nil)
	browser := newVisitor(t, app)
	first := browser.open(acme.link())
	openForm := first.click("Add an endpoint")
	second := browser.open(globex.link())
	browser.open(acme.link())
	browser.open(globex.link())

	tenantOf := func(form *page) string {
		return app.Get("/v1/endpoints/" + form.submit("Save", "url", acme.URL).follow().content("endpoint-id")).Text("tenant")
	}
	testkit.Equal(t, "by the form that was open", tenantOf(openForm), "acme")
	testkit.Equal(t, "by the first tab", tenantOf(first.click("Add an endpoint")), "acme")
	testkit.Equal(t, "by the second tab", tenantOf(second.click("Add an endpoint")), "globex")
	browser.get(first.path + "nowhere").is(404).click("Go to your endpoints").says(acme.hookURL()).omits(globex.hookURL())

	// An address is no key: neither in another browser, nor with another link's cookie.
	stranger, theirs := newVisitor(t, app), globex.link()
	stranger.open(theirs)
	stranger.get(first.path).is(401)
	stranger.do(http.MethodGet, first.path, nil, "Cookie", "portal_link="+path.Base(theirs)).is(401)
}

func TestAPortalLinkEnds(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	type link struct {
		*visitor
		id string
	}
	open := func(by *testkit.Client, tenant string) link {
		made := by.Expect(201, http.MethodPost, "/v1/tenants/"+tenant+"/portal-links", object{"ttl": "7d"})
		return link{newVisitor(t, app).enter(strings.TrimPrefix(made.Text("url"), app.BaseURL)), made.Text("id")}
	}
	works := func(links ...link) (each []bool) {
		for _, l := range links {
			each = append(each, l.get("/portal/").status == 200)
		}
		return each
	}
	made := app.Expect(201, http.MethodPost, "/v1/keys", object{"name": "product", "scopes": []string{"portal"}})
	key := app.As(made.Text("key"))
	one, two, other, byAdmin := open(key, "acme"), open(key, "acme"), open(key, "globex"), open(app.Client, "globex")

	key.Expect(404, http.MethodDelete, "/v1/tenants/globex/portal-links/"+one.id, nil)
	key.Expect(204, http.MethodDelete, "/v1/tenants/acme/portal-links/"+one.id, nil)
	testkit.Equal(t, "after one was revoked", works(one, two, other, byAdmin), []bool{false, true, true, true})
	key.Expect(204, http.MethodDelete, "/v1/tenants/acme/portal-links", nil)
	testkit.Equal(t, "after the tenant's were", works(two, other, byAdmin), []bool{false, true, true})
	testkit.Equal(t, "audited", len(app.Get("/v1/audit?action=portal_link.revoke").List("data")), 2)

	three := open(key, "acme")
	app.Expect(204, http.MethodDelete, "/v1/keys/"+made.Text("id"), nil)
	testkit.Equal(t, "after their key was", works(three, other, byAdmin), []bool{false, false, true})
	three.post("/portal/endpoints/" + acme.endpoint + "/secret").is(401).omits(acme.secret)

	expires := time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	brief := app.As(app.Expect(201, http.MethodPost, "/v1/keys", object{"name": "brief", "scopes": []string{"portal"}, "expires_at": expires}).Text("key"))
	testkit.Equal(t, "a link of a key that expires", brief.Expect(201, http.MethodPost, "/v1/tenants/acme/portal-links", object{"ttl": "7d"}).Text("expires_at"), expires)

	for adminKey, want := range map[string]bool{testkit.AdminKey: true, "another-admin-key-0123456789": false, "": false} {
		byAdmin.baseURL = testkit.Start(t, testkit.OnDatabase(app.DatabaseURL), func(c *node.Config) { c.AdminKey = adminKey }).BaseURL
		testkit.Equal(t, "the admin key's link on a node with the admin key "+adminKey, works(byAdmin), []bool{want})
	}
	byAdmin.baseURL = testkit.Start(t, testkit.OnDatabase(app.DatabaseURL), func(c *node.Config) { c.AdminKey, c.Roles = "", node.Roles{Web: true} }).BaseURL
	testkit.Equal(t, "the admin key's link on a node that serves only pages", works(byAdmin), []bool{true})
}

func TestAPortalUserCannotTakeStaffsSecretsElsewhere(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme, theirs := newCustomer(t, app, "acme", testkit.Statuses(200), nil), testkit.NewReceiver(t, testkit.Statuses(200))
	withPassword := func(url, password string) string { return strings.Replace(url, "//", "//hooks:"+password+"@", 1) }
	app.Edit(acme.endpoint, object{"url": withPassword(acme.URL, "staff-password"), "headers": object{"X-Token": "staff-token"}})
	v, page := newVisitor(t, app).enter(acme.link()), "/portal/endpoints/"+acme.endpoint
	form := v.open(page + "/edit")

	form.submit("Save", "url", withPassword(theirs.URL, "****"), "headers", "").is(422).says("typed again or removed")
	form.submit("Save", "url", theirs.URL).is(422).says("typed again or removed", "X-Token").kept("Save", "url", theirs.URL)
	form.submit("Save", "url", theirs.URL, "headers", "").follow()
	v.post(page + "/test").follow()
	got := theirs.Await(1)[0].Header
	testkit.Equal(t, "what the new host got", got.Get("Authorization")+got.Get("X-Token"), "")
}

func TestOnlyAdminsDisableAndOnlyStaffUndoIt(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(410), nil)
	page, support := "/endpoints/"+acme.endpoint, signedInAs(t, app, "support")
	for _, spelling := range []string{"disabled", " DISABLED"} {
		support.post(page+"/state", "state", spelling).is(403).says("needs the admin role")
	}

	acme.settle("order-1", "dead")
	v := newVisitor(t, app).enter(acme.link())
	form := v.open("/portal" + page).click("Recover…")
	signedInAs(t, app, "admin").post(page+"/state", "state", "disabled").is(303)
	form.submit("Enable it and send 1 webhook").is(403)
	testkit.Equal(t, "the state", app.Get("/v1"+page).Text("state"), "disabled")
	testkit.Equal(t, "the last edit", app.Get("/v1/audit?action=endpoint.edit").List("data")[0].Text("detail"), "kept disabled by hand")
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
	raised := []string{"timeout", "60s", "max_concurrency", "200", "rate_limit", "9000", "order", "none", "filter", "", "state", "paused"}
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
	v.open("/portal/events/"+event).says("Discarded by our team", "asked for by our team", "your server answered 400 Bad Request")
	v.open("/portal/runs/" + run).says("Started by our team")
	queue, seen := []string{"/portal/", "/portal/search?q=order-1", "/portal/search?q=acme", "/portal/deliveries?cause=http_401"}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		p := v.open(queue[0]).omits("admin", "API key", "private remark", "Refused", "ustomer", "Tenant ", " tenant", "receiver", "Sandbox", "Export", "Pauses")
		for node := range p.root.Descendants() {
			href, _ := attribute(node, "href")
			target, _, _ := strings.Cut(href, "#")
			if node.Data != "a" || target == "" || target == "https://www.standardwebhooks.com" || seen[target] {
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
	testkit.Equal(b.t, "the address bar", evaluate[bool](b, `/^.portal.lnk_\w+.$/.test(location.pathname)`), true)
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
