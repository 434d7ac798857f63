package web_test

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/brand"
)

func branded(c *node.Config) {
	c.Brand = brand.Brand{
		Name: "Shop <b>ly", Color: "#ffe600", URL: "https://app.example.com/account",
		Logo: []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), LogoType: "image/svg+xml",
	}
	c.PortalOrigins, c.PublicCatalogue = []string{"https://app.example.com"}, true
}

// crawl gets every page, file and asset that can be reached by links from the paths.
func (v *visitor) crawl(queue ...string) (pages []*page) {
	v.t.Helper()
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		p := v.get(queue[0])
		if pages = append(pages, p); p.status == http.StatusSeeOther {
			queue = append(queue, p.header.Get("Location"))
		}
		for element := range p.root.Descendants() {
			for _, name := range []string{"href", "src"} {
				address, _ := attribute(element, name)
				if address, _, _ = strings.Cut(address, "#"); strings.HasPrefix(address, "/") && !seen[address] {
					seen[address], queue = true, append(queue, address)
				}
			}
		}
	}
	return pages
}

func (p *page) links(address string) *page {
	p.by.t.Helper()
	if len(p.where("href", address)) == 0 {
		p.by.t.Errorf("%s has no link to %s: %s", p.path, address, p.text())
	}
	return p
}

func TestCustomersServeThemselves(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, branded, keepingMail)
	for name, entry := range map[string]object{
		"order.paid": {"example": object{"order": "A-1"}}, "order.bare": {"description": "Paid **in full**.\n\nThe small print."},
		"fraud.flagged": {"example": object{"score": 9}, "restricted": true},
	} {
		app.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/"+name, entry)
	}
	for name, try := range map[string]func(*testing.T, *testkit.App){
		"pause, resume and delete": pauseResumeAndDelete, "examples": sendExamples, "read-only": onlyLook, "the way back": leadBack,
		"link fields": refuseBadLinks, "no mention": neverMentionPostrider, "frames": allowFrames, "the portal role": serveOnlyThePortal,
	} {
		t.Run(name, func(t *testing.T) { try(t, app) })
	}
}

func pauseResumeAndDelete(t *testing.T, app *testkit.App) {
	c := newCustomer(t, app, "pausing", testkit.Statuses(200), nil)
	v, address := newVisitor(t, app).enter(c.linkWith(object{"user": "ada@acme.example"})), "/portal/endpoints/"+c.endpoint
	paused := v.open(address).links(v.portal + "/statistics?endpoint=" + c.endpoint).submit("Pause").follow().says("The endpoint is paused")
	testkit.Equal(t, "the state", c.api.Get("/v1/endpoints/"+c.endpoint).Text("state"), "paused")
	event := c.publish("order-1")
	paused.submit("Resume").follow().says("is resumed")
	c.api.Await(event, "delivered")

	// Staff take over a customer's pause by pausing too.
	paused = v.open(address).submit("Pause").follow()
	for _, state := range []string{"paused", "disabled"} {
		c.api.Edit(c.endpoint, object{"state": state})
		v.open(address).omits("Resume", "Delete for good")
		paused.submit("Delete for good").is(403)
		v.post(address+"/state", "state", "active").is(403)
		v.post(address+"/state", "state", "paused").is(403)
		testkit.Equal(t, "the state", c.api.Get("/v1/endpoints/"+c.endpoint).Text("state"), state)
	}

	c.api.Edit(c.endpoint, object{"state": "active"})
	v.open(address).submit("Delete for good").follow().says("The endpoint was deleted", "You have no endpoints")
	signedInAs(t, app, "admin").open("/audit?subject="+c.endpoint).
		says("Deleted an endpoint", "state from active to paused", "the customer (portal link "+path.Base(v.portal)+" for ada@acme.example)")
}

func sendExamples(t *testing.T, app *testkit.App) {
	c := newCustomer(t, app, "testing", testkit.Statuses(200), nil)
	granted := c.api.Endpoint(c.tenant, c.URL+"/fraud", object{"event_types": []string{"fraud.flagged"}}).Text("id")
	v := newVisitor(t, app).enter(c.link())
	form := v.open("/portal/endpoints/"+c.endpoint).says("order.paid").omits("order.bare", "fraud.flagged")
	for _, name := range []string{"fraud.flagged", "order.bare", "not.listed"} {
		form.submit("Send a test", "type", name).is(422).says("The type has no example")
	}
	form.submit("Send a test", "type", "order.paid").follow()
	got := c.Await(1)[0]
	testkit.Equal(t, "the test", got.Header.Get("X-Event-Type")+string(got.Body), `order.paid{"order":"A-1"}`)
	v.open("/portal/endpoints/"+granted).submit("Send a test", "type", "fraud.flagged").follow()
	testkit.Equal(t, "the restricted example", string(c.Await(2)[1].Body), `{"score":9}`)

	// A name that the customer adds brings no example, though another of their endpoints has the type.
	v.open("/portal/endpoints/new").says("Paid in full.").omits("**", "The small print").
		submit("Save", "url", c.URL+"/own", "event_types", "fraud.flagged").follow().
		submit("Send a test", "type", "fraud.flagged").is(422).says("The type has no example")
}

