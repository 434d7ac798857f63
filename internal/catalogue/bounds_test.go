package catalogue

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/programtest"
)

// checkBounded fails if a check allocates more than it paid for, or if a second compiling checks differently.
func checkBounded(t rapid.TB, source, payload string) (found *fault, limit error) {
	t.Helper()
	parsed, err := document.Parse([]byte(payload))
	if err != nil {
		t.Fatal(err)
	}
	const slack = 64 << 10
	first, second, schema := meter.ForPayload(len(payload)), meter.ForPayload(len(payload)), mustCompile(t, source)
	_, _ = check(mustCompile(t, source), parsed.Root(), first)
	allocated := programtest.Allocated(func() { found, limit = check(schema, parsed.Root(), second) })
	if first.Spent() != second.Spent() {
		t.Fatalf("%.500s took %d steps, and then %d", source, first.Spent(), second.Spent())
	}
	if allocated > slack+meter.BytesPerStep*second.Spent() {
		t.Fatalf("%.500s allocated %d bytes in %d steps", source, allocated, second.Spent())
	}
	return found, limit
}

func TestNoGeneratedSchemaEscapes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, payload := drawSchema(t, true), programtest.Payload(t)
		if _, _, err := compile([]byte(source)); err != nil {
			t.Skip(err)
		}
		if found, _ := checkBounded(t, source, payload); found != nil && found.explain() == "" {
			t.Fatal("a fault has no words")
		}
	})
}

