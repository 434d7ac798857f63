package catalogue

import (
	"fmt"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/internal/share/program/programtest"
)

func TestMain(m *testing.M) { programtest.Main(m, 300) }

// generator draws schemas of one draft.
type generator struct {
	*rapid.T
	draft string
	// wild schemas may have references that go round in a circle, and costly patterns.
	wild bool
}

func drawSchema(t *rapid.T, wild bool) string {
	g := generator{t, programtest.OneOf(t, "draft/2020-12", "draft/2019-09", "draft-07"), wild}
	return fmt.Sprintf(`{"$schema":"https://json-schema.org/%s/schema","definitions":{"shared":%s},%s}`,
		g.draft, g.schema(2, false), g.keywords(3, false))
}

// schema may refer to others only below a member or an item, unless it is wild.
func (g generator) schema(depth int, below bool) string {
	switch choice := rapid.IntRange(0, 9).Draw(g.T, "schema"); {
	case choice > 7:
		return programtest.OneOf(g.T, "true", "false", "{}")
	case choice > 4 && (below || g.wild):
		return `{"$ref":"` + programtest.OneOf(g.T, "#", "#/definitions/shared") + `"}`
	}
	return "{" + g.keywords(depth, below) + "}"
}

func (g generator) keywords(depth int, below bool) string {
	return programtest.List(rapid.IntRange(1, 3).Draw(g.T, "keywords"), func(int) string {
		if depth == 0 || programtest.OneOf(g.T, false, false, true) {
			return g.assertion()
		}
		same := func(int) string { return g.schema(depth-1, below) }
		child := func(int) string { return g.schema(depth-1, true) }
		switch keyword := programtest.OneOf(g.T, "properties", "items", "oneOf", "anyOf", "allOf", "unevaluatedProperties", "unevaluatedItems", "if", "not",
			"additionalProperties", "patternProperties", "tuple", "contains", "propertyNames", "dependentSchemas", "dependencies"); keyword {
		case "oneOf", "anyOf", "allOf":
			form := programtest.OneOf(g.T, `%[2]s`, `%[2]s`, `{"properties":{"a":{"const":%s}},"allOf":[%s]}`, `{"allOf":[{"enum":[%s]},%s]}`)
			return fmt.Sprintf(`%q:[%s]`, keyword, programtest.List(rapid.IntRange(1, 4).Draw(g.T, "alternatives"), func(i int) string {
				return fmt.Sprintf(programtest.OneOf(g.T, form, form, `%[2]s`), programtest.Value(g.T, 0), same(i))
			}))
		case "not":
			return `"not":` + same(0)
		case "if":
			return `"if":` + same(0) + programtest.OneOf(g.T, `,"then":`, `,"else":`) + same(0)
		case "dependentSchemas", "dependencies":
			return fmt.Sprintf(`%q:{"a":%s}`, keyword, same(0))
		case "properties", "patternProperties":
			return fmt.Sprintf(`%q:{"a":%s,"b":%s}`, keyword, child(0), child(0))
		case "tuple":
			if g.draft == "draft/2020-12" {
				return `"prefixItems":[` + programtest.List(2, child) + `]`
			}
			return `"items":[` + programtest.List(2, child) + `]` + programtest.OneOf(g.T, "", `,"additionalItems":`+child(0))
		default:
			return fmt.Sprintf(`%q:%s`, keyword, child(0))
		}
	})
}

func (g generator) assertion() string {
	switch rapid.IntRange(0, 7).Draw(g.T, "assertion") {
	case 0:
		return `"type":` + programtest.OneOf(g.T, `"object"`, `"array"`, `"integer"`, `"number"`, `"string"`, `["null","boolean"]`, `["integer","number"]`)
	case 1:
		return `"const":` + programtest.Value(g.T, 2)
	case 2:
		return `"enum":[` + programtest.Value(g.T, 1) + `,"other",[[1,{"a":1}]]]`
	case 3:
		return programtest.OneOf(g.T, `"minimum":`, `"maximum":`, `"exclusiveMinimum":`, `"exclusiveMaximum":`, `"multipleOf":`) +
			programtest.OneOf(g.T, "1", "0.1", "2.5", "30", "3689348814741910323", "1e-30", "1024")
	case 4:
		return fmt.Sprintf(`"%s%s":%d`, programtest.OneOf(g.T, "min", "max"), programtest.OneOf(g.T, "Length", "Items", "Properties", "Contains"), programtest.OneOf(g.T, 0, 1, 2))
	case 5:
		if g.wild {
			return `"pattern":` + strconv.Quote(programtest.Pattern(g.T, 3))
		}
		return `"pattern":` + programtest.OneOf(g.T, `"^a"`, `"b$"`, `"^..$"`)
	}
	return programtest.OneOf(g.T, `"uniqueItems":true`, `"required":["a"]`, `"required":["b","c"]`, `"dependentRequired":{"a":["b"]}`, `"dependencies":{"b":["c"]}`)
}
