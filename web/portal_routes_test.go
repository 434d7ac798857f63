package web_test

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// portalTable is every route behind a link, with forms or queries for it. Each
// is sent about the subscriber's own tenant, and about another. Words in
// capitals, and :id, stand for things of that tenant.
var portalTable = []struct {
	route, form string
	own, other  int
}{
	{"GET /", "", 200, 200},
	{"GET /", "tenant=TENANT", 200, 403},
	{"GET /endpoints", "tenant=TENANT", 200, 403},
	{"GET /endpoints", "q=HOOK", 200, 200},
	{"GET /search", "q=TENANT", 200, 200},
	{"GET /search", "q=TENANT+order", 200, 200},
	{"GET /search", "q=order&tenant=TENANT", 200, 403},
	{"GET /search", "q=order-1", 200, 200},
	{"GET /search", "q=HOOK", 303, 200},
	{"GET /search", "q=EVENT", 303, 200},
	{"GET /search", "q=DELIVERY", 303, 200},
	{"GET /search", "q=ENDPOINT", 303, 200},
	{"GET /search", "q=RUN", 303, 200},
	{"GET /time-zone", "", 200, 200},
	{"POST /time-zone", "zone=Nowhere", 422, 422},
	{"GET /events", "q=order", 200, 200},
	{"GET /events", "tenant=TENANT", 200, 403},
	{"GET /events/:id", "", 200, 404},
	{"GET /events/:id/payload", "", 200, 404},
	{"GET /deliveries", "", 200, 200},
	{"GET /deliveries", "suspect=true", 200, 200},
	{"GET /deliveries", "tenant=TENANT", 200, 403},
	{"GET /deliveries", "endpoint=ENDPOINT", 200, 200},
	{"GET /deliveries", "event=EVENT", 200, 200},
	{"GET /deliveries", "run=RUN", 200, 200},
	{"GET /deliveries/:id", "", 303, 404},
	{"POST /deliveries/:id", "action=resend", 303, 404},
	{"POST /deliveries/:id", "action=discard", 403, 404},
	{"POST /deliveries/:id", "action=check", 403, 404},
	{"GET /bulk", "action=resend&tenant=TENANT", 200, 403},
	{"GET /bulk", "action=resend&endpoint=ENDPOINT", 200, 404},
	{"GET /bulk", "action=discard", 403, 403},
	{"POST /bulk", "action=resend&tenant=TENANT", 303, 403},
	{"POST /bulk", "action=resend&endpoint=ENDPOINT", 303, 404},
	{"POST /bulk", "action=resend&event=EVENT", 303, 303},
	{"POST /bulk", "action=resend&run=RUN", 303, 303},
	{"POST /bulk", "action=resend-selected&id=DELIVERY", 303, 303},
	{"POST /bulk", "action=discard", 403, 403},
	{"POST /bulk", "action=discard-selected&id=DELIVERY", 403, 403},
	{"GET /runs", "tenant=TENANT", 200, 403},
	{"GET /runs", "endpoint=ENDPOINT", 200, 200},
	{"GET /runs/:id", "", 200, 404},
	{"POST /runs/:id/cancel", "", 303, 404},
	{"GET /statistics", "tenant=TENANT", 200, 403},
	{"GET /statistics", "endpoint=ENDPOINT", 200, 404},
	{"GET /statistics", "endpoint=ENDPOINT&format=csv", 200, 404},
	{"GET /catalogue", "", 200, 200},
	{"GET /catalogue/types/:name", "", 404, 404},
	{"GET /catalogue/openapi.json", "", 200, 200},
	{"GET /contacts", "tenant=TENANT", 200, 200},
	{"POST /contacts", "address=nobody", 422, 422},
	{"POST /contacts/remove", "address=nobody", 303, 303},
	{"GET /endpoints/new", "tenant=TENANT", 200, 200},
	{"GET /endpoints/:id", "", 200, 404},
	{"GET /endpoints/:id/edit", "", 200, 404},
	{"POST /endpoints/:id/edit", "url=HOOK", 303, 404},
	{"POST /endpoints/:id/secret", "", 200, 404},
	{"POST /endpoints/:id/rotate", "grace=1h", 303, 404},
	{"POST /endpoints/preview", "tenant=TENANT", 200, 200},
	{"POST /endpoints/:id/preview", "sample=EVENT", 200, 404},
	{"POST /endpoints/OWN/preview", "sample=EVENT", 200, 200},
	{"POST /endpoints/:id/pull-token", "", 409, 404},
	{"POST /endpoints/:id/pull-token/rotate", "grace=1h", 409, 404},
	{"POST /endpoints/:id/test", "", 303, 404},
	{"POST /endpoints/:id/test", "type=not.listed", 422, 404},
	{"POST /endpoints/:id/state", "state=disabled", 422, 404},
	{"POST /endpoints/:id/state", "state=paused", 303, 404},
	{"POST /endpoints/:id/state", "state=active", 303, 404},
	{"GET /endpoints/:id/recover", "", 200, 404},
	{"GET /endpoints/OWN/recover", "test=DELIVERY", 200, 404},
	{"POST /endpoints/:id/recover", "since=2020-01-01T00:00", 303, 404},
	{"POST /endpoints/:id/recover", "since=2020-01-01T00:00&missing=on", 403, 404},
	{"POST /endpoints", "tenant=TENANT&url=http://127.0.0.1:1/new", 303, 403},
	{"POST /endpoints/:id/delete", "", 303, 404},
}

