package typefile_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/postrider/internal/cli/typefile"
	"example.com/postrider/internal/test/testkit"
)

// read returns the first type of a file, and the fault of either.
func read(text string) (typefile.Type, error) {
	types, err := typefile.Read(strings.NewReader(text))
	if err != nil {
		return typefile.Type{}, err
	}
	return types[0], types[0].Fault
}

// withBody is a file whose one webhook has this JSON body.
func withBody(media string) string {
	return "webhooks: {a: {post: {requestBody: {content: {application/json: " + media + "}}}}}\n"
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	sample, err := os.ReadFile("testdata/shop.yaml")
	testkit.Must(t, err)
	want, err := read(string(sample))
	testkit.Must(t, err)
	testkit.Equal(t, "the example", string(want.Example), `{"id":9007199254740993123,"currency":"EUR","due":"2026-03-04","total":12.50,`+
		`"customer":{"name":"Zoë & <Co>","country":"NO"},"lines":[{"sku":"007","quantity":2}],"payment":{"kind":"card","last4":"4242"}}`)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(sample))
	testkit.Must(t, err)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(string(sample), "\n", "\r\n"), "a byte-order mark": "\ufeff" + string(sample),
		"UTF-16": wide, "document markers": "---\n" + string(sample) + "---\n",
	} {
		got, err := read(text)
		testkit.Must(t, err)
		testkit.Equal(t, name, got, want)
	}
}

func TestYAMLValuesKeepTheirMeaning(t *testing.T) {
	for yaml, want := range map[string]string{
		"[123456789012345678901234567890, 0.10, +1, .5, 1., 1e400, 0x1F, 0o17, 0, -0.0]": "[123456789012345678901234567890,0.10,1,0.5,1,1e400,31,15,0,-0.0]",
		"[yes, off, '1', !!str 2, 1_000, 12:30, 1.2.3, ~, True]":                         `["yes","off","1","2","1_000","12:30","1.2.3",null,true]`,
		"{z: &base {b: 1, c: 2}, 200: {<<: *base, c: 3}}":                                `{"z":{"b":1,"c":2},"200":{"c":3,"b":1}}`,
		"{$ref: 'data, not a reference'}":                                                `{"$ref":"data, not a reference"}`,
	} {
		got, err := read(withBody("{example: " + yaml + "}"))
		testkit.Must(t, err)
		testkit.Equal(t, yaml, string(got.Example), want)
	}
}

func TestSchemasStandAlone(t *testing.T) {
	for _, c := range []struct{ what, schema, rest, want string }{
		{"recursion", "{$ref: '#/Node'}", "Node: {properties: {next: {$ref: '#/Node'}}}", `{"properties":{"next":{"$ref":"#"}}}`},
		{"two targets of one name", "{anyOf: [{$ref: '#/a/Id'}, {$ref: '#/b/Id'}]}", "a: {Id: {type: string}}\nb: {Id: {type: integer}}",
			`{"anyOf":[{"$ref":"#/$defs/Id"},{"$ref":"#/$defs/Id_2"}],"$defs":{"Id":{"type":"string"},"Id_2":{"type":"integer"}}}`},
		{"an escaped pointer", "{items: {$ref: '#/a~1b%20c'}}", "a/b c: {type: string}", `{"items":{"$ref":"#/$defs/a_b_c"},"$defs":{"a_b_c":{"type":"string"}}}`},
		{"an id within the file", "{items: {$ref: 'https://schemas.example/id'}}", "Id: {$id: 'https://schemas.example/id', type: string}",
			`{"items":{"$ref":"#/$defs/Id"},"$defs":{"Id":{"type":"string"}}}`},
		{"fields named like keywords", "{properties: {$ref: {const: {$ref: nowhere}}, $id: true}}", "", `{"properties":{"$ref":{"const":{"$ref":"nowhere"}},"$id":true}}`},
		{"OpenAPI 3.0", "{type: number, nullable: true, minimum: 0, exclusiveMinimum: true}", "openapi: 3.0.3", `{"type":["number","null"],"exclusiveMinimum":0}`},
	} {
		got, err := read(withBody("{schema: "+c.schema+"}") + c.rest)
		testkit.Must(t, err)
		testkit.Equal(t, c.what, string(got.Schema), c.want)
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	server := testkit.NewReceiver(t, testkit.Statuses(200))
	aliases := "a0: &a0 [1, 1]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ text, want string }{
		{" \n", "empty"},
		{"# only a comment", "empty"},
		{"openapi: 3.1.0\npaths: {}", `no "webhooks"`},
		{"swagger: '2.0'\nx-webhooks: {}", "Swagger 2"},
		{"{\n\"webhooks\": {,}}", "not valid JSON at line 2"},
		{`{"webhooks": {"a": {}, "a": {}}}`, "duplicate"},
		{"webhooks:\n\ta: 1", "line 2: found character that cannot start a line or a value, such as a tab"},
		{"webhooks:\n  a: 1\n  a: 2", "second time at line 3"},
		{"a: 1\n---\nb: 2", "second YAML document"},
		{"a: caf\xe9", "UTF-8"},
		{"a: !include other.yaml", "!include at line 1"},
		{"a: &a [*a]", "holds itself"},
		{aliases, "aliases expand"},
		{"webhooks:\n  a:\n    $ref: #/b", "put it in quotes"},
		{"webhooks: {a: {$ref: '#/webhooks/a'}}", "circle"},
		{"webhooks: {a: {get: {}}}", `no "post"`},
		{"webhooks: {a: {post: {x-restricted: yes}}}", "true or false"},
		{"webhooks: {a: {post: {requestBody: {content: {text/xml: {}}}}}}", "text/xml"},
		{"webhooks: {a: {post: {requestBody: {content: {application/json: ~, schema: {}}}}}}", "indent"},
		{"webhooks: {a: {post: {requestBody: {schema: {type: object}}}}}", `no "content"`},
		{withBody("{schema: {$ref: '#/components/schemas/Typo'}}"), `Typo", which is not in the file`},
		{withBody("{schema: {items: {$ref: '" + server.URL + "/schema'}}}"), "never loaded"},
		{withBody("{schema: {$ref: './testdata/shop.yaml'}}"), "never loaded"},
		{withBody("{examples: {a: {externalValue: '" + server.URL + "'}}}"), "never loaded"},
	} {
		if _, err := read(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: the fault is %v, want one with %q", c.text, err, c.want)
		}
	}
	testkit.Equal(t, "requests for what is outside", len(server.Arrivals()), 0)
}
