package catalogue

import (
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"example.com/postrider/internal/share/program/programtest"
)

func mustCompile(t rapid.TB, source string) *rule {
	t.Helper()
	schema, _, err := compile([]byte(source))
	if err != nil {
		t.Fatalf("%.300s %v", source, err)
	}
	return schema
}

// agreeWithLibrary fails unless the library's own validator gives each payload the same verdict.
func agreeWithLibrary(t rapid.TB, source string, payloads ...string) (accepted int) {
	t.Helper()
	read := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(location, read(source)); err != nil {
		t.Fatal(err)
	}
	ours, theirs := mustCompile(t, source), compiler.MustCompile(location)
	for _, payload := range payloads {
		got, want := validate(ours, "payload", []byte(payload)), theirs.Validate(read(payload))
		if (got == nil) != (want == nil) {
			t.Fatalf("%s on %s gave %v, want %v", source, payload, got, want)
		}
		if got == nil {
			accepted++
		}
	}
	return accepted
}

func TestVerdictsAreTheLibrarys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, payloads := drawSchema(t, false), make([]string, 20)
		for i := range payloads {
			payloads[i] = programtest.Value(t, 3)
		}
		agreeWithLibrary(t, source, payloads...)
	})
}

func TestRareKeywordsMeanWhatTheLibrarySays(t *testing.T) {
	const tree = `"type":"object","properties":{"data":true,"children":{"items":`
	for source, payloads := range map[string][2]string{ // one that holds, and one that does not
		`{"$dynamicAnchor":"node","$ref":"tree","unevaluatedProperties":false,
			"$defs":{"tree":{"$id":"tree","$dynamicAnchor":"node",` + tree + `{"$dynamicRef":"#node"}}}}}}`: {`{"children":[{"data":1}]}`, `{"children":[{"daat":1}]}`},
		`{"$schema":"https://json-schema.org/draft/2019-09/schema","$recursiveAnchor":true,"$ref":"tree","unevaluatedProperties":false,
			"$defs":{"tree":{"$id":"tree","$recursiveAnchor":true,` + tree + `{"$recursiveRef":"#"}}}}}}`: {`{"children":[{"data":1}]}`, `{"children":[{"daat":1}]}`},
		`{"properties":{"s":{"$ref":"strings"},"any":{"$ref":"list"}},"$defs":{
			"strings":{"$id":"strings","$ref":"list","$defs":{"unreferenced":{"$dynamicAnchor":"item","type":"string"}}},
			"list":{"$id":"list","items":{"$dynamicRef":"#item"},"$defs":{"item":{"$dynamicAnchor":"item"}}}}}`: {`{"s":["a"],"any":[1]}`, `{"s":[1]}`},
		`{"$ref":"https://json-schema.org/draft/2020-12/schema"}`:                                              {`{"items":{"type":"string"}}`, `{"items":{"minLength":-1}}`},
		`{"$schema":"http://json-schema.org/draft-04/schema#","maximum":3,"exclusiveMaximum":true}`:            {`2.9`, `3`},
		`{"anyOf":[{"$ref":"#"},{"type":"string"}]}`:                                                           {`"a"`, `1`},
		`{"contains":{"type":"string"},"prefixItems":[true],"unevaluatedItems":false}`:                         {`[1,"a"]`, `[1,"a",2]`},
		`{"allOf":[{"properties":{"a":true}},{"unevaluatedProperties":false}]}`:                                {`{}`, `{"a":1}`},
		`{"anyOf":[{"properties":{"a":true}},{"properties":{"b":{"const":1}}}],"unevaluatedProperties":false}`: {`{"a":1,"b":1}`, `{"a":1,"b":2}`},
		`{"uniqueItems":true}`: {`[[[],[]],[[[]]],1,-1,"1"]`, `[{"a":1,"b":20},{"b":2e1,"a":1.0}]`},
	} {
		if agreeWithLibrary(t, source, payloads[0]) != 1 || agreeWithLibrary(t, source, payloads[1]) != 0 {
			t.Errorf("%s does not tell %s apart", source, payloads)
		}
	}
}

// The library's validator makes an exception for const, which the draft does not.
func TestDraft7IgnoresWhatStandsBesideARef(t *testing.T) {
	schema := mustCompile(t, `{"$schema":"http://json-schema.org/draft-07/schema#","definitions":{"n":{"type":"number"}},
		"properties":{"a":{"$ref":"#/definitions/n","const":2,"minimum":2}}}`)
	if validate(schema, "payload", []byte(`{"a":1}`)) != nil || validate(schema, "payload", []byte(`{"a":"1"}`)) == nil {
		t.Error("it does not go by the reference alone")
	}
}

func TestAFaultIsThatOfTheAlternativeThatWasMeant(t *testing.T) {
	schema := mustCompile(t, `{"oneOf":[{"type":"string"},
		{"required":["iban"],"properties":{"type":{"const":"bank"},"amount":{"type":"string"}}},
		{"required":["last4"],"properties":{"type":{"const":"card"},"amount":{"minimum":0.5}},"propertyNames":{"maxLength":6}}]}`)
	for payload, want := range map[string]string{
		`{"type":"card","amount":1}`:               `"/": missing property "last4"`,
		`{"type":"card","amount":0,"last4":"1"}`:   `"/amount": value must be at least 0.5`,
		`{"type":"card","last4":"1","too/long":1}`: `"/too~1long": its name is wrong: too many characters: want at most 6`,
		`{"type":"cash"}`:                          `"/type": it fits none of the alternatives; for the first, value must be "bank"`,
		`5`:                                        `"/": it matches more than one alternative`,
	} {
		if got := validate(schema, "payload", []byte(payload)); got == nil || !strings.Contains(got.Detail, want) {
			t.Errorf("%s gave %v, want %s", payload, got, want)
		}
	}
}

func TestPatternsMeanWhatECMA262Says(t *testing.T) {
	for source, texts := range map[string][2]string{ // one that matches, and one that does not
		`^\u0020$`: {" ", "u0020"}, `^\u{1F600}$`: {"😀", "a"}, `^[\ud83d\ude00-\ud83d\ude4f]$`: {"😁", "a"}, `^\\u0020$`: {`\u0020`, " "},
		`^\cJ\0$`: {"\n\x00", "cJ0"}, `^[\b]\b`: {"\ba", "b"}, `^\s+$`: {"\v\u00a0\ufeff", "a"}, `^\S$`: {"é", "\u2003"}, `^[\S]$`: {"é", "\u2003"},
		`^[^\s]$`: {"é", "\u3000"}, `^[\s\S]+$`: {"a\n\u2028", ""}, `^.$`: {"é", "\r"}, `^[.]$`: {".", "a"}, `^[^]$`: {"\n", ""}, `a[]|b`: {"b", "a"},
		`^\p{Script=Greek}\p{Letter}$`: {"αb", "ab"}, `^(?<year>\d{4})\/$`: {"2026/", "٢٠٢٦/"}, `^[\s-_]$`: {"-", "A"},
		// Stored schemas may use what only RE2 knows.
		`(?i)^ab\z`: {"AB", "ABC"}, `(?s)^.$`: {"\n", ""}, `^[[:alpha:].]$`: {".", "1"}, `^[^]]$`: {"a", "]"}, `^\Q.\s\E$`: {`.\s`, "a "},
	} {
		compiled, err := regexp.Compile(fromECMA(source))
		if err != nil || !compiled.MatchString(texts[0]) || compiled.MatchString(texts[1]) {
			t.Errorf("%s, as %s, does not tell %q apart (%v)", source, fromECMA(source), texts, err)
		}
	}
}
