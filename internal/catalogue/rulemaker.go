package catalogue

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/postrider/internal/share/program/document"
)

// ruleMaker turns the library's compiled schemas into rules.
type ruleMaker struct {
	made    map[*jsonschema.Schema]*rule
	toIndex []*alternatives
	dynamic bool // whether a reference depends on the way by which it was reached
	bytes   int  // that the rules hold
}

func newRuleMaker() *ruleMaker { return &ruleMaker{made: map[*jsonschema.Schema]*rule{}} }

func (m *ruleMaker) rule(s *jsonschema.Schema) *rule {
	switch {
	case s == nil:
		return nil
	case s.Bool != nil:
		return m.either(*s.Bool)
	case m.made[s] != nil:
		return m.made[s]
	}
	r := &rule{kinds: allKinds}
	m.made[s] = r
	defer func() { m.bytes += r.weight() }()
	m.addReferences(r, s)
	if s.Ref != nil && s.DraftVersion < 2019 { // these drafts ignore whatever stands beside $ref
		r.combines = true
		return r
	}
	addAssertions(r, s)
	m.addMembers(r, s)
	m.addItems(r, s)
	r.allOf, r.anyOf, r.oneOf = m.rules(s.AllOf), m.alternatives(s.AnyOf), m.alternatives(s.OneOf)
	r.not, r.condition, r.then, r.other = m.rule(s.Not), m.rule(s.If), m.rule(s.Then), m.rule(s.Else)
	r.combines = len(r.references)+len(r.allOf) > 0 || r.anyOf != nil || r.oneOf != nil || r.not != nil || r.condition != nil
	return r
}

func (m *ruleMaker) rules(schemas []*jsonschema.Schema) (rules []*rule) {
	for _, s := range schemas {
		rules = append(rules, m.rule(s))
	}
	return rules
}

func (m *ruleMaker) alternatives(schemas []*jsonschema.Schema) *alternatives {
	if len(schemas) == 0 {
		return nil
	}
	made := &alternatives{all: m.rules(schemas)}
	m.toIndex = append(m.toIndex, made)
	return made
}

// root returns the rule of a whole schema, ready for use.
func (m *ruleMaker) root(s *jsonschema.Schema) *rule {
	root := m.rule(s)
	for _, a := range m.toIndex {
		a.index()
	}
	return root
}

// either takes a keyword that the library holds as a bool, a schema or nil.
func (m *ruleMaker) either(keyword any) *rule {
	switch keyword := keyword.(type) {
	case *jsonschema.Schema:
		return m.rule(keyword)
	case bool:
		if keyword {
			return anything
		}
		return nothing
	}
	return nil
}

func (m *ruleMaker) addReferences(r *rule, s *jsonschema.Schema) {
	add := func(target *jsonschema.Schema, anchor string, dynamic bool) {
		if !dynamic {
			anchor = ""
		}
		m.dynamic = m.dynamic || anchor != ""
		r.references = append(r.references, reference{m.rule(target), anchor})
	}
	if s.Ref != nil {
		add(s.Ref, "", false)
	}
	if s.RecursiveRef != nil {
		add(s.RecursiveRef, recursiveAnchor, s.RecursiveRef.RecursiveAnchor)
	}
	if to := s.DynamicRef; to != nil {
		add(to.Ref, to.Anchor, to.Ref.DynamicAnchor == to.Anchor)
	}
}

// addAssertions leaves out "format". It only describes a value, in every draft, as 2020-12 says.
func addAssertions(r *rule, s *jsonschema.Schema) {
	if s.Types != nil {
		names := s.Types.ToStrings()
		r.types = s.Types
		r.kinds, r.wholeOnly = 0, slices.Contains(names, "integer") && !slices.Contains(names, "number")
		for kind := document.Null; kind <= document.Object; kind++ {
			if slices.Contains(names, kind.String()) || kind == document.Number && r.wholeOnly {
				r.kinds |= 1 << kind
			}
		}
	}
	if s.Const != nil {
		r.choices = append(r.choices, newChoices([]any{*s.Const}))
	}
	if s.Enum != nil {
		r.choices = append(r.choices, newChoices(s.Enum.Values))
	}
	addBound := func(limit *big.Rat, words string, allowed ...int) {
		if limit != nil {
			r.bounds = append(r.bounds, bound{decimalOf(limit), allowed, words + " " + decimalText(limit)})
		}
	}
	addBound(s.Minimum, "at least", 1, 0)
	addBound(s.Maximum, "at most", -1, 0)
	addBound(s.ExclusiveMinimum, "more than", 1)
	addBound(s.ExclusiveMaximum, "less than", -1)
	if s.MultipleOf != nil {
		r.multiple = newMultiple(decimalOf(s.MultipleOf), decimalText(s.MultipleOf))
	}
	r.length = span{s.MinLength, s.MaxLength}
	r.pattern, _ = s.Pattern.(*schemaPattern)
}

