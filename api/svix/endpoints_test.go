package svix_test

import (
	"slices"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestEndpoints(t *testing.T) {
	t.Parallel()
	runOn(t, kit.Start(t), map[string]func(*testing.T, *kit.Client){
		"sending": testSendingLikeSvix, "fields": testEndpointFields, "our settings": testOurSettingsStay,
		"headers": testHeaders, "imported ids": testImportedEndpoints,
	})
}

func testSendingLikeSvix(t *testing.T, c *kit.Client) {
	const secret, next = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX", "whsec_GBkaGxwdHh8gISIjJCUmJygpKissLS4v"
	app, receiver := newApp(c, "sending"), kit.NewReceiver(t, kit.Statuses(409, 404, 200))
	c.Expect(200, "PATCH", "/v1/tenants/sending", `{"endpoint_defaults":{"format":"envelope","signatures":["v2a"],"retry":{"initial_delay":"100ms"}}}`)
	c.Expect(201, "POST", app+"/endpoint", kit.Object{"uid": "hook", "url": receiver.URL, "secret": secret[len("whsec_"):]})
	kit.Equal(t, "the secret", c.Get(app+"/endpoint/hook/secret").Text("key"), secret)
	c.Expect(204, "POST", app+"/endpoint/hook/secret/rotate", kit.Object{"key": next})

	event := c.Publish("sending", "paid", `{"n":1}`)
	kit.Equal(t, "the attempts", c.Await(event, "delivered").Int("attempt_count"), 3)
	arrived := receiver.Await(1)[0]
	kit.Must(t, arrived.Verify(secret))
	kit.Must(t, arrived.Verify(next))
	kit.Equal(t, "what arrived", []string{string(arrived.Body), arrived.Header.Get("svix-id")}, []string{`{"n":1}`, event})

	c.Expect(204, "POST", app+"/endpoint/hook/secret/rotate", `{"gracePeriodSeconds":0}`)
	receiver.Handle(kit.Statuses(410))
	c.Await(c.Publish("sending", "paid", `{"n":2}`), "dead")
	kit.Equal(t, "an old secret still signs", receiver.Await(4)[3].Verify(next) == nil, false)
	kit.Eventually(t, "the 410 to disable it", func() bool { return c.Get(app + "/endpoint/hook")["disabled"] == true })
	id := c.Expect(200, "PUT", app+"/endpoint/hook", c.Get(app+"/endpoint/hook")).Text("id")
	has(t, c.Get("/v1/endpoints/"+id).Object("health"), map[string]string{"disabled_reason": "gone"})
	invalidAt(c, "POST", app+"/endpoint/hook/secret/rotate", `{"key":"short"}`, "body key", "key ")
}

func testEndpointFields(t *testing.T, c *kit.Client) {
	list := newApp(c, "fields") + "/endpoint"
	made := c.Expect(201, "POST", list, kit.Object{
		"url": nowhere, "uid": "one", "filterTypes": []string{"a.b"}, "rateLimit": 5, "version": 1,
		"channels": []string{"eu"}, "metadata": kit.Object{"k": "v"}, "description": "Text", "disabled": true,
	})
	path := list + "/" + made.Text("id")
	has(t, made, map[string]string{"eventTypes": "[a.b]", "filterTypes": "[a.b]", "throttleRate": "5", "rateLimit": "5", "disabled": "true", "secret": "<nil>"})
	has(t, c.Get("/v1/endpoints/"+made.Text("id")), map[string]string{
		"name": "one", "event_types": "[a.b]", "rate_limit": "5", "channels": "[eu]", "metadata": "map[k:v]", "state": "disabled", "svix_headers": "true",
	})
	has(t, c.Expect(200, "GET", path, nil, "User-Agent", "svix-libs/1.44.0/go"), map[string]string{"eventTypes": "<nil>", "filterTypes": "[a.b]", "version": "1"})
	has(t, keyFor(c, "fields", "read").Get(path), map[string]string{"metadata": "map[]"})
	has(t, c.Expect(200, "PATCH", path, `{"eventTypes":null,"throttleRate":9}`), map[string]string{"filterTypes": "<nil>", "rateLimit": "9", "channels": "[eu]", "disabled": "true"})
	has(t, c.Expect(200, "PUT", path, kit.Object{"url": nowhere}), map[string]string{
		"uid": "<nil>", "rateLimit": "<nil>", "channels": "<nil>", "metadata": "map[]", "description": "", "disabled": "false",
	})

	c.Expect(201, "PUT", list+"/two", kit.Object{"url": nowhere})
	c.Expect(409, "PATCH", path, `{"uid":"two"}`)
	c.Expect(409, "PUT", list+"/three", kit.Object{"url": nowhere, "uid": "two"})
	c.Expect(404, "PUT", apps+"/unknown/endpoint/two", kit.Object{"url": nowhere})
	for _, fault := range [][3]string{
		{`{"eventTypes":[]}`, "body eventTypes", "is empty"},
		{`{"channels":[]}`, "body channels", "is empty"},
		{`{"filterTypes":["a,b"]}`, "body filterTypes 0", "filterTypes[0]"},
		{`{"eventTypes":["a"],"filterTypes":["b"]}`, "body filterTypes", "differs"},
		{`{"throttleRate":0}`, "body throttleRate", "at least 1"},
		{`{"rateLimit":999999}`, "body rateLimit", "100000"},
		{`{"version":2}`, "body version", "not supported"},
		{`{"url":"ftp://example.com"}`, "body url", "url"},
		{`{"id":"ep_other"}`, "body id", "cannot change"},
	} {
		invalidAt(c, "PATCH", path, fault[0], fault[1], fault[2])
	}
	invalidAt(c, "PUT", path, `{}`, "body url", "required")
	c.Expect(204, "DELETE", path, nil)
	c.Expect(404, "GET", path, nil)
}

func testOurSettingsStay(t *testing.T, c *kit.Client) {
	id := c.Endpoint("kept", "http://user:password@127.0.0.1:1/hook", kit.Object{
		"name": "Not a uid", "state": "paused", "rate_limit": 0.5, "ordered": true, "filter": "payload.n > 1", "event_types": []string{"order.*"},
		"headers": kit.Object{"X-Token": "hidden"}, "format": "envelope", "retry_statuses": []int{404},
	}).Text("id")
	before, path := c.Get("/v1/endpoints/"+id), apps+"/kept/endpoint/"+id
	c.Expect(200, "PUT", path, c.Get(path))
	after := c.Get("/v1/endpoints/" + id)
	after["updated_at"] = before["updated_at"]
	kit.Equal(t, "the endpoint", after, before)
	kit.Equal(t, "audited edits", len(c.Get("/v1/audit?tenant=kept&action=endpoint.edit").List("data")), 0)
}

func testHeaders(t *testing.T, c *kit.Client) {
	first, second := kit.NewReceiver(t, kit.Statuses(200)), kit.NewReceiver(t, kit.Statuses(200))
	list := newApp(c, "headers") + "/endpoint"
	id := c.Expect(201, "POST", list, kit.Object{"url": first.URL, "headers": kit.Object{"X-Plain": "1", "X-Gone": "2"}}).Text("id")
	path := list + "/" + id + "/headers"
	shows := func(to *kit.Client, headers, sensitive string) {
		t.Helper()
		has(t, to.Get(path), map[string]string{"headers": headers, "sensitive": sensitive})
	}
	c.Expect(204, "PATCH", path, `{"headers":{"Authorization":"Bearer 3","x-gone":null,"X-Mine":"4"}}`)
	shows(c, "map[X-Mine:4 X-Plain:1]", "[Authorization]")
	shows(keyFor(c, "", "read"), "map[]", "[Authorization X-Mine X-Plain]")

	// A value that is typed into /v1 can never be read, even under a name whose value could.
	c.Edit(id, kit.Object{"headers": kit.Object{"Authorization": "****", "X-Plain": "****", "X-Mine": "5"}})
	c.Expect(204, "PATCH", path, `{"headers":{"X-Mine":"****"}}`)
	shows(c, "map[X-Plain:1]", "[Authorization X-Mine]")
	c.Publish("headers", "paid", `{}`)
	sent := first.Await(1)[0].Header
	kit.Equal(t, "the headers sent", slices.Concat(sent["X-Plain"], sent["X-Gone"], sent["Authorization"], sent["X-Mine"]), []string{"1", "Bearer 3", "5"})

	invalidAt(c, "PATCH", list+"/"+id, kit.Object{"url": second.URL}, "body headers", "another host")
	c.Expect(204, "PATCH", path, `{"headers":{},"deleteHeaders":["authorization","X-Mine"]}`)
	c.Expect(200, "PATCH", list+"/"+id, kit.Object{"url": second.URL})
	shows(c, "map[X-Plain:1]", "[]")
	invalidAt(c, "PUT", path, `{"headers":{"svix-id":"x"}}`, "body headers svix-id", "reserved")
	invalidAt(c, "PUT", path, `{}`, "body headers", "required")
	c.Expect(204, "PUT", path, `{"headers":{}}`)
	shows(c, "map[]", "[]")
}

func testImportedEndpoints(t *testing.T, c *kit.Client) {
	list, body := newApp(c, "imported")+"/endpoint", kit.Object{"id": "ep_2Old", "url": nowhere}
	has(t, c.Expect(201, "POST", list, body), map[string]string{"id": "ep_2Old"})
	ours := c.Get("/v1/endpoints?tenant=imported").List("data")[0].Text("id")
	for _, name := range []string{"ep_2Old", ours} {
		has(t, keyFor(c, "imported", "read").Get(list+"/"+name), map[string]string{"id": "ep_2Old"})
		c.Expect(409, "POST", list, kit.Object{"id": name, "url": nowhere})
	}
	c.Expect(204, "DELETE", list+"/ep_2Old", nil)
	c.Expect(409, "POST", list, body)
	c.Expect(204, "DELETE", apps+"/imported", nil)
	c.Expect(201, "POST", newApp(c, "imported")+"/endpoint", body)
}
