package schemadoc

import (
	"net/url"
	"strings"

	"example.com/postrider/internal/values/jsontree"
)

// subschemas returns the schemas directly within a schema, in any draft. The
// values of const, enum and the like are data, whatever they look like.
func subschemas(schema *jsontree.Node) (found []*jsontree.Node) {
	for _, keyword := range schema.Children() {
		switch keyword.Name {
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions",
			"allOf", "anyOf", "oneOf", "prefixItems":
			found = append(found, keyword.Children()...)
		case "items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
			"propertyNames", "not", "if", "then", "else", "contentSchema":
			if keyword.Is(jsontree.Array) {
				found = append(found, keyword.Children()...)
			} else {
				found = append(found, keyword)
			}
		}
	}
	return found
}

// reach is all that a schema holds or refers to.
type reach struct {
	schemas map[*jsontree.Node]bool
	targets map[*jsontree.Node]*jsontree.Node // by the reference's text
	// needsIDs is whether the meaning depends on where resources begin, as with dynamic references and mixed drafts.
	needsIDs bool
	// fault is that of the first reference which leads nowhere.
	fault error
}

func (d *Document) reachOf(root *jsontree.Node) reach {
	r := reach{schemas: map[*jsontree.Node]bool{}, targets: map[*jsontree.Node]*jsontree.Node{}}
	for queue := []*jsontree.Node{root}; len(queue) > 0; queue = queue[1:] {
		schema := queue[0]
		if r.schemas[schema] || !schema.Is(jsontree.Object) {
			continue
		}
		r.schemas[schema] = true
		queue = append(queue, subschemas(schema)...)
		draft := schema.Get("$schema").Str()
		r.needsIDs = r.needsIDs || schema.Get("$dynamicRef") != nil || schema.Get("$recursiveRef") != nil ||
			draft != "" && draft != root.Get("$schema").Str()

		if reference := schema.Get("$ref"); reference.Is(jsontree.String) && !isMetaschema(reference.Text) {
			if target, err := d.Resolve(reference); err == nil {
				r.targets[reference], queue = target, append(queue, target)
			} else if r.fault == nil {
				r.fault = err
			}
		}
		// OpenAPI's discriminator only describes, so a reference of its that leads nowhere is no fault.
		for _, reference := range schema.Get("discriminator").Get("mapping").Children() {
			if target, err := d.Resolve(reference); err == nil && reference.Str() != "" {
				r.targets[reference], queue = target, append(queue, target)
			}
		}
	}
	return r
}

// isMetaschema knows the drafts' own schemas, which every validator has built in.
func isMetaschema(reference string) bool {
	address, err := url.Parse(reference)
	return err == nil && address.Host == "json-schema.org" && strings.HasPrefix(address.Path, "/draft")
}
