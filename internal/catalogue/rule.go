package catalogue

import (
	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/postrider/internal/program/document"
)

// rule is a subschema in the form in which it is applied, the same for every
// draft. Its lists are in a fixed order, so that a check always takes the same steps.
type rule struct {
	// schema has the keywords that need no other form, such as maxLength.
	schema *jsonschema.Schema
	never  bool

	kinds     uint8 // a bit for each document.Kind that "type" allows
	wholeOnly bool
	choices   []*choices // const and enum
	bounds    []bound
	multiple  *multiple
	pattern   *schemaPattern

	tags                  []namedRule // the properties that have one allowed value
	properties            map[string]*rule
	patternProperties     []patternRule
	additionalProperties  *rule
	propertyNames         *rule
	dependents            []dependent
	unevaluatedProperties *rule

	prefixItems      []*rule
	items            *rule // those after prefixItems
	contains         *rule
	unevaluatedItems *rule

	// combines is whether any of the rest is set.
	combines                    bool
	references                  []reference
	allOf                       []*rule
	anyOf, oneOf                *alternatives
	not, condition, then, other *rule

	// resource is set if the rule lies in a resource that has dynamic anchors.
	resource *resource
}

type namedRule struct {
	name string
	rule *rule
}

type patternRule struct {
	pattern *schemaPattern
	rule    *rule
}

// dependent is what an object must also satisfy if it has the named member.
type dependent struct {
	name     string
	required []string
	rule     *rule
}

// reference leads to target, unless it names an anchor that a resource in scope has.
type reference struct {
	target *rule
	anchor string
}

// resource is a schema with an id of its own.
type resource struct{ anchors map[string]*rule }

// recursiveAnchor is the name under which the $recursiveAnchor of 2019-09 is kept. No $dynamicAnchor can have it.
const recursiveAnchor = "#"

var anything, nothing = &rule{schema: &jsonschema.Schema{}, kinds: allKinds}, &rule{never: true}

const allKinds = 1<<(document.Object+1) - 1
