package fields_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/catalogue/fields"
)

func tableOf(t *testing.T, schema string) fields.Table {
	t.Helper()
	table, err := fields.Of([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// line is a row in short. An exclamation mark means that it is required.
func line(f fields.Field) string {
	if f.Option != "" {
		return f.Option + ": " + f.Name
	}
	parts := slices.Concat([]string{f.Parent + f.Name, f.Type, f.Description}, f.Values)
	if f.Required {
		parts[0] += "!"
	}
	for _, rule := range f.Rules {
		parts = append(parts, rule.Name, rule.Value)
	}
	if f.SameAs != "" {
		parts = append(parts, "like", f.SameAs)
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		what, schema string
		want         []string
	}{
		{"nesting, in the author's order",
			`{"required":["z"],"properties":{"z":{"type":"array","items":{"required":["n"],"properties":{"n":{"type":"integer","maximum":18446744073709551615}}}},"a.b":true,"gone":false}}`,
			[]string{"z! array of object", "z[].n! integer Maximum 18446744073709551615", `"a.b" any`}},
		{"the nearest description wins",
			`{"properties":{"a":{"$ref":"#/$defs/id","description":"Near"},"b":{"$ref":"#/$defs/id"}},"$defs":{"id":{"type":"string","description":"Far"}}}`,
			[]string{"a string Near", "b string Far"}},
		{"recursion",
			`{"properties":{"children":{"type":"array","items":{"$ref":"#"}},"user":{"properties":{"boss":{"$ref":"#/properties/user"}}}}}`,
			[]string{"children array of object like $", "user object", "user.boss object like user"}},
		{"allOf",
			`{"allOf":[{"properties":{"a":{"type":"string"}}},{"required":["a"],"properties":{"a":{"maxLength":3},"b":{"enum":["x",1]}}}]}`,
			[]string{"a! string Maximum length 3", `b string or number "x" 1`}},
		{"inherited fields lead",
			`{"$ref":"#/$defs/base","properties":{"own":true,"id":{"description":"Near"}},"$defs":{"base":{"properties":{"id":{"description":"Far"}}}}}`,
			[]string{"id any Near", "own any"}},
		{"oneOf",
			`{"oneOf":[{"$ref":"#/$defs/Card"},{"title":"Cash","properties":{"kind":{"const":"cash"}}}],"$defs":{"Card":{"properties":{"last4":{"type":"string"}}}}}`,
			[]string{"Option 1 of 2: Card", "last4 string", "Option 2 of 2: Cash", `kind string "cash"`}},
		{"an object or null",
			`{"properties":{"a":{"anyOf":[{"description":"It","properties":{"b":{"type":"boolean"}}},{"type":"null"}]}}}`,
			[]string{"a object or null It", "a.b boolean"}},
		{"maps and tuples",
			`{"properties":{"m":{"type":"object","additionalProperties":{"type":"string"}},"t":{"prefixItems":[{"type":"number"}]}}}`,
			[]string{"m object", "m.* string", "t array", "t[0] number"}},
		{"a payload that is an array", `{"items":{"properties":{"a":{"type":"string"}}}}`, []string{"[].a string"}},
		{"a field that is only required", `{"type":"object","required":["id"]}`, []string{"id! any"}},
	} {
		table := tableOf(t, c.schema)
		var got []string
		for _, row := range table.Rows {
			got = append(got, line(row))
		}
		if !slices.Equal(got, c.want) || table.Partial {
			t.Errorf("%s: the rows are %q (partial: %v), want %q", c.what, got, table.Partial, c.want)
		}
	}
}

func TestASchemaThatDoublesAtEachLevelKeepsItsTopFields(t *testing.T) {
	for _, level := range []string{
		`{"properties":{"a":NEXT,"b":NEXT}}`, `{"oneOf":[NEXT,NEXT]}`, `{"allOf":[NEXT,NEXT],"items":NEXT}`, `{"anyOf":[NEXT,{"items":NEXT}]}`,
	} {
		defs := `"d60":{"properties":{"leaf":true}}`
		for i := range 60 {
			defs += fmt.Sprintf(`,"d%d":%s`, i, strings.ReplaceAll(level, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
		}
		table := tableOf(t, `{"properties":{"deep":{"$ref":"#/$defs/d0"},"last":true},"$defs":{`+defs+`}}`)
		if len(table.Rows) > 400 || !table.Partial || table.Rows[len(table.Rows)-1].Name != "last" {
			t.Errorf("%s has %d rows (partial: %v), up to %q", level, len(table.Rows), table.Partial, line(table.Rows[len(table.Rows)-1]))
		}
	}
}

func TestAWideSchemaIsCut(t *testing.T) {
	properties := `"first":{"enum":[0` + strings.Repeat(",1", 99) + `]}`
	for i := range 1000 {
		properties += fmt.Sprintf(`,"f%d":true`, i)
	}
	table := tableOf(t, `{"properties":{`+properties+`}}`)
	if first := table.Rows[0]; len(table.Rows) != 400 || !table.Partial || len(first.Values) != 30 || first.MoreValues != 70 {
		t.Errorf("it has %d rows (partial: %v), and the first %d values and %d more", len(table.Rows), table.Partial, len(first.Values), first.MoreValues)
	}
}
