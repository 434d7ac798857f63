package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/postrider/internal/test/testkit"
)

const shopFile = "typefile/testdata/shop.yaml"

func TestEventTypes(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	stored := func() string { return sh.run(0, "event-types", "--json").out }

	mentions(t, sh.run(0, "event-types", "import", shopFile, "--dry-run").err, "4 created", "nothing was saved")
	testkit.Equal(t, "stored by a dry run", stored(), "")
	mentions(t, sh.run(0, "event-types", "import", shopFile).err, "4 created")
	imported := stored()
	mentions(t, imported, `"id":9007199254740993123`, `"maximum":18446744073709551615`)
	mentions(t, sh.run(0, "event-types").out, "restricted", "deprecated", "An invoice was sent")
	mentions(t, sh.run(0, "event-types", "import", shopFile).err, "0 created, 0 changed, 4 unchanged")
	testkit.Equal(t, "after a second import", stored(), imported)

	// A fault in any type keeps all from being saved, and each is named.
	refused := sh.pipe(1, `
webhooks:
  good: {post: {}}
  far: {post: {requestBody: {$ref: 'other.yaml#/Body'}}}
  unfit: {post: {requestBody: {content: {application/json: {schema: {type: string}, example: 1}}}}}
`, "event-types", "import", "-")
	mentions(t, refused.out, "far", "never loaded", "unfit", "example")
	mentions(t, refused.err, "nothing was saved, as 2 types were refused")
	mentions(t, sh.run(1, "event-types", "import", "missing.yaml").err, "missing.yaml")
	reader := shell{t, sh.url, sh.json("keys", "create", "reader", "--scope", "read")[0].Text("key")}
	reader.pipe(3, "webhooks: {new: {post: {}}}", "event-types", "import", "-")
	testkit.Equal(t, "after refused imports", stored(), imported)

	changed := sh.pipe(0, "x-webhooks: {payout.flagged: {post: {summary: New words}}}", "event-types", "import", "-")
	mentions(t, changed.out, "description; stays restricted")
	mentions(t, changed.err, "1 changed, 0 unchanged, 3 not in the file")
	mentions(t, sh.run(0, "event-types", "show", "payout.flagged").out, "restricted", "New words")
	testkit.Equal(t, "restricted in a public export", strings.Contains(sh.run(0, "event-types", "export", "--public").out, "payout"), false)
	mentions(t, sh.run(1, "event-types", "delete", "payout.flagged").err, "is restricted")

	mentions(t, sh.run(0, "event-types", "set", "invoice.paid", "--deprecated").out, "deprecated", "**paid**", "18446744073709551615", "9007199254740993123")
	testkit.Equal(t, "examples as they were written", app.Count(`SELECT count(*) FROM postrider.event_types WHERE position('Zoë & <Co>'::bytea IN example) > 0`), 1)
	sh.run(0, "event-types", "set", "payout.flagged", "--no-restricted")
	sh.run(0, "event-types", "delete", "payout.flagged")
	sh.run(4, "event-types", "show", "payout.flagged")
	mentions(t, sh.run(0, "event-types", "set", "payout.flagged", "--restricted").err, "so it is added")

	document, err := openapi3.NewLoader().LoadFromData([]byte(sh.run(0, "event-types", "export").out))
	testkit.Must(t, err)
	testkit.Must(t, document.Validate(t.Context()))
	testkit.Equal(t, "webhooks in the export", len(document.Webhooks), 4)

	// Each schema takes the first payload, and refuses the second.
	schemas := map[string][3]string{
		"recursive": {`{"type":"array","items":{"$ref":"#"}}`, `[[]]`, `[[1]]`},
		"anchor":    {`{"$id":"https://schemas.example/a","items":{"$ref":"#n"},"$defs":{"a b":{"$anchor":"n","type":"integer"}}}`, `[1]`, `["1"]`},
		"same id":   {`{"$id":"https://schemas.example/a","items":{"$ref":"b"},"$defs":{"b":{"$id":"b","type":"string"}}}`, `["1"]`, `[1]`},
		"same_id":   {`{"$ref":"#/$defs/n","$defs":{"n":{"maximum":9007199254740992}},"examples":[1]}`, `9007199254740992`, `9007199254740993`},
		"draft 7":   {`{"$schema":"http://json-schema.org/draft-07/schema#","items":[{"$ref":"#/definitions/n"}],"definitions":{"n":{"type":"null"}}}`, `[null,1]`, `[1]`},
		"draft 4":   {`{"$schema":"http://json-schema.org/draft-04/schema#","id":"https://schemas.example/4","minimum":1,"exclusiveMinimum":true}`, `2`, `1`},
		"dynamic":   {`{"$dynamicAnchor":"n","type":"array","items":{"$dynamicRef":"#n"}}`, `[[]]`, `[[1]]`},
	}
	for name, c := range schemas {
		app.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/"+name, `{"schema":`+c[0]+`}`)
	}
	before, exported := stored(), sh.run(0, "event-types", "export").out
	mentions(t, sh.pipe(0, exported, "event-types", "import", "-").err, "0 created, 0 changed, 11 unchanged")
	testkit.Equal(t, "after a round trip", stored(), before)

	app.Exec(`DELETE FROM postrider.event_types`)
	mentions(t, sh.pipe(0, exported, "event-types", "import", "-").err, "11 created")
	mentions(t, sh.pipe(0, exported, "event-types", "import", "-").err, "11 unchanged")
	mentions(t, sh.run(0, "event-types", "show", "payout.flagged").out, "restricted")
	for name, c := range schemas {
		app.Publish("acme", name, c[1])
		app.Expect(http.StatusUnprocessableEntity, http.MethodPost, "/v1/events", `{"tenant":"acme","type":"`+name+`","idempotency_key":"unfit","payload":`+c[2]+`}`)
	}
}
