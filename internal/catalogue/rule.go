package catalogue

import (
	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/postrider/internal/share/program/document"
)

// rule is a subschema in the form in which it is applied, the same for every
// draft. Its lists are in a fixed order, so that a check always takes the same steps.
type rule struct {
	never bool

	kinds     uint8 // a bit for each document.Kind that "type" allows
	wholeOnly bool
	types     *jsonschema.Types
	choices   []*choices // const and enum
	bounds    []bound
	multiple  *multiple
	pattern   *schemaPattern
	length    span

	memberCount           span
	required              []string
	tags                  []namedRule // the properties that have one allowed value
	properties            map[string]*rule
	patternProperties     []patternRule
	additionalProperties  *rule
	propertyNames         *rule
	dependents            []dependent
	unevaluatedProperties *rule

	itemCount         span
	uniqueItems       bool
	prefixItems       []*rule
	items             *rule // those after prefixItems
	contains          *rule
	containsCount     span
	containsEvaluates bool // as it does from 2020-12 on
	unevaluatedItems  *rule

	// combines is whether any of the rest is set.
	combines                    bool
	references                  []reference
	allOf                       []*rule
	anyOf, oneOf                *alternatives
	not, condition, then, other *rule

	// resource is set if the rule lies in a resource that has dynamic anchors.
	resource *resource
}

// span is the limits on a count. Either may be absent.
type span struct{ least, most *int }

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

var anything, nothing = &rule{kinds: allKinds}, &rule{never: true}

const allKinds = 1<<(document.Object+1) - 1

// weight is at least the memory that the rule holds, apart from other rules, patterns and the schema's own texts.
func (r *rule) weight() int {
	const bytesPerRule, bytesPerString = 900, 32
	entries := len(r.properties) + len(r.patternProperties) + len(r.dependents) + len(r.bounds)
	bytes := bytesPerRule + bytesPerString*(len(r.required)+len(r.allOf)+len(r.prefixItems))
	for _, allowed := range r.choices {
		entries, bytes = entries+len(allowed.keys), bytes+bytesPerRule
	}
	for _, d := range r.dependents {
		bytes += bytesPerString * len(d.required)
	}
	for _, b := range r.bounds {
		bytes += 3 * len(b.words)
	}
	if r.multiple != nil {
		bytes += 3 * len(r.multiple.words)
	}
	for _, a := range []*alternatives{r.anyOf, r.oneOf} {
		if a != nil {
			entries += len(a.all)
		}
	}
	return bytes + bytesPerMapEntry*entries
}
