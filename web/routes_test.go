package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// The roles, from least to most.
var roles = []string{"signed out", "viewer", "support", "admin"}

// routeTable is every route outside the portal, the least role that may use it, and what that role
// gets for the form or query. It is written out, and not read from the product.
var routeTable = []struct {
	route, least, form string
	status             int
}{
	{"GET /assets/:name", "signed out", "", 200},
	{"GET /sign-in", "signed out", "", 200},
	{"POST /sign-in", "signed out", "", 401},

	{"GET /", "viewer", "", 200},
	{"GET /search", "viewer", "q=acme", 200},
	{"GET /time-zone", "viewer", "", 200},
	{"POST /time-zone", "viewer", "zone=UTC", 303},
	{"GET /inbox", "viewer", "", 200},
	{"GET /refusals", "viewer", "", 200},
	{"GET /refusals/:id/payload", "viewer", "", 200},
	{"GET /events", "viewer", "", 200},
	{"GET /events/:id", "viewer", "", 200},
	{"GET /events/:id/payload", "viewer", "", 200},
	{"GET /deliveries", "viewer", "", 200},
	{"GET /deliveries/export", "viewer", "", 200},
	{"GET /deliveries/:id", "viewer", "", 303},
	{"GET /deliveries/:id/try", "viewer", "", 200},
	{"GET /runs", "viewer", "", 200},
	{"GET /runs/:id", "viewer", "", 200},
	{"GET /pauses", "viewer", "", 200},
	{"GET /pauses/:id", "viewer", "", 200},
	{"GET /endpoints", "viewer", "", 200},
	{"GET /endpoints/:id", "viewer", "", 200},
	{"GET /statistics", "viewer", "tenant=acme", 200},
	{"GET /tenants", "viewer", "", 200},
	{"GET /tenants/:id", "viewer", "", 200},
	{"GET /account", "viewer", "", 200},
	{"POST /account/password", "viewer", "current=wrong", 401},

	{"GET /events/:id/copy", "support", "", 200},
	{"POST /events/:id/copy", "support", "payload={}", 303},
	{"POST /deliveries/:id", "support", "action=resend", 303},
	{"POST /deliveries/:id/try", "support", "url=SANDBOX", 200},
	{"POST /suspects/check", "support", "", 422},
	{"POST /refusals/:id/dismiss", "support", "", 303},
	{"GET /bulk", "support", "action=resend", 200},
	{"POST /bulk", "support", "action=discard&tenant=nobody", 303},
	{"POST /pauses", "support", "action=part&tenant=nobody", 303},
	{"POST /pauses/:id/end", "support", "", 303},
	{"GET /recall", "support", "tenant=acme", 200},
	{"POST /recall", "support", "tenant=nobody", 303},
	{"POST /runs/:id/cancel", "support", "", 303},
	{"POST /endpoints/:id/state", "support", "state=active", 303},
	{"POST /endpoints/:id/test", "support", "", 303},
	{"GET /endpoints/:id/recover", "support", "", 200},
	{"POST /endpoints/:id/recover", "support", "since=2020-01-01T00:00", 303},

	{"GET /endpoints/new", "admin", "", 200},
	{"POST /endpoints", "admin", "tenant=other&url=SANDBOX", 303},
	{"GET /endpoints/:id/edit", "admin", "", 200},
	{"POST /endpoints/:id/edit", "admin", "url=SANDBOX", 303},
	{"POST /endpoints/:id/secret", "admin", "", 200},
	{"POST /endpoints/:id/rotate", "admin", "grace=1h", 303},
	{"POST /endpoints/preview", "admin", "tenant=acme&format=form", 200},
	{"POST /endpoints/:id/preview", "admin", "format=form", 200},
	{"POST /endpoints/:id/pull-token", "admin", "", 409},
	{"POST /endpoints/:id/pull-token/rotate", "admin", "grace=1h", 409},
	{"POST /endpoints/:id/delete", "admin", "", 303},
	{"GET /tenants/:id/edit", "admin", "", 200},
	{"POST /tenants/:id/edit", "admin", "name=Acme", 303},
	{"GET /erase", "admin", "tenant=acme", 200},
	{"POST /erase", "admin", "tenant=nobody", 303},
	{"GET /access", "admin", "", 200},
	{"POST /access/users", "admin", "action=role&name=viewer&role=viewer", 303},
	{"POST /access/keys", "admin", "name=reports&scope=read", 200},
	{"POST /access/keys/:id/revoke", "admin", "", 303},
	{"GET /audit", "admin", "", 200},

	{"POST /sign-out", "viewer", "", 303}, // last, as it ends the sign-in
}