func onlyLook(t *testing.T, app *testkit.App) {
	const token = "Xk3fQ9vLw2ZpR7tY"
	c := newCustomer(t, app, "looking", testkit.Statuses(400), nil)
	c.api.Edit(c.endpoint, object{"url": c.URL + "/hooks?sig=" + token})
	c.settleMany(3, "dead")
	writer := newVisitor(t, app).enter(c.link())
	writer.open("/portal/").says(token)
	writer.post("/portal/bulk", "action", "resend", "rate", "0.01").is(303)

	v := newVisitor(t, app).enter(c.linkWith(object{"read_only": true}))
	v.open("/portal/").says("Read-only", c.URL)
	for _, p := range v.crawl("/portal/") {
		if p.status >= 400 || strings.Contains(p.body, token) || len(p.where("method", "post")) > 0 && !strings.HasSuffix(p.path, "/time-zone") {
			t.Errorf("%s answers %d, and is refused, holds the URL's token or has a form: %s", p.path, p.status, p.text())
		}
		p.omits("Resend selected")
	}
	v.get("/portal/endpoints/" + c.endpoint + "/edit").is(403)
	v.post("/portal/time-zone", "zone", "Asia/Tokyo").follow().says("Times are in Asia/Tokyo")
}

func leadBack(t *testing.T, app *testkit.App) {
	const back = "https://app.example.com/hooks?tab=1&x=2#top"
	c := newCustomer(t, app, "returning", testkit.Statuses(200), nil)
	for _, end := range []func(link string){
		func(link string) { expire(app, link) },
		func(string) { c.api.Expect(204, http.MethodDelete, "/v1/tenants/returning/portal-links", nil) },
	} {
		link, plain := c.linkWith(object{"return_url": back}), c.link()
		v := newVisitor(t, app).enter(link)
		end(link)
		end(plain)
		v.get("/portal/events").is(401).says("Go back to Shop <b>ly").links(back)
		v.get(link).is(401).links(back)
		newVisitor(t, app).get(v.portal + "/events").is(401).links(back) // A link's cookie ends with it.
		v.get(plain).is(401).says("Go back")
		c.api.Expect(404, http.MethodDelete, "/v1/tenants/returning/portal-links/"+path.Base(v.portal), nil)
	}
}

func refuseBadLinks(t *testing.T, app *testkit.App) {
	for field, values := range map[string][]string{
		"user": {"two\nlines", strings.Repeat("a", 201)},
		"return_url": {
			"javascript:alert(1)", "/account", "//app.example.com", "https://", "https://ann:secret@example.com", "https://example.com/a b",
			"https://example.com/" + strings.Repeat("a", 2000),
		},
	} {
		for _, value := range values {
			refusal := app.For(t).Expect(422, http.MethodPost, "/v1/tenants/acme/portal-links", object{field: value})
			testkit.Equal(t, "the field at fault", refusal.Text("field"), field)
		}
	}
}

func neverMentionPostrider(t *testing.T, app *testkit.App) {
	c := newCustomer(t, app, "reading", testkit.Statuses(400), nil)
	_, delivery := c.settle("order-1", "dead")
	c.settle("order-2", "dead")
	app.Exec(`UPDATE postrider.attempts SET cause = 'interrupted', status_code = NULL, error = 'Postrider cut the request short'
		WHERE replace(delivery_id::text, '-', '') = $1`, strings.TrimPrefix(delivery, "dlv_"))
	v, link := newVisitor(t, app), c.link()
	pages := []*page{
		v.enter(link).post("/portal/time-zone", "zone", "Asia/Tokyo"), v.post("/portal/bulk", "action", "resend"),
		v.post("/portal/endpoints", "url", "nonsense"), v.post("/portal/endpoints/" + c.endpoint + "/test"),
	}
	pages = append(pages, v.crawl(link, "/catalogue", "/catalogue/nowhere", "/portal/open/wrong", "/portal/nowhere", "/portal/events?cursor=x",
		"/portal/search?q=order-1")...)
	app.Exec(`ALTER TABLE postrider.event_types RENAME example TO mislaid`)
	failed := v.get("/portal/catalogue")
	app.Exec(`ALTER TABLE postrider.event_types RENAME mislaid TO example`)
	pages = append(pages, failed.is(500).says(failed.header.Get("X-Correlation-Id")))

	var assets []string
	for _, p := range pages {
		var all strings.Builder
		testkit.Must(t, p.header.Write(&all))
		whole := strings.ToLower(p.path + all.String() + p.body)
		if at := strings.Index(whole, "postrider"); at >= 0 {
			t.Errorf("%s mentions it: %s", p.path, whole[max(0, at-80):min(len(whole), at+80)])
		}
		if name, _, _ := strings.Cut(p.path, "?"); strings.HasPrefix(name, "/assets/") {
			assets = append(assets, path.Base(name))
			p.is(200)
		} else if strings.HasPrefix(p.header.Get("Content-Type"), "text/html") && p.status != http.StatusSeeOther {
			p.says("· Shop <b>ly")
		}
	}
	slices.Sort(assets)
	testkit.Equal(t, "the assets", assets, []string{"brand-logo", "brand.css", "catalogue.css", "enhance.js", "style.css"})
	testkit.Equal(t, "the logo runs no script", strings.HasSuffix(v.get("/assets/brand-logo").header.Get("Content-Security-Policy"), "sandbox"), true)
}

