package svix_test

import (
	"slices"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestEventTypes(t *testing.T) {
	t.Parallel()
	runOn(t, kit.Start(t), map[string]func(*testing.T, *kit.Client){
		"schemas": testSchemas, "archiving": testArchiving, "restricted": testRestrictedTypes,
	})
}

// listedType returns nil if the list lacks the type.
func listedType(c *kit.Client, query, name string) kit.Object {
	rows := c.Get(types + query).List("data")
	if at := slices.IndexFunc(rows, func(row kit.Object) bool { return row["name"] == name }); at >= 0 {
		return rows[at]
	}
	return nil
}

func testSchemas(t *testing.T, c *kit.Client) {
	const path, ours, both = types + "/paid", "/v1/event-types/paid", "map[10:map[required:[new]] 9:map[required:[old]]]"
	const misfit = `{"tenant":"acme","type":"paid","idempotency_key":"misfit","payload":{}}`
	c.Expect(201, "POST", types, `{"name":"paid","description":"Paid","schemas":{"9":{"required":["old"]},"10":{"required":["new"]}}}`)
	has(t, c.Expect(409, "POST", types, `{"name":"paid","description":"Twin"}`), map[string]string{"code": "event_type_exists"})
	has(t, listedType(c, "", "paid"), map[string]string{"description": "Paid", "schemas": "<nil>"})
	has(t, listedType(c, "?with_content=true", "paid"), map[string]string{"schemas": both})
	has(t, c.Get(ours), map[string]string{"schema": "map[required:[new]]", "schema_advisory": "true"})
	c.Publish("acme", "paid", `{}`)

	c.Expect(200, "PUT", ours, `{"schema":{"required":["new"]},"schema_advisory":false,"example":{"new":1}}`)
	c.Expect(422, "POST", "/v1/events", misfit)
	has(t, c.Expect(200, "PATCH", path, `{"deprecated":true,"description":"Again"}`), map[string]string{"schemas": both, "deprecated": "true"})
	has(t, c.Expect(200, "PUT", path, `{"description":"","schemas":{"1":{"required":["new"]}}}`), map[string]string{"deprecated": "false"})
	has(t, c.Get(ours), map[string]string{"schema_advisory": "false", "example": "map[new:1]"})
	c.Expect(200, "PUT", ours, `{"schema":{"type":"object"}}`)
	has(t, c.Get(path), map[string]string{"schemas": "map[1:map[type:object]]"})
	has(t, c.Expect(200, "PATCH", path, `{"schemas":null}`), map[string]string{"schemas": "<nil>"})

	for _, fault := range [][3]string{
		{`{"schemas":{"type":"object"}}`, "body schemas type", "JSON Schema"},
		{`{"schemas":{"1":{"type":"thing"}}}`, "body schemas", "not a valid"},
		{`{"featureFlag":"beta"}`, "body featureFlag", "not supported"},
		{`{"featureFlags":["beta"]}`, "body featureFlags", "not supported"},
		{`{"groupName":"money"}`, "body groupName", "not supported"},
		{`{"name":"other"}`, "body name", "renamed"},
	} {
		invalidAt(c, "PATCH", path, fault[0], fault[1], fault[2])
	}
	c.Expect(404, "PATCH", types+"/unknown", `{}`)
}

func testArchiving(t *testing.T, c *kit.Client) {
	const path, create, message = types + "/old", `{"name":"old","description":"Old"}`, `{"eventType":"old","payload":{}}`
	app, filtered := newApp(c, "archiving"), kit.Object{"url": nowhere, "disabled": true, "eventTypes": []string{"old"}}
	c.Expect(201, "POST", types, create)
	c.Expect(201, "PUT", app+"/endpoint/before", filtered)
	c.Expect(204, "DELETE", path, nil)
	has(t, c.Get(path), map[string]string{"archived": "true", "deprecated": "false"})
	has(t, c.Get("/v1/event-types/old"), map[string]string{"deprecated": "true"})
	kit.Equal(t, "the type in the list", listedType(c, "", "old"), nil)
	has(t, listedType(c, "?include_archived=true", "old"), map[string]string{"archived": "true"})
	c.Expect(200, "PUT", app+"/endpoint/before", filtered)
	invalidAt(c, "PUT", app+"/endpoint/after", filtered, "body eventTypes", "archived")
	invalidAt(c, "POST", app+"/msg", message, "body eventType", "archived")

	has(t, c.Expect(201, "POST", types, create), map[string]string{"archived": "false"})
	c.Expect(202, "POST", app+"/msg", message)
	c.Expect(204, "DELETE", path+"?expunge=true", nil)
	c.Expect(404, "GET", path, nil)
	c.Expect(404, "DELETE", path, nil)
}

func testRestrictedTypes(t *testing.T, c *kit.Client) {
	const path = types + "/risk"
	app, reader := newApp(c, "restricted"), keyFor(c, "restricted", "read")
	c.Expect(201, "PUT", "/v1/event-types/risk", `{"restricted":true}`)
	c.Expect(200, "PUT", path, `{"description":"Replaced"}`)
	c.Expect(409, "DELETE", path+"?expunge=true", nil)
	reader.Expect(404, "GET", path, nil)
	kit.Equal(t, "the type in a customer's list", listedType(reader, "?include_archived=true", "risk"), nil)
	c.Expect(201, "POST", app+"/endpoint", kit.Object{"url": nowhere, "eventTypes": []string{"risk"}})
	has(t, reader.Get(path), map[string]string{"description": "Replaced"})
}
