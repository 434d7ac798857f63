package api_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

const (
	invoiceType   = "/v1/event-types/invoice.paid"
	invoiceSchema = `{"type":"object","required":["id"],"$defs":{"amount":{"type":"integer"}},
		"properties":{"lines":{"items":{"properties":{"a/b":{"$ref":"#/$defs/amount"}}}}}}`
)

func TestASchemaRefusesWithThePath(t *testing.T) {
	t.Parallel()
	app := start(t)
	otherNode := start(t, kit.OnDatabase(app.DatabaseURL))
	publish := func(key, payload string) kit.Answer {
		return app.Do("POST", "/v1/events", batchItem("acme", key, payload))
	}
	kit.Equal(t, "before the schema", publish("early", `{}`).Status, 202)
	app.Expect(201, "PUT", invoiceType, `{"description":"Paid in full.","example":{"id":1},"schema":`+invoiceSchema+`}`)

	for payload, path := range map[string]string{`{"id":1,"lines":[{},{"a/b":1.5}]}`: "/lines/1/a~1b", `{}`: "/", `[]`: "/"} {
		answer := publish("late", payload)
		refused(t, answer, 422, "schema_violation", `"`+path+`"`)
		has(t, payload, answer.JSON, kit.Object{"field": "payload", "path": path})
	}
	refused(t, publish("late", `{"id":1e100000}`), 422, "schema_violation", "number")
	kit.Equal(t, "a refusal leaves the key free", publish("late", `{"id":1}`).Status, 202)
	kit.Equal(t, "a repeat from before the schema", publish("early", `{}`).Status, 200)
	app.Publish("acme", "invoice.sent", `{}`)
	kit.Eventually(t, "the other node to refuse", func() bool {
		return otherNode.Do("POST", "/v1/events", event(kit.Object{"payload": 1})).Status == 422
	})

	read := app.Get(invoiceType)
	kit.Equal(t, "listed", app.Get("/v1/event-types").List("data"), []kit.Object{read})
	has(t, "sent back", app.Expect(200, "PUT", invoiceType, read), kit.Object{"schema": read["schema"], "created_at": read["created_at"]})
	has(t, "replaced", app.Expect(200, "PUT", invoiceType, `{}`), kit.Object{"schema": nil, "example": nil, "description": ""})
	kit.Equal(t, "with the schema gone", publish("later", `{}`).Status, 202)
	app.Expect(204, "DELETE", invoiceType, nil)
	refused(t, app.Do("GET", invoiceType, nil), 404, "not_found")
	refused(t, app.Do("DELETE", invoiceType, nil), 404, "not_found")
	kit.Equal(t, "audited", column(app.Get("/v1/audit?limit=2").List("data"), "action"), []string{"event_type.delete", "event_type.put"})
}

func TestASchemaIsCheckedAndLoadsNothing(t *testing.T) {
	t.Parallel()
	app := start(t)
	remote := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{}`)) })
	file := filepath.Join(t.TempDir(), "schema.json")
	kit.Must(t, os.WriteFile(file, []byte(`{}`), 0o600))
	for _, keyword := range []string{"$ref", "$dynamicRef", "$schema"} {
		for _, location := range []string{remote.URL + "/schema.json", "file://" + file} {
			refused(t, app.Do("PUT", invoiceType, kit.Object{"schema": kit.Object{keyword: location}}), 422, "invalid_value", "nothing outside")
		}
	}
	kit.Equal(t, "requests for a schema", len(remote.Arrivals()), 0)

	refused(t, app.Do("PUT", invoiceType, `{"schema":{"type":"int"}}`), 422, "invalid_value", "/type")
	refused(t, app.Do("PUT", invoiceType, `{"schema":{"$ref":"#/$defs/none"}}`), 422, "invalid_value", "none")
	refused(t, app.Do("PUT", invoiceType, `{"example":{},"schema":`+invoiceSchema+`}`), 422, "schema_violation", "example")
	refused(t, app.Do("PUT", "/v1/event-types/invoice.*", `{}`), 422, "invalid_value", "prefix")
	app.Expect(201, "PUT", invoiceType, `{"schema":{"$schema":"http://json-schema.org/draft-07/schema#"}}`) // built in
}
