package svix_test

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestApplications(t *testing.T) {
	t.Parallel()
	runOn(t, kit.Start(t), map[string]func(*testing.T, *kit.Client){
		"names": testApplicationNames, "misleading names": testNamesThatWouldMislead, "writes": testApplicationWrites, "at once": testApplicationsAtOnce,
		"refusals": testRefusals, "bound keys": testBoundKeys, "portal": testPortalAccess,
	})
}

func testApplicationNames(t *testing.T, c *kit.Client) {
	id := c.Expect(201, "POST", apps, `{"name":"Acme","uid":"acme","metadata":{"plan":"gold"}}`).Text("id")
	has(t, c.Get("/v1/tenants/acme"), map[string]string{"name": "Acme", "metadata": "map[plan:gold]"})
	has(t, c.Expect(409, "POST", apps, `{"name":"Twin","uid":"acme"}`), map[string]string{"code": "conflict"})
	has(t, c.Expect(200, "POST", apps+"?get_if_exists=true", `{"name":"Twin","uid":"acme"}`), map[string]string{"id": id, "name": "Acme"})

	c.Expect(200, "PATCH", apps+"/acme", `{"uid":"acme-2"}`)
	c.Expect(200, "PATCH", apps+"/acme-2", `{"uid":"acme-3"}`)
	for _, name := range []string{id, "acme", "acme-3"} {
		has(t, c.Get(apps+"/"+name), map[string]string{"id": id, "uid": "acme-3", "name": "Acme"})
	}
	c.Expect(404, "GET", apps+"/acme-2", nil)
	// The first uid is still the tenant's id, so it cannot hand this customer's application to another.
	c.Expect(409, "POST", apps+"?get_if_exists=true", `{"name":"Newcomer","uid":"acme"}`)

	bare := c.Expect(201, "POST", apps, `{"name":"No uid"}`).Text("id")
	has(t, c.Get("/v1/tenants/"+bare), map[string]string{"name": "No uid"})
	c.Expect(409, "PATCH", apps+"/"+bare, `{"uid":"acme-3"}`)

	c.Endpoint("Ours & Co", nowhere, nil)
	ours := c.Get(apps + "/" + url.PathEscape("Ours & Co"))
	has(t, c.Get(apps+"/"+ours.Text("id")), map[string]string{"name": "Ours & Co", "uid": "<nil>"})

	has(t, c.Expect(201, "POST", apps, `{"id":"app_2Old","name":"Imported"}`), map[string]string{"id": "app_2Old"})
	for _, taken := range []string{"app_2Old", id, ours.Text("id")} {
		c.Expect(409, "POST", apps, kit.Object{"id": taken, "name": "Twin", "uid": "twin"})
	}

	c.Expect(202, "POST", apps+"/acme-3/msg", `{"eventType":"paid","payload":{}}`)
	c.Expect(204, "DELETE", apps+"/"+id, nil)
	c.Expect(404, "POST", apps+"/acme-3/msg", `{"eventType":"paid","payload":{}}`)
	c.Expect(404, "GET", "/v1/tenants/acme", nil)
	newApp(c, "acme")
}

func testNamesThatWouldMislead(t *testing.T, c *kit.Client) {
	renamed := c.Expect(200, "PATCH", newApp(c, "before"), `{"uid":"after"}`).Text("id")
	c.Endpoint("after", nowhere, nil)
	c.Endpoint("_system", nowhere, nil)
	var holders []string
	for _, app := range c.Get(apps + "?limit=250").List("data") {
		if app["uid"] == "after" || app["name"] == "_system" {
			holders = append(holders, app.Text("id"))
		}
	}
	kit.Equal(t, "the applications that show the uid, or are the alerts", holders, []string{renamed})

	// An application of this name would be sent the alerts about every customer.
	invalidAt(c, "POST", apps+"?get_if_exists=true", `{"name":"x","uid":"_system"}`, "body uid", "reserved")
	invalidAt(c, "PUT", apps+"/_system", `{"name":"x"}`, "body uid", "reserved")
	c.Expect(404, "POST", apps+"/_system/endpoint", kit.Object{"url": nowhere})
	for _, uid := range []string{".", ".."} {
		invalidAt(c, "POST", apps, kit.Object{"name": "x", "uid": uid}, "body uid", "path")
		invalidAt(c, "POST", apps+"/before/endpoint", kit.Object{"url": nowhere, "uid": uid}, "body uid", "path")
	}
}