// holdings is a tenant with one of everything that has an id.
type holdings struct {
	*customer
	subscriber           *visitor
	event, delivery, run string
}

func newHoldings(t *testing.T, app *testkit.App, tenant string) holdings {
	h := holdings{customer: newCustomer(t, app, tenant, testkit.Statuses(400), nil)}
	h.event, h.delivery = h.settle("order-1", "dead")
	h.subscriber = newVisitor(t, app).enter(h.link())
	run := h.subscriber.post("/portal/bulk", "action", "resend").is(303).header.Get("Location")
	h.run = path.Base(run)
	h.api.AwaitAttempts(h.event, 2)
	h.api.Await(h.event, "dead")
	return h
}

func (h holdings) fill(text string) string {
	return strings.NewReplacer("events/:id", "events/"+h.event, "deliveries/:id", "deliveries/"+h.delivery, "endpoints/:id", "endpoints/"+h.endpoint,
		"runs/:id", "runs/"+h.run, "TENANT", h.tenant, "HOOK", h.hookURL(), "EVENT", h.event, "DELIVERY", h.delivery, "ENDPOINT", h.endpoint, "RUN", h.run).Replace(text)
}

// request sends a route's form under a root, with the given form token.
func (v *visitor) request(root, route, form, csrf string) *page {
	v.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	if method == http.MethodGet {
		return v.get(root + path + "?" + form)
	}
	fields, err := url.ParseQuery(form)
	testkit.Must(v.t, err)
	fields.Set("csrf", csrf)
	return v.do(method, root+path, fields)
}