func TestEveryRouteForEveryRole(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	var listed, served []string
	for _, row := range routeTable {
		listed = append(listed, row.route)
	}
	for _, r := range app.Node.Routes() {
		if !isAPIPath(r.Path) && !strings.HasPrefix(r.Path, "/portal") && !slices.Contains([]string{"/healthz", "/readyz", "/metrics", "/openapi.yaml"}, r.Path) {
			served = append(served, r.Method+" "+r.Path)
		}
	}
	testkit.Equal(t, "the routes in the table", slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(served)))

	acme := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	event, delivery := acme.settle("order-1", "dead")
	acme.settleMany(2, "dead")
	run := app.Do(http.MethodPost, "/v1/resends", object{"rate": 0.01}).JSON.Text("id")
	key := app.Expect(http.StatusCreated, http.MethodPost, "/v1/keys", object{"name": "billing", "scopes": []string{"read"}}).Text("id")
	fill := strings.NewReplacer("events/:id", "events/"+event, "deliveries/:id", "deliveries/"+delivery, "endpoints/:id", "endpoints/"+acme.endpoint,
		"runs/:id", "runs/"+run, "pauses/:id", "pauses/"+acme.pause(object{"type": "other.*"}),
		"tenants/:id", "tenants/acme", "keys/:id", "keys/"+key, ":name", "style.css", "SANDBOX", acme.URL)
	refusal := acme.refuse(app, "order-1")
	visitors := []*visitor{newVisitor(t, app)}
	for _, role := range roles[1:] {
		visitors = append(visitors, signedInAs(t, app, role))
	}
	admin, support := visitors[3], visitors[2]
	audited := func() int { return app.Count(`SELECT count(*) FROM postrider.audit`) }

	for _, row := range routeTable {
		t.Run(row.route, func(t *testing.T) {
			send := func(v *visitor, csrf string, headers ...string) *page {
				method, path, _ := strings.Cut(fill.Replace(row.route), " ")
				path = strings.Replace(path, "refusals/:id", "refusals/"+refusal, 1)
				if method == http.MethodGet {
					return v.in(t).get(path + "?" + row.form)
				}
				form, err := url.ParseQuery(fill.Replace(row.form))
				testkit.Must(t, err)
				form.Set("csrf", csrf)
				return v.in(t).do(method, path, form, headers...)
			}
			least, before := slices.Index(roles, row.least), audited()

			if strings.HasPrefix(row.route, http.MethodPost) {
				send(admin, admin.csrf, "Sec-Fetch-Site", "cross-site").is(403).says("another site")
				send(admin, admin.csrf, "Sec-Fetch-Site", "same-site").is(403)
				send(admin, admin.csrf, "Origin", "https://elsewhere.example").is(403)
				if least > 0 {
					send(admin, "").is(403).says("nothing was done")
					send(admin, support.csrf).is(403)
				}
			}
			for rank, v := range visitors[:least] {
				if p := send(v, v.csrf); rank > 0 {
					p.is(403).says("needs the " + row.least + " role")
				} else if to := p.is(303).header.Get("Location"); !strings.HasPrefix(to, "/sign-in") {
					t.Errorf("a signed-out visitor is sent to %s", to)
				}
			}
			testkit.Equal(t, "audit entries after the refusals", audited(), before)

			for _, v := range visitors[least:] {
				p := send(v, v.csrf).is(row.status)
				if row.route == "POST /refusals/:id/dismiss" {
					refusal = acme.refuse(app, "order-1") // for the next role
				}
				if strings.HasPrefix(p.header.Get("Location"), "/sign-in") != (row.route == "POST /sign-out") {
					t.Errorf("it leads to %q", p.header.Get("Location"))
				}
				if policy := p.header.Get("Content-Security-Policy"); row.route != "GET /assets/:name" {
					testkit.Equal(t, "a strict policy", strings.HasPrefix(policy, "default-src 'none'") && !strings.Contains(policy, "unsafe"), true)
					testkit.Equal(t, "Cache-Control", p.header.Get("Cache-Control"), "no-store")
				}
			}
		})
	}
}

// A viewer is shown no link or form that would end in "Not allowed".
func TestViewersAreOfferedOnlyWhatTheyMayDo(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	event, delivery := acme.settle("order-1", "dead")
	acme.refuse(app, "order-1")
	pause := acme.pause(object{})
	viewer := signedInAs(t, app, "viewer")
	for _, path := range []string{
		"/pauses", "/pauses/" + pause, "/events", "/runs", "/tenants", "/tenants/acme",
		"/", "/inbox", "/refusals", "/deliveries", "/endpoints", "/endpoints/" + acme.endpoint, "/events/" + event, "/deliveries/" + delivery + "/try",
	} {
		p := viewer.open(path)
		testkit.Equal(t, path+" has a form token", p.value("csrf") != "", false)
		testkit.Equal(t, path+" holds the secret", strings.Contains(p.body, acme.secret), false)
		for node := range p.root.Descendants() {
			if href, _ := attribute(node, "href"); strings.HasPrefix(href, "/") {
				target, _, _ := strings.Cut(href, "#")
				viewer.open(target)
			}
		}
	}
}