func decimalText(n *big.Rat) string {
	places, _ := n.FloatPrec()
	return n.FloatString(places)
}

func decimalOf(n *big.Rat) document.Decimal {
	return arrayOf([]any{json.Number(decimalText(n))}).Item(0).Decimal()
}

// arrayOf turns a list of the library's values into an array of a document.
func arrayOf(list []any) document.Value {
	// Neither can fail, since the values were read from JSON.
	text, _ := json.Marshal(list)
	parsed, _ := document.Parse(text)
	return parsed.Root()
}

func (m *ruleMaker) addMembers(r *rule, s *jsonschema.Schema) {
	r.memberCount, r.required = span{s.MinProperties, s.MaxProperties}, s.Required
	r.properties = make(map[string]*rule, len(s.Properties))
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		property := s.Properties[name]
		if r.properties[name] = m.rule(property); property.Const != nil || property.Enum != nil && len(property.Enum.Values) == 1 {
			r.tags = append(r.tags, namedRule{name, r.properties[name]})
		}
	}
	for compiled, property := range s.PatternProperties {
		r.patternProperties = append(r.patternProperties, patternRule{compiled.(*schemaPattern), m.rule(property)})
	}
	slices.SortFunc(r.patternProperties, func(a, b patternRule) int { return cmp.Compare(a.pattern.source, b.pattern.source) })
	r.additionalProperties, r.propertyNames = m.either(s.AdditionalProperties), m.rule(s.PropertyNames)
	r.unevaluatedProperties = m.rule(s.UnevaluatedProperties)

	for name, dependency := range s.Dependencies {
		required, _ := dependency.([]string)
		r.dependents = append(r.dependents, dependent{name, required, m.either(dependency)})
	}
	for name, required := range s.DependentRequired {
		r.dependents = append(r.dependents, dependent{name: name, required: required})
	}
	for name, schema := range s.DependentSchemas {
		r.dependents = append(r.dependents, dependent{name: name, rule: m.rule(schema)})
	}
	slices.SortStableFunc(r.dependents, func(a, b dependent) int { return cmp.Compare(a.name, b.name) })
}

func (m *ruleMaker) addItems(r *rule, s *jsonschema.Schema) {
	r.itemCount, r.uniqueItems = span{s.MinItems, s.MaxItems}, s.UniqueItems
	r.containsCount, r.containsEvaluates = span{cmp.Or(s.MinContains, new(1)), s.MaxContains}, s.DraftVersion >= 2020
	r.prefixItems, r.items = m.rules(s.PrefixItems), m.rule(s.Items2020)
	switch items := s.Items.(type) {
	case *jsonschema.Schema:
		r.items = m.rule(items)
	case []*jsonschema.Schema:
		r.prefixItems, r.items = m.rules(items), m.either(s.AdditionalItems)
	}
	r.contains, r.unevaluatedItems = m.rule(s.Contains), m.rule(s.UnevaluatedItems)
}

// linkResources gives each rule the dynamic anchors of the resource in which it lies.
func (m *ruleMaker) linkResources(all []*jsonschema.Schema) {
	byLocation := map[string]*resource{}
	for _, s := range all {
		if s.ID != "" || strings.HasSuffix(s.Location, "#") {
			byLocation[s.Location] = &resource{anchors: map[string]*rule{}}
			if s.RecursiveAnchor {
				byLocation[s.Location].anchors[recursiveAnchor] = m.rule(s)
			}
		}
	}
	for _, s := range all {
		within := s.Location
		for byLocation[within] == nil && strings.Contains(within, "/") {
			within = within[:strings.LastIndexByte(within, '/')]
		}
		r := m.rule(s)
		if r.resource = byLocation[within]; r.resource != nil && s.DynamicAnchor != "" {
			r.resource.anchors[s.DynamicAnchor] = r
		}
	}
	for _, r := range m.made {
		if r.resource != nil && len(r.resource.anchors) == 0 {
			r.resource = nil
		}
	}
}