func testApplicationWrites(t *testing.T, c *kit.Client) {
	const path = apps + "/upserted"
	id := c.Expect(201, "PUT", path, `{"name":"First","metadata":{"a":"b"}}`).Text("id")
	c.Expect(200, "PATCH", "/v1/tenants/upserted", `{"max_backlog":7,"contacts":["ops@acme.example"],"endpoint_defaults":{"timeout":"3s"}}`)
	has(t, c.Expect(200, "PATCH", path, `{"name":"Second"}`), map[string]string{"name": "Second", "metadata": "map[a:b]"})
	c.Expect(200, "PUT", path, c.Get(path))
	has(t, c.Expect(200, "PUT", path, `{"name":"Third","rateLimit":null}`), map[string]string{"id": id, "uid": "upserted", "metadata": "map[]"})
	has(t, c.Get("/v1/tenants/upserted"), map[string]string{"max_backlog": "7", "contacts": "[ops@acme.example]", "endpoint_defaults": "map[timeout:3s]"})
	has(t, c.Expect(200, "PUT", apps+"/"+id, `{"name":"Fourth"}`), map[string]string{"uid": "<nil>"})
	c.Expect(404, "PUT", apps+"/app_unknown", `{"name":"None"}`)
	c.Expect(404, "PATCH", apps+"/unknown", `{"name":"None"}`)
}

func testApplicationsAtOnce(t *testing.T, c *kit.Client) {
	for _, request := range [][3]string{
		{"POST", apps + "?get_if_exists=true", `{"name":"Raced","uid":"raced"}`},
		{"PUT", apps + "/raced-put", `{"name":"Raced"}`},
		{"PUT", apps + "/raced/endpoint/hook", `{"url":"` + nowhere + `"}`},
		{"PUT", types + "/raced", `{"description":""}`},
	} {
		_, statuses := atOnce(4, func(int) kit.Answer { return c.Do(request[0], request[1], request[2]) })
		kit.Equal(t, "the answers at "+request[1], statuses, map[int]int{201: 1, 200: 3})
	}
}

func testRefusals(t *testing.T, c *kit.Client) {
	for _, fault := range [][3]string{
		{`{}`, "body name", "is required"},
		{`{"name":`, "body", "not valid JSON"},
		{`{"name":7}`, "body name", "must be"},
		{`{"name":"A","uid":"a b"}`, "body uid", "letters, digits"},
		{`{"name":"A","uid":"app_1"}`, "body uid", "only ids"},
		{`{"name":"A","id":"mine"}`, "body id", `"app_"`},
		{`{"name":"A","throttleRate":5}`, "body throttleRate", "not supported"},
		{`{"name":"A","rateLimit":5}`, "body rateLimit", "not supported"},
		{`{"name":"A","colour":"red"}`, "body colour", "not a known field"},
	} {
		invalidAt(c, "POST", apps, fault[0], fault[1], fault[2])
	}
	for query, words := range map[string]string{"limit=251": "1 to 250", "iterator=app_x": "gave out", "order=up": "ascending", "exclude_apps_with_no_endpoints=true": "not supported"} {
		name, _, _ := strings.Cut(query, "=")
		invalidAt(c, "GET", apps+"?"+query, nil, "query "+name, words)
	}
	invalidAt(c, "GET", apps+"/any?expand=1", nil, "query expand", "no parameters")
	c.Expect(404, "GET", apps+"/%00%ff", nil)
	invalidAt(c, "GET", types+"?iterator=type.%00", nil, "query iterator", "gave out")

	missing := c.Expect(404, "GET", "/api/v1/stream", nil)
	kit.Equal(t, "a missing route's body", fmt.Sprint(len(missing), " ", missing["code"]), "2 not_found")
	has(t, c.As("wrong").Expect(401, "GET", apps, nil), map[string]string{"code": "authentication_failed"})
	has(t, c.Expect(404, "GET", "/v1/stream", nil), map[string]string{"title": "Not Found"})
}