// chain is a schema in which each of many definitions is a form around a reference to the next.
func chain(length int, form, last string) string {
	return `{"$ref":"#/$defs/0","$defs":{` + programtest.List(length, func(i int) string {
		return fmt.Sprintf(`"%d":`, i) + strings.ReplaceAll(form, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/%d"}`, i+1))
	}) + fmt.Sprintf(`,"%d":%s}}`, length, last)
}

type example struct{ schema, payload string }

// costly are checks that do hundreds of times the work that their payloads pay for.
func costly(bytes int) []example {
	array := func(item string) string { return "[" + programtest.Repeated(bytes/(len(item)+1), item) + "]" }
	each := func(rule string) string { return `{"items":{"allOf":[` + programtest.Repeated(400, rule) + `]}}` }
	whole := func(rule string) string { return `{"allOf":[` + programtest.Repeated(800, rule) + `]}` }
	numbers := "[" + programtest.List(bytes/7, func(i int) string { return fmt.Sprint(100_000 + i) }) + "]"
	object := "{" + programtest.List(bytes/11, func(i int) string { return fmt.Sprintf(`"%06d":1`, i) }) + "}"
	text := `"` + strings.Repeat("é", bytes/2) + `"`
	return []example{
		{each(`{"type":"integer","minimum":1}`), array("1")}, {each(`{"multipleOf":1e-20}`), array("1e9")},
		{each(`{"multipleOf":3689348814741910323}`), array("3689348814741910323e900")}, {each(`{"enum":[1,2]}`), array("1")},
		{each(`{"not":{"const":[[1]]}}`), array("[[2]]")}, {each(`{"pattern":"a"}`), array(`"a"`)}, {each(`{"unevaluatedItems":true}`), array("[]")},
		{each(`{"uniqueItems":true}`), array("[1,2]")}, {each(`{"required":["a"],"properties":{"a":{"const":1}}}`), array(`{"a":1}`)},
		{each(`{"anyOf":[false,{"type":"null"},true]}`), array("1")}, {whole(`{"uniqueItems":true}`), numbers}, {whole(`{"contains":{"type":"number"}}`), numbers},
		{whole(`{"propertyNames":{"maxLength":9}}`), object}, {whole(`{"patternProperties":{"x":true}}`), object}, {whole(`{"unevaluatedProperties":true}`), object},
		{whole(`{"minLength":1}`), text}, {whole(`{"pattern":"^[^x]*$"}`), text},
		{strings.Replace(chain(40, `{"allOf":[NEXT,NEXT]}`, `true`), `"$ref":"#/$defs/0"`, `"items":{"$ref":"#/$defs/0"}`, 1), array("1")},
		{strings.Replace(chain(900, `NEXT`, `true`), `"$ref":"#/$defs/0"`, `"items":{"$ref":"#/$defs/0"}`, 1), array("1")},
		{chain(40, `NEXT`, `{"items":{"$ref":"#"}}`), strings.Repeat("[", 250) + strings.Repeat("]", 250)},
	}
}

func TestCostlyChecksEndAtALimit(t *testing.T) {
	for _, e := range programtest.Sample(costly(16_000)) {
		if _, limit := checkBounded(t, e.schema, e.payload); limit == nil {
			t.Errorf("%.100s reached no limit", e.schema)
		}
	}
}

func TestWorkThatWouldDoubleAtEachLevelIsDoneOnce(t *testing.T) {
	// No tag tells these groups apart before their arguments have been checked.
	group := func(op string) string {
		return `{"type":"object","properties":{"args":{"items":{"$ref":"#"}},"op":{"pattern":"` + op + `"}}}`
	}
	groups := `{"oneOf":[` + group("and") + `,` + group("or") + `,{"type":"string"}],"unevaluatedProperties":false}`
	nested := func(leaf string) string {
		return strings.Repeat(`{"op":"or","args":[`, 100) + leaf + strings.Repeat(`]}`, 100)
	}
	for _, e := range []example{{groups, nested(`"leaf"`)}, {chain(40, `{"allOf":[NEXT,NEXT]}`, "true"), `1`}} {
		if found, limit := checkBounded(t, e.schema, e.payload); found != nil || limit != nil {
			t.Errorf("%.100s gave %v, %v", e.schema, found, limit)
		}
	}
	if found, limit := checkBounded(t, groups, nested(`5`)); found == nil || found.value.Pointer() != strings.Repeat("/args/0", 100) {
		t.Errorf("a wrong leaf gave %v, %v", found, limit)
	}
}

func ordinary(bytes int) []example {
	array := func(item string) string { return "[" + programtest.Repeated(bytes/(len(item)+1), item) + "]" }
	variant := func(i int) string {
		return fmt.Sprintf(`{"type":"object","required":["kind","id"],"properties":{"kind":{"const":"k%d"},"id":{"$ref":"#/$defs/id"},`+
			`"price":{"type":"number","minimum":0,"multipleOf":0.01},"note":{"anyOf":[{"type":"null"},{"type":"string","maxLength":80}]}}}`, i)
	}
	return []example{
		{`{"items":{"type":"integer","minimum":0,"maximum":9}}`, array("1")},
		{`{"items":{"$ref":"#/$defs/point"},"$defs":{"point":{"items":{"type":"number"},"minItems":2}}}`, array("[1,2]")},
		{`{"uniqueItems":true,"items":{"type":"integer"}}`, "[" + programtest.List(bytes/16, func(i int) string { return fmt.Sprint(i) }) + "]"},
		{`{"pattern":"^[A-Za-z0-9+/]*={0,2}$","minLength":1}`, `"` + strings.Repeat("QUJD", bytes/4) + `"`},
		{`{"items":{"oneOf":[` + programtest.List(200, variant) + `],"unevaluatedProperties":false},"$defs":{"id":{"pattern":"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"}}}`,
			array(`{"kind":"k199","id":"0198c5a2-7b1e-7c3d-9f00-1234567890ab","price":19.99,"note":"Leave it at the door"}`)},
		{`{"items":{"oneOf":[` + programtest.List(250, func(i int) string { return fmt.Sprintf(`{"const":"C%d","title":"A country"}`, i) }) + `]}}`, array(`"C249"`)},
		{`{"anyOf":[{"type":["null","boolean","number","string"]},{"type":"array","items":{"$ref":"#"}},{"type":"object","additionalProperties":{"$ref":"#"}}]}`,
			array(`{"id":1042,"tags":["a","b"],"at":null}`)},
	}
}

func TestOrdinaryChecksFitAtEverySize(t *testing.T) {
	for _, e := range programtest.Sample(append(ordinary(1<<20), ordinary(4 << 20)[4])) {
		if refusal := validate(mustCompile(t, e.schema), "payload", []byte(e.payload)); refusal != nil {
			t.Errorf("%.100s on %d bytes: %v", e.schema, len(e.payload), refusal)
		}
	}
}

// hardToCompile are schemas on which the library's work grows faster than their size.
func hardToCompile(n int) []string {
	nest := func(depth int, open, core, shut string) string {
		return strings.Repeat(open, depth) + core + strings.Repeat(shut, depth)
	}
	numbered := func(form string) string {
		return programtest.List(n, func(i int) string { return strings.ReplaceAll(form, "N", fmt.Sprint(i)) })
	}
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	wide, long := `{"allOf":[`+programtest.Repeated(n, "{}")+`]}`, strings.Repeat("x", 20*n)
	return []string{
		wide, nest(200, `{"not":`, wide, `}`), nest(200, `{"not":`, `{"allOf":[`+programtest.Repeated(n, "1")+`]}`, `}`), `{"properties":{"` + long + `":` + wide + `}}`,
		`{"allOf":[` + numbered(`{"$id":"aN"}`) + `]}`, `{"allOf":[` + numbered(`{"$dynamicAnchor":"aN","$dynamicRef":"#a0"}`) + `]}`,
		`{"$id":"https://a.invalid/` + long + `","allOf":[` + numbered(`{"$ref":"#"}`) + `]}`,
		`{"x":[` + programtest.Repeated(n, "{}") + `],"allOf":[` + numbered(`{"$ref":"#/x/N"}`) + `]}`,
		`{"x":` + nest(50, `{"not":`, wide, `}`) + `,"allOf":[` + programtest.List(50, func(i int) string { return `{"$ref":"#/x` + strings.Repeat("/not", 50-i) + `"}` }) + `]}`,
		`{` + draft7 + `"enum":[` + programtest.List(n, func(i int) string {
			return "[" + programtest.List(16, func(bit int) string { return fmt.Sprint(1 - 2*(i>>bit&1)) }) + "]"
		}) + `]}`,
		`{` + draft7 + `"enum":[` + numbered("1Ne999") + `]}`, `{"allOf":[` + numbered(`{"multipleOf":1Ne-999}`) + `]}`,
		`{"allOf":[` + numbered(`{"pattern":"(ab){1000}N"}`) + `]}`, `{"pattern":"` + strings.Repeat(`[]\\Q`, n) + `"}`, `{"pattern":"` + strings.Repeat(`.\\S`, n) + `"}`,
		`{"required":[` + programtest.Repeated(10*n, "1") + `]}`, chain(n, "NEXT", "true"),
	}
}

func TestASchemaThatIsHardToCompileIsRefusedFirst(t *testing.T) {
	for _, source := range programtest.Sample(hardToCompile(50_000)) {
		var err error
		allocated := programtest.Allocated(func() { _, _, err = compile([]byte(source)) })
		if err == nil || !strings.Contains(err.Error(), "the limit of") || allocated > meter.BytesPerStep*maxPatternSteps && !programtest.RaceDetector() {
			t.Errorf("%.100s gave %.200v, and allocated %d bytes", source, err, allocated)
		}
	}
}

// largeSchema has the shape of a large API's description, with 21 subschemas for each type.
func largeSchema(types int) string {
	field := func(i int) string {
		return fmt.Sprintf(`"field_number_%d":{"type":"string","description":"What the field holds.","pattern":"^[a-z_]{1,%d}$"}`, i, 200+i)
	}
	return `{"anyOf":[` + programtest.List(types, func(i int) string { return fmt.Sprintf(`{"$ref":"#/components/schemas/Type%d"}`, i) }) +
		`],"components":{"schemas":{` + programtest.List(types, func(i int) string {
		return fmt.Sprintf(`"Type%d":{"type":"object","additionalProperties":false,"properties":{%s}}`, i, programtest.List(20, field))
	}) + `}}}`
}

func TestAnOrdinarySchemaOfAMegabyteCompiles(t *testing.T) {
	if programtest.RaceDetector() {
		t.Skip("it is slow, and has one goroutine")
	}
	schema := mustCompile(t, largeSchema(500))
	if validate(schema, "payload", []byte(`{"field_number_1":"a"}`)) != nil || validate(schema, "payload", []byte(`{"field_number_1":"A"}`)) == nil {
		t.Error("it does not tell payloads apart")
	}
}

func TestASchemaHoldsNoMoreThanItWeighs(t *testing.T) {
	numbered := func(form string) string {
		return programtest.List(300, func(i int) string { return strings.ReplaceAll(form, "N", fmt.Sprint(i)) })
	}
	for _, source := range programtest.Sample(append(hardToCompile(100),
		`{}`, largeSchema(5), `{"enum":[`+numbered("N")+`]}`, `{"const":[`+numbered("1")+`]}`, `{"required":[`+numbered(`"N"`)+`]}`,
		`{"properties":{`+numbered(`"N":true`)+`}}`, `{"dependentRequired":{`+numbered(`"N":["a"]`)+`}}`, `{"oneOf":[`+numbered(`{"const":N}`)+`]}`,
		`{"anyOf":[`+numbered(`{"minimum":1e999}`)+`]}`, `{"$ref":"https://json-schema.org/draft/2020-12/schema"}`,
	)) {
		programtest.CheckWeight(t, source, 2, func(source string) (*rule, int, error) { return (&version{source: []byte(source)}).compile() })
	}
}

func TestTenTimesThePayloadTakesAboutTenTimesTheSteps(t *testing.T) {
	steps := func(e example) int {
		parsed, err := document.Parse([]byte(e.payload))
		if err != nil {
			t.Fatal(err)
		}
		m := meter.ForPayload(len(e.payload))
		_, _ = check(mustCompile(t, e.schema), parsed.Root(), m)
		return m.Spent()
	}
	large := ordinary(100_000)
	for i, small := range ordinary(10_000) {
		if few, many := steps(small), steps(large[i]); many > 11*few {
			t.Errorf("%.100s takes %d steps, and then %d", small.schema, few, many)
		}
	}
}

func TestASchemaThatNoPayloadCouldPassIsRefusedWhenSaved(t *testing.T) {
	d := Definition{Schema: []byte(chain(2000, "NEXT", "true"))}
	if err := d.check(); err == nil || !strings.Contains(err.Error(), "limit of 1000020 steps") {
		t.Errorf("it gave %v", err)
	}
}
