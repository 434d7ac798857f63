package svix_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

// wall is a route, with a request that succeeds for whoever may make it.
type wall struct {
	route string // under /api/v1
	scope string // empty if it takes no API key
	body  string
	// stranger is what an admin key of another tenant gets. Zero stands for 404.
	stranger int
}

const (
	anEndpoint = `{"url":"` + nowhere + `"}`
	aMessage   = "/app/:app/msg/:msg"
	atEndpoint = "/app/:app/endpoint/:endpoint"
)

// walls has every route. Those that destroy what others need come last.
var walls = []wall{
	{"GET /health", "", "", 204}, {"HEAD /health", "", "", 204}, {"GET /health/ping", "", "", 204}, {"HEAD /health/ping", "", "", 204},
	{"POST /auth/logout", "", "", 403},
	{"POST /auth/app-portal-access/:app", "portal", `{}`, 0},

	{"GET /app", "read", "", 200},
	{"POST /app", "admin", `{"name":"New"}`, 403},
	{"GET /app/:app", "read", "", 0},
	{"PUT /app/:app", "admin", `{"name":"Victim"}`, 403},
	{"PATCH /app/:app", "admin", `{}`, 0},

	{"POST /import/check/app", "admin", `{"id":"app_2Old","name":"New"}`, 403},
	{"POST /import/check/app/:app/endpoint", "admin", anEndpoint, 403},

	{"GET /event-type", "read", "", 200},
	{"POST /event-type", "admin", `{"name":"new","description":""}`, 403},
	{"GET /event-type/:name", "read", "", 200},
	{"PUT /event-type/:name", "admin", `{"description":""}`, 403},
	{"PATCH /event-type/:name", "admin", `{}`, 403},

	{"POST /app/:app/msg", "publish", `{"eventType":"unwanted","payload":{},"application":{"name":"Mine","uid":"victim"}}`, 403},
	{"GET /app/:app/msg", "read", "", 0},
	{"GET " + aMessage, "read", "", 0},
	{"GET " + aMessage + "/endpoint", "read", "", 0},
	{"GET " + aMessage + "/endpoint/:endpoint/attempt", "read", "", 0},
	{"GET " + aMessage + "/attempt/:attempt", "read", "", 0},
	{"GET /app/:app/attempt/msg/:msg", "read", "", 0},
	{"GET /app/:app/attempt/endpoint/:endpoint", "read", "", 0},
	{"POST " + aMessage + "/endpoint/:endpoint/resend", "admin", "", 0},

	{"GET /app/:app/endpoint", "read", "", 0},
	{"POST /app/:app/endpoint", "admin", anEndpoint, 0},
	{"GET " + atEndpoint, "read", "", 0},
	{"GET " + atEndpoint + "/msg", "read", "", 0},
	{"GET " + atEndpoint + "/stats", "read", "", 0},
	{"POST " + atEndpoint + "/recover", "admin", `{"since":"2020-01-01T00:00:00Z"}`, 0},
	{"POST " + atEndpoint + "/send-example", "admin", `{"eventType":"svix.ping"}`, 0},
	{"GET " + atEndpoint + "/secret", "admin", "", 0},
	{"POST " + atEndpoint + "/secret/rotate", "admin", `{}`, 0},
	{"GET " + atEndpoint + "/headers", "read", "", 0},
	{"PUT " + atEndpoint + "/headers", "admin", `{"headers":{}}`, 0},
	{"PATCH " + atEndpoint + "/headers", "admin", `{"headers":{}}`, 0},
	{"PATCH " + atEndpoint, "admin", `{}`, 0},
	{"PUT " + atEndpoint, "admin", anEndpoint, 0},

	{"DELETE " + aMessage + "/attempt/:attempt/content", "admin", "", 0},
	{"DELETE " + aMessage + "/content", "admin", "", 0},
	{"DELETE " + atEndpoint, "admin", "", 0},
	{"DELETE /event-type/:name", "admin", "", 403},
	{"DELETE /app/:app", "admin", "", 0},
}

// plantThings gives a tenant one of each thing, by the parameter that names it.
func plantThings(t *testing.T, app *kit.App, tenant string) map[string]string {
	path := newApp(app.Client, tenant)
	endpoint := app.Expect(201, "POST", path+"/endpoint", kit.Object{"url": kit.NewReceiver(t, kit.Statuses(200)).URL, "eventTypes": []string{"paid"}})
	event := app.Publish(tenant, "paid", `{}`)
	app.Await(event, "delivered")
	attempt := app.Get(path + "/attempt/msg/" + event).List("data")[0]
	return map[string]string{":app": tenant, ":endpoint": endpoint.Text("id"), ":msg": event, ":attempt": attempt.Text("id"), ":name": "paid"}
}

func TestEveryRouteKeepsToItsScopeAndTenant(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	var listed, served []string
	for _, w := range walls {
		listed = append(listed, w.route)
	}
	for _, route := range app.Node.Routes() {
		if path, ours := strings.CutPrefix(route.Path, "/api/v1"); ours {
			served = append(served, route.Method+" "+path)
		}
	}
	kit.Equal(t, "the routes in the table", slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(served)))

	app.Expect(201, "POST", types, `{"name":"paid","description":""}`)
	victim, other := plantThings(t, app, "victim"), plantThings(t, app, "other")
	stranger, keys := keyFor(app.Client, "other", "admin"), map[string]*kit.Client{}
	for _, scope := range []string{"publish", "read", "metrics", "portal", "admin"} {
		keys[scope] = keyFor(app.Client, "", scope)
	}
	audited := func() int { return app.Count(`SELECT count(*) FROM postrider.audit WHERE actor LIKE 'key:%'`) }

	for _, w := range walls {
		t.Run(w.route, func(t *testing.T) {
			method, pattern, _ := strings.Cut(w.route, " ")
			steps := strings.Split(pattern, "/")
			// send names the things of one tenant, but for one parameter those of the victim.
			send := func(c *kit.Client, things map[string]string, victims string) kit.Answer {
				path := "/api/v1"
				for _, step := range steps[1:] {
					if step == victims {
						step = victim[step]
					}
					path += "/" + cmp.Or(things[step], step)
				}
				return c.For(t).Do(method, path, w.body)
			}
			before, seen := audited(), send(stranger, victim, "")
			kit.Equal(t, "the answer to another tenant", seen.Status, cmp.Or(w.stranger, 404))
			kit.Equal(t, "it shows the victim", seen.Status < 300 && strings.Contains(string(seen.Body), "victim"), false)
			if w.scope == "" {
				return
			}
			kit.Equal(t, "the answer to no key", send(app.As(""), victim, "").Status, 401)
			for scope, key := range keys {
				if scope != w.scope && scope != "admin" {
					kit.Equal(t, "the answer to the scope "+scope, send(key, victim, "").Status, 403)
				}
			}
			for _, inner := range []string{":endpoint", ":msg", ":attempt"} {
				if slices.Contains(steps, inner) {
					kit.Equal(t, "the answer for the victim's "+inner+" in one's own application", send(stranger, other, inner).Status, 404)
					kit.Equal(t, "the same for a key that reaches both", send(keys["admin"], other, inner).Status, 404)
				}
			}
			kit.Equal(t, "audit entries", audited(), before)
			if allowed := send(keys[w.scope], victim, ""); allowed.Status >= 300 {
				t.Errorf("a key that may was answered %d %s", allowed.Status, allowed.Body)
			}
		})
	}
}