func allowFrames(t *testing.T, app *testkit.App) {
	c := newCustomer(t, app, "framed", testkit.Statuses(200), nil)
	v, link := newVisitor(t, app), c.link()
	framedBy := func(p *page) string {
		_, origins, _ := strings.Cut(p.header.Get("Content-Security-Policy"), "frame-ancestors ")
		return origins
	}
	testkit.Equal(t, "who may frame the portal", framedBy(v.open(link)), "https://app.example.com")
	testkit.Equal(t, "who may frame the dashboard", framedBy(v.get("/sign-in")), "'none'")
	v.enter(link).do(http.MethodPost, "/portal/endpoints/"+c.endpoint+"/test", url.Values{"csrf": {v.csrf}},
		"Origin", "https://app.example.com", "Sec-Fetch-Site", "cross-site").is(403).says("from another site")

	// A browser that keeps no cookie in a frame is offered a tab.
	v.client.Jar = nil
	again := v.do(http.MethodGet, link, nil, "Sec-Fetch-Dest", "iframe").is(303).header.Get("Location")
	offer := v.do(http.MethodGet, again, nil, "Sec-Fetch-Dest", "iframe").is(200).says("Open it in a new tab").links(link)
	testkit.Equal(t, "the referrer policy", offer.header.Get("Referrer-Policy"), "no-referrer")
	testkit.Equal(t, "the log holds the token", strings.Contains(app.Log(), path.Base(link)), false)
}

func serveOnlyThePortal(t *testing.T, app *testkit.App) {
	c := newCustomer(t, app, "outside", testkit.Statuses(200), nil)
	edge := testkit.Start(t, testkit.OnDatabase(app.DatabaseURL), keepingMail, func(c *node.Config) {
		c.Roles, c.AdminKey, c.PublicCatalogue = node.Roles{Portal: true}, "", true
	})
	for _, r := range edge.Node.Routes() {
		if call, _ := strings.CutPrefix(r.Path, "/v1/endpoints/:id/"); slices.Contains([]string{"pull", "ack", "nack"}, call) {
			continue
		}
		if first, _, _ := strings.Cut(r.Path[1:], "/"); !slices.Contains([]string{"portal", "catalogue", "assets", "healthz", "readyz"}, first) {
			t.Errorf("it serves %s %s", r.Method, r.Path)
		}
	}
	testkit.Equal(t, "an unknown route", edge.Expect(404, http.MethodPost, "/v1/events", nil).Text("detail"), "this node has no route /v1/events")
	v := newVisitor(t, edge)
	entrance := v.get("/").is(200).says("open the webhooks page in your account").omits("Postrider")
	testkit.Equal(t, "no frames by default", strings.HasSuffix(entrance.header.Get("Content-Security-Policy"), "frame-ancestors 'none'"), true)
	entrance.click("See the event types").says("order.paid")
	v.get("/sign-in").is(404).says("Not found").omits("Postrider")
	v.get("/portal/mail/confirm/ended").says("Use the link in a newer mail")
	v.enter(c.link()).post("/portal/endpoints/" + c.endpoint + "/test").follow()
	c.Await(1)
	pullThrough(t, app, edge)
}

// pullThrough fetches from a node that has no API what is published on one that has.
func pullThrough(t *testing.T, app, edge *testkit.App) {
	created := app.Expect(201, http.MethodPost, "/v1/endpoints", testkit.Object{"tenant": "outside-pulls", "pull": true, "retry": testkit.Object{"max_attempts": 1}})
	at, subscriber := "/v1/endpoints/"+created.Text("id"), edge.As(created.Text("pull_token"))
	edge.As(testkit.AdminKey).Expect(401, http.MethodPost, at+"/pull", nil)
	for call, status := range map[string]string{"/ack": "delivered", "/nack": "dead"} {
		// The pull mostly waits by the time of the publish, so that the news must cross from the other node.
		published := make(chan string, 1)
		time.AfterFunc(100*time.Millisecond, func() { published <- app.Publish("outside-pulls", "order.paid", "1") })
		pulled := subscriber.Expect(200, http.MethodPost, at+"/pull", nil).List("data")
		testkit.Equal(t, "webhooks pulled", len(pulled), 1)
		subscriber.Expect(200, http.MethodPost, at+call, testkit.Object{"receipts": []string{pulled[0].Text("receipt")}})
		app.Await(<-published, status)
	}
}