func testBoundKeys(t *testing.T, c *kit.Client) {
	path := newApp(c, "bound")
	c.Expect(200, "PATCH", path, `{"name":"Private","metadata":{"risk":"high"}}`)
	admin, reader := keyFor(c, "bound", "admin"), keyFor(c, "bound", "read")
	kit.Equal(t, "the applications in reach", len(admin.Get(apps).List("data")), 1)
	has(t, reader.Get(path), map[string]string{"name": "bound", "metadata": "map[]"})
	admin.Expect(200, "PUT", path, `{"name":"Renamed"}`)
	admin.Expect(403, "PATCH", path, `{"uid":"next-customer"}`)
	admin.Expect(403, "POST", path+"/endpoint", kit.Object{"id": "ep_probe", "url": nowhere})
	keyFor(c, "", "publish").Expect(403, "POST", apps+"/new/msg", `{"eventType":"a","payload":{},"application":{"id":"app_mine","name":"N","uid":"new"}}`)
}

func testPortalAccess(t *testing.T, c *kit.Client) {
	const path, logout = "/api/v1/auth/app-portal-access/visited", "/api/v1/auth/logout"
	maker := keyFor(c, "", "portal")
	maker.Expect(404, "POST", path, `{}`)
	invalidAt(maker, "POST", path, `{"application":{"name":"V","uid":"other"}}`, "body application uid", "as in the path")
	invalidAt(maker, "POST", path, `{"featureFlags":["beta"]}`, "body featureFlags", "not supported")
	invalidAt(maker, "POST", path, `{"capabilities":["ViewBase","CreateAttempts"]}`, "body capabilities", "nothing in between")
	invalidAt(maker, "POST", path, `{"expiry":604801}`, "body expiry", "604800")
	first := maker.Expect(200, "POST", path, `{"application":{"name":"Visited","uid":"visited"},"featureFlags":[]}`)
	second := maker.Expect(200, "POST", path, `{"capabilities":["ViewBase"],"expiry":3600,"sessionId":"ann"}`)
	var made []string
	for _, entry := range c.Get("/v1/audit?tenant=visited&action=portal_link.create").List("data") {
		made = append(made, entry.Text("detail"))
	}
	kit.Equal(t, "the links", made, []string{"for 1h, read-only, to ann", "for 7d"})
	kit.Equal(t, "the first link", first.Text("url"), c.BaseURL+"/portal/open/"+first.Text("token"))

	holder := c.As(first.Text("token"))
	holder.Expect(401, "GET", apps+"/visited", nil)
	c.Expect(403, "POST", logout, nil)
	holder.Expect(204, "POST", logout, nil, "idempotency-key", "bye")
	holder.Expect(204, "POST", logout, nil, "idempotency-key", "bye")
	holder.Expect(401, "POST", logout, nil)
	c.As(second.Text("token")).Expect(204, "POST", logout, nil)
}

func TestListsPageBothWays(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	names := []string{"-a", "b", "c", "d", "e"}
	for _, name := range names {
		newApp(app.Client, name)
		app.Expect(201, "POST", apps+"/-a/endpoint", kit.Object{"uid": name, "url": nowhere})
		app.Expect(201, "POST", types, kit.Object{"name": name, "description": name})
	}
	reversed := slices.Clone(names)
	slices.Reverse(reversed)
	for path, want := range map[string][]string{
		apps + "?": names, apps + "?order=descending&": reversed, types + "?": names, types + "?order=descending&": reversed,
		apps + "/-a/endpoint?": reversed, apps + "/-a/endpoint?order=ascending&": names,
	} {
		var page kit.Object
		for _, step := range []struct {
			by   string
			want []string
			done bool
		}{
			{"", want[:2], false}, {"iterator", want[2:4], false}, {"iterator", want[4:], true},
			{"prevIterator", want[2:4], false}, {"prevIterator", want[:2], true}, {"prevIterator", nil, true},
		} {
			page = app.Get(path + "limit=2&iterator=" + page.Text(step.by))
			var got []string
			for _, row := range page.List("data") {
				got = append(got, cmp.Or(row.Text("name"), row.Text("uid")))
			}
			kit.Equal(t, path+" by "+step.by, fmt.Sprint(got, page["done"]), fmt.Sprint(step.want, step.done))
		}
	}
}