func TestNoPortalRouteLeavesItsTenant(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, keepingMail)
	listed, served := []string{}, []string{}
	for _, row := range portalTable {
		listed = append(listed, strings.Replace(row.route, "OWN", ":id", 1))
	}
	for _, r := range app.Node.Routes() {
		// The two that lead to a link's root are tested with the links, and those in mail with the contacts.
		if strings.HasPrefix(r.Path, "/portal") && r.Path != "/portal" && !strings.HasSuffix(r.Path, "/:token") {
			served = append(served, r.Method+" "+cmp.Or(strings.TrimPrefix(r.Path, "/portal/lnk_:link"), "/"))
		}
	}
	testkit.Equal(t, "the routes in the table", slices.Compact(slices.Sorted(slices.Values(listed))), slices.Sorted(slices.Values(served)))

	acme, globex := newHoldings(t, app, "acme"), newHoldings(t, app, "globex")
	admin, expired := signedInAs(t, app, "admin"), newVisitor(t, app)
	link := acme.link()
	expired.enter(link)
	expire(app, link)
	looker := newVisitor(t, app).enter(acme.linkWith(object{"read_only": true}))
	audited := func() int { return app.Count(`SELECT count(*) FROM postrider.audit WHERE tenant = 'globex'`) }
	before := audited()

	for _, row := range portalTable {
		t.Run(row.route+" "+row.form, func(t *testing.T) {
			route, v := strings.Replace(row.route, "OWN", acme.endpoint, 1), acme.subscriber.in(t)
			own := func(v *visitor, csrf string) *page {
				return v.in(t).request(cmp.Or(v.portal, acme.subscriber.portal), acme.fill(route), acme.fill(row.form), csrf)
			}
			own(admin, admin.csrf).is(401)
			own(expired, expired.csrf).is(401)
			if strings.HasPrefix(route, http.MethodPost) {
				if route != "POST /time-zone" {
					own(looker, looker.csrf).is(403).says("read-only access")
				}
				own(v, "").is(403).says("nothing was done")
				own(v, globex.subscriber.csrf).is(403).says("nothing was done")
			}

			p := v.request("/portal", globex.fill(route), globex.fill(row.form), v.csrf).is(row.other)
			if p.status == http.StatusSeeOther && strings.Contains(route, "/bulk") {
				p = p.follow().says("0 of 0 finished")
			}
			for _, theirs := range []string{globex.tenant, globex.hookURL(), globex.event, globex.delivery, globex.endpoint, globex.run, globex.secret} {
				asked := strings.Contains(globex.fill(route+row.form), theirs) // a page may repeat the question
				if strings.Contains(p.body, theirs) && !asked || strings.Contains(p.body, "/"+theirs+`"`) {
					t.Errorf("the page holds %s: %s", theirs, p.text())
				}
			}

			p = own(v, v.csrf).is(row.own).omits("ustomer", "globex")
			testkit.Equal(t, "Cache-Control", p.header.Get("Cache-Control"), "no-store")
			testkit.Equal(t, "a strict policy", strings.HasPrefix(p.header.Get("Content-Security-Policy"), "default-src 'none'"), true)
		})
	}
	testkit.Equal(t, "entries in the other tenant's audit log", audited(), before)
	untouched := app.Delivery(globex.event)
	testkit.Equal(t, "the other tenant's delivery", []any{untouched.Text("status"), untouched.Int("attempt_count")}, []any{"dead", 2})

	t.Run("staff routes", func(t *testing.T) {
		v := acme.subscriber.in(t)
		// The link's token is given as the sign-in's too.
		portal, err := url.Parse(app.BaseURL + "/portal/")
		testkit.Must(t, err)
		for _, cookie := range v.client.Jar.Cookies(portal) {
			v.client.Jar.SetCookies(portal, []*http.Cookie{{Name: cookie.Name, Value: cookie.Value, Path: "/"}})
			if cookie.Name == "portal_latest" {
				v.client.Jar.SetCookies(portal, []*http.Cookie{{Name: "postrider_sign_in", Value: cookie.Value, Path: "/"}})
			}
		}
		for _, row := range routeTable {
			if row.least == "signed out" {
				continue
			}
			route := acme.fill(row.route)
			if to := v.request("", route, row.form, v.csrf).is(303).header.Get("Location"); !strings.HasPrefix(to, "/sign-in") {
				t.Errorf("%s leads a subscriber to %s", row.route, to)
			}
			if slices.Contains(listed, row.route) {
				continue
			}
			if p := v.request("/portal", route, row.form, v.csrf); p.status != http.StatusNotFound && p.status != http.StatusMethodNotAllowed {
				t.Errorf("%s answers %d under /portal", row.route, p.status)
			}
		}
	})
}
