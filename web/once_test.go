package web_test

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

// inCopyOfBrowser returns the page in a browser that has this one's cookies as they are now.
func (p *page) inCopyOfBrowser() *page {
	jar, err := cookiejar.New(nil)
	testkit.Must(p.by.t, err)
	address, err := url.Parse(p.by.baseURL + p.by.portal + "/")
	testkit.Must(p.by.t, err)
	jar.SetCookies(address, p.by.client.Jar.Cookies(address))
	copied, by, client := *p, *p.by, *p.by.client
	copied.by, by.client, client.Jar = &by, &client, jar
	return &copied
}

func TestANewKeyOutlivesAReloadAndARestartButIsNotKept(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	form := signedInAs(t, app, "admin").open("/access")
	key := form.submit("Make a key", "name", "reports").content("secret")

	app.Stop()
	app = testkit.Start(t, testkit.OnDatabase(app.DatabaseURL))
	form = form.on(app)
	testkit.Equal(t, "the key after a reload", form.submit("Make a key", "name", "reports").content("secret"), key)
	testkit.Equal(t, "results in clear", app.Count(`SELECT count(*) FROM postrider.submissions WHERE position('Status' IN encode(result, 'escape')) > 0`), 0)
	const results = `SELECT count(result) FROM postrider.submissions`

	app.Exec(`UPDATE postrider.submissions SET result_until = now()`)
	form.submit("Make a key", "name", "reports").is(http.StatusConflict).says("acted then, so nothing was done again")
	testkit.Eventually(t, "retention to drop the result", func() bool { return app.Count(results) == 0 })

	// The same page with other input, as after the Back button, is another submission.
	form.submit("Make a key", "name", "billing").says("The key “billing”").omits("sent already")
	testkit.Equal(t, "results", app.Count(results), 1)
	app.Expect(http.StatusNoContent, http.MethodDelete, "/v1/tenants/acme", nil)
	testkit.Equal(t, "results after an erasure", app.Count(results), 0)

	// This is what a node leaves that dies while a form acts.
	app.Exec(`UPDATE postrider.submissions SET state = 'acting', sent_at = now() - interval '1 minute'`)
	form.submit("Make a key", "name", "billing").is(http.StatusConflict).says("may or may not have acted")
	testkit.Equal(t, "keys", len(app.Get("/v1/keys").List("data")), 2)
}

func TestAFormOutlivesItsSignInAndStillActsOnce(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := signedInAs(t, app, "admin")
	form := admin.open("/access")
	form.submit("Make a key", "name", "reports").is(http.StatusOK)
	admin.signIn("admin", password)
	form.submit("Make a key", "name", "reports").is(http.StatusForbidden).submit("Send it now").is(http.StatusConflict).says("acted then")
	form.submit("Make a key", "name", "billing").says("Make an API key", "billing").submit("Send it now").says("The key “billing”")
	testkit.Equal(t, "keys", len(app.Get("/v1/keys").List("data")), 2)
}

func TestARefusedFormCanBeSentAgainUnchanged(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	event, _ := c.settle("order-1", "dead")
	form := signedInAs(t, app, "admin").open("/events/" + event + "/copy")
	app.Edit(c.endpoint, object{"state": "disabled"})
	form.submit("Send the copy", "endpoint", c.endpoint).is(http.StatusConflict).says("Enable or recover it on its page").omits("set its state")
	app.Edit(c.endpoint, object{"state": "active"})
	first := form.submit("Send the copy", "endpoint", c.endpoint).follow().content("event-id")
	if form.submit("Send the copy", "endpoint", c.endpoint, "payload", "{}", "shown", "1").follow().content("event-id") == first {
		t.Error("a copy with another payload was taken for the first")
	}
}

func TestSavingAnEndpointChangesOnlyWhatWasChanged(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	for _, name := range []string{"a.paid", "b.paid", "c.paid"} {
		app.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/"+name, object{})
	}
	c := newCustomer(t, app, "acme", testkit.Statuses(200), object{"headers": object{"X-Token": "first"}})
	admin, customer := signedInAs(t, app, "admin"), newVisitor(t, app).enter(c.link())
	edit := "/endpoints/" + c.endpoint + "/edit"
	stored := func() object { return app.Get("/v1/endpoints/" + c.endpoint) }

	stale := admin.open(edit)
	customer.open("/portal"+edit).submit("Save", "url", c.URL+"/new", "headers", "X-Token: second\r\nX-Shop: 1", "event_types", "z.*\nb.paid\na.paid").follow()
	stale.submit("Save", "description", "One\r\nTwo").follow().says("Saved.")
	e := stored()
	testkit.Equal(t, "the endpoint", []any{e["url"], len(e.Object("headers")), e["event_types"], e["description"]},
		[]any{c.URL + "/new", 2, []any{"z.*", "b.paid", "a.paid"}, "One\nTwo"})

	admin.open(edit).submit("Save").follow().says("nothing to save")
	admin.open(edit).submit("Save", "event_types", "c.paid\nz.*").follow()
	testkit.Equal(t, "event types", stored()["event_types"], any([]any{"z.*", "b.paid", "a.paid", "c.paid"}))

	// A header's value is masked, so only the count of edits shows that it has changed.
	stale = admin.open(edit)
	app.Edit(c.endpoint, object{"headers": object{"X-Token": "third", "X-Shop": "1"}, "timeout": "3s"})
	stale.submit("Save", "headers", "X-Token: mine").is(http.StatusConflict).says("What is saved now", "X-Shop: ****").
		kept("Save", "headers", "X-Token: mine", "timeout", "3s").submit("Save").follow()
	testkit.Equal(t, "headers", len(stored().Object("headers")), 1)

	stale = admin.open(edit)
	app.Expect(http.StatusNoContent, http.MethodDelete, "/v1/endpoints/"+c.endpoint, nil)
	stale.submit("Save", "description", "Too late").is(http.StatusNotFound).says("What the form held", "Too late")
}

