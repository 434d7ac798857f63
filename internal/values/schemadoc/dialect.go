package schemadoc

import (
	"slices"

	"example.com/postrider/internal/values/jsontree"
)

// exclusiveOf names the keywords that OpenAPI 3.0 has as flags on a bound, and later drafts as the bound itself.
var exclusiveOf = map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}

// modernise says in draft 2020-12 what one schema of OpenAPI 3.0 says. It uses up its argument.
func modernise(old *jsontree.Node) *jsontree.Node {
	nullable := old.Get("nullable").IsTrue()
	combines := slices.ContainsFunc([]string{"$ref", "allOf", "anyOf", "oneOf"}, func(name string) bool { return old.Get(name) != nil })
	made := &jsontree.Node{Kind: jsontree.Object}
	for _, keyword := range old.Children() {
		switch name := keyword.Name; {
		case keyword.Is(jsontree.Boolean) && (name == "nullable" || name == "exclusiveMinimum" || name == "exclusiveMaximum"):
		case exclusiveOf[name] != "" && old.Get(exclusiveOf[name]).IsTrue():
			made.Add(exclusiveOf[name], keyword)
		case nullable && name == "type" && keyword.Is(jsontree.String):
			made.Add(name, jsontree.List(jsontree.Text(keyword.Text), jsontree.Text("null")))
		case nullable && name == "enum" && keyword.Is(jsontree.Array) && !slices.ContainsFunc(keyword.Children(), isNull):
			keyword.Append(&jsontree.Node{Kind: jsontree.Null, Text: "null"})
			made.Add(name, keyword)
		default:
			made.Add(name, keyword)
		}
	}
	if nullable && combines {
		null := (&jsontree.Node{Kind: jsontree.Object}).Add("type", jsontree.Text("null"))
		return (&jsontree.Node{Kind: jsontree.Object}).Add("anyOf", jsontree.List(made, null))
	}
	return made
}

func isNull(n *jsontree.Node) bool { return n.Is(jsontree.Null) }
