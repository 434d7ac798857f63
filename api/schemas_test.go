package api_test

import (
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestPatternsAreECMA262(t *testing.T) {
	t.Parallel()
	app := start(t)
	publish := func(payload string) kit.Answer {
		return app.Do("POST", "/v1/events", event(kit.Object{"payload": payload}))
	}
	app.Expect(201, "PUT", invoiceType, kit.Object{"schema": kit.Object{"pattern": `^[\u0020-\u007e]+\s[^]$`}})
	kit.Equal(t, "a match", publish("Total:\u00a0€").Status, 202)
	refused(t, publish("Müller €"), 422, "schema_violation", `\u0020`)
	for _, pattern := range []string{`^(?!test)`, `(?<=a)b`, `(a)\1`} {
		for _, schema := range []kit.Object{{"pattern": pattern}, {"patternProperties": kit.Object{pattern: true}}} {
			refused(t, app.Do("PUT", invoiceType, kit.Object{"schema": schema}), 422, "invalid_value", pattern, "ECMA-262", "RE2", "lookahead")
		}
	}
}

func TestFormatOnlyDescribesInEveryDraft(t *testing.T) {
	t.Parallel()
	app := start(t)
	for _, draft := range []string{"draft-04", "draft-06", "draft-07", "draft/2019-09", "draft/2020-12"} {
		schema := kit.Object{"$schema": "https://json-schema.org/" + draft + "/schema", "type": "string", "format": "email"}
		kit.Equal(t, draft+" is saved", app.Do("PUT", invoiceType, kit.Object{"schema": schema}).Status < 300, true)
		kit.Equal(t, draft, app.Do("POST", "/v1/events", event(kit.Object{"payload": "no address"})).Status, 202)
		kit.Equal(t, draft+" is in force", app.Do("POST", "/v1/events", event(kit.Object{"payload": 1})).Status, 422)
	}
}

func TestAStoredSchemaThatDoesNotCompileAffectsOnlyItsType(t *testing.T) {
	t.Parallel()
	first := start(t)
	first.Expect(201, "PUT", invoiceType, `{"schema":{}}`)
	first.Exec(`UPDATE postrider.event_types SET schema = '{"type":"int"}', updated_at = now()`)

	app := start(t, kit.OnDatabase(first.DatabaseURL))
	refused(t, app.Do("POST", "/v1/events", batchItem("acme", "k", `{}`)), 422, "schema_violation", `"invoice.paid"`, "stored", "/type")
	app.Expect(201, "PUT", "/v1/event-types/order.paid", `{"schema":{"type":"object"}}`)
	app.Publish("acme", "order.paid", `{}`)
	refused(t, app.Do("POST", "/v1/events", event(kit.Object{"type": "order.paid", "payload": 1})), 422, "schema_violation", "object")

	app.Expect(200, "PUT", invoiceType, `{"schema":{"type":"object"}}`)
	app.Expect(202, "POST", "/v1/events", batchItem("acme", "k", `{}`))
}

func TestARecursiveSchemaIsCheckedAtAnyDepth(t *testing.T) {
	t.Parallel()
	app := start(t)
	group := func(op string) string {
		return `{"type":"object","required":["op","args"],"properties":{"op":{"const":"` + op + `"},"args":{"type":"array","items":{"$ref":"#"}}}}`
	}
	app.Expect(201, "PUT", invoiceType, `{"schema":{"oneOf":[`+group("and")+`,`+group("or")+`,{"type":"string"}]}}`)
	for _, depth := range []int{30, 100} {
		nested := func(leaf string) string {
			return strings.Repeat(`{"op":"or","args":[`, depth) + leaf + strings.Repeat(`]}`, depth)
		}
		app.Publish("acme", "invoice.paid", nested(`"leaf"`))
		answer := app.Do("POST", "/v1/events", batchItem("acme", "wrong", nested(`5`)))
		refused(t, answer, 422, "schema_violation", "got number")
		has(t, "the wrong leaf", answer.JSON, kit.Object{"path": strings.Repeat("/args/0", depth)})
	}
}

func TestASchemaPastALimitIsRefusedWithItsName(t *testing.T) {
	t.Parallel()
	app := start(t)
	refused(t, app.Do("PUT", invoiceType, `{"schema":{"allOf":[`+strings.Repeat(`{},`, 50_000)+`{}]}}`), 422, "invalid_value", "too large", "the limit of")

	app.Expect(201, "PUT", invoiceType, `{"schema":{"items":{"allOf":[`+strings.Repeat(`{"minimum":0},`, 999)+`{}]}}}`)
	app.Publish("acme", "invoice.paid", `[1,2,3]`)
	refused(t, app.Do("POST", "/v1/events", batchItem("acme", "many", `[`+strings.Repeat("1,", 999)+`1]`)), 422, "schema_violation", "limit of 1020010 steps")
}

func TestTheCatalogueHasALimitForAllSchemasTogether(t *testing.T) {
	t.Parallel()
	app := start(t)
	app.Expect(201, "PUT", invoiceType, `{"schema":{"type":"object"}}`)
	app.Exec(`INSERT INTO postrider.event_types (id, name, description, schema, created_at, updated_at)
		SELECT gen_random_uuid(), 'large.' || n, '', convert_to(rpad('{}', 1 << 20), 'UTF8'), now(), now() FROM generate_series(1, 64) n`)
	refused(t, app.Do("PUT", "/v1/event-types/order.paid", `{"schema":{}}`), 422, "invalid_value", "limit of 64 MiB")
	app.Expect(201, "PUT", "/v1/event-types/order.paid", `{"description":"It has no schema."}`)
	app.Expect(200, "PUT", invoiceType, `{"schema":{"type":"array"}}`)
	app.Publish("acme", "invoice.paid", `[]`)
}