func TestRefusalsAreInThePagesOwnWords(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	admin, customer := signedInAs(t, app, "admin"), newVisitor(t, app).enter(c.link())
	for _, v := range []*visitor{admin, customer} {
		form := v.open(v.portal + "/endpoints/" + c.endpoint + "/edit")
		form.submit("Save", "event_types", "order.#").says(`An event type is "order.#"`).omits("[0]")
		form.submit("Save", "event_types", "a.b c.d").says("“a.b c.d” is several event types. Put each on a line of its own.")
		form.submit("Save", "headers", "Host: shop").says("The header Host is reserved")
	}
	admin.post("/access/keys", "name", "reports").says("Tick at least one scope.")
	admin.get("/events?q=1042").omits("q searches")
	refusal := app.Expect(422, http.MethodPatch, "/v1/endpoints/"+c.endpoint, object{"event_types": []string{"order.#"}})
	testkit.Equal(t, "the API keeps its words", strings.HasPrefix(refusal.Text("detail"), "event_types[0] is"), true)

	add := func() *page { return customer.open("/portal/endpoints/new").submit("Save", "url", c.URL).follow() }
	add().omits("strictest")
	app.Edit(c.endpoint, object{"max_concurrency": 2})
	add().says("It has taken the strictest pace", "Up to 2 at once")
	for _, each := range app.Get("/v1/endpoints").List("data") {
		app.Expect(http.StatusNoContent, http.MethodDelete, "/v1/endpoints/"+each.Text("id"), nil)
	}
	add().says("Up to 2 at once")
}

func TestOnlyAPageThatIsReadCanBeTooHeavy(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *node.Config) { c.MaxIntake = 256 << 10 })
	admin := signedInAs(t, app, "admin")
	form := admin.open("/access")
	app.Exec(`INSERT INTO postrider.users (id, name, role, password_hash, created_at)
		SELECT gen_random_uuid(), 'viewer-' || n, 'viewer', '', now() FROM generate_series(1, 200) AS n`)

	// Two large forms that wait for a lock hold most of the sign-in's share.
	lock, err := app.DB.Begin(t.Context())
	testkit.Must(t, err)
	defer func() { _ = lock.Rollback(t.Context()) }()
	_, err = lock.Exec(t.Context(), `SELECT pg_advisory_xact_lock(hashtext('postrider.endpoints'), hashtext('acme'))`)
	testkit.Must(t, err)
	adding := admin.open("/endpoints/new")
	var waiting sync.WaitGroup
	for _, letter := range []string{"a", "b"} {
		waiting.Go(func() { adding.submit("Save", "tenant", "acme", "description", strings.Repeat(letter, 100<<10)) })
	}
	testkit.Eventually(t, "the forms to act", func() bool { return app.Count(`SELECT count(*) FROM postrider.submissions`) == 2 })

	admin.get("/account").is(http.StatusOK)
	admin.get("/access").is(http.StatusTooManyRequests).says("Try again in a moment").omits("POSTRIDER_")
	form.submit("Make a key", "name", "reports").is(http.StatusOK)
	testkit.Must(t, lock.Rollback(t.Context()))
	waiting.Wait()
	admin.get("/access").is(http.StatusOK)
}

func TestFormsInABrowser(t *testing.T) {
	t.Parallel()
	chromium := startBrowser(t)
	app := testkit.Start(t)
	addAccount(t, app, "admin")
	c := newCustomer(t, app, "acme", testkit.Statuses(200), object{"description": "One\nTwo", "filter": "true &&\ntrue"})
	b := newTab(t, chromium, app.BaseURL)
	b.open("/access")
	b.fill("name", "admin")
	b.load(chromedp.KeyEvent(kb.Tab + password + kb.Enter))

	evaluate[string](b, `document.querySelector("[action='/access/keys'] [name=name]").value = "reports"`)
	b.click("Make a key")
	key := b.text("#secret")
	b.load(chromedp.Reload())
	b.sees("main", "had been sent already", key)
	testkit.Equal(t, "keys", len(app.Get("/v1/keys").List("data")), 1)

	b.open("/endpoints/" + c.endpoint + "/edit")
	b.click("Save")
	b.sees("main", "nothing to save")

	// The lock holds the first click's request until the second click has dropped it.
	b.open("/endpoints/new?tenant=acme")
	b.fill("url", c.URL)
	lock, err := app.DB.Begin(t.Context())
	testkit.Must(t, err)
	defer func() { _ = lock.Rollback(t.Context()) }()
	_, err = lock.Exec(t.Context(), `SELECT pg_advisory_xact_lock(hashtext('postrider.endpoints'), hashtext('acme'))`)
	testkit.Must(t, err)
	evaluate[bool](b, `(form => {
		const first = new AbortController();
		fetch(form.action, {method: "POST", body: new URLSearchParams(new FormData(form)), signal: first.signal}).catch(() => {});
		window.dropFirst = () => (first.abort(), true);
		return true;
	})(document.querySelector("main form"))`)
	testkit.Eventually(t, "the first click to act", func() bool {
		return app.Count(`SELECT count(*) FROM postrider.submissions WHERE state = 'acting'`) == 1
	})
	evaluate[bool](b, `dropFirst()`)
	testkit.Must(t, lock.Rollback(t.Context()))
	b.click("Save")
	b.sees("main", "The endpoint was added", "had been sent already")
	testkit.Equal(t, "endpoints", len(app.Get("/v1/endpoints").List("data")), 2)
}
