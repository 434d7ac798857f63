package catalogue

import (
	"regexp"
	"slices"
	"strings"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/meter"
)

// The library cannot be stopped while it compiles, so its work is estimated
// first from the schema's shape. Any object or boolean may be a subschema,
// since a reference can point anywhere.

// shape is what the library's work grows with.
type shape struct {
	meter        *meter.Meter
	subschemas   int
	pointerBytes int // of all subschemas
	ids          int
	idBytes      int
	longestID    int
	references   []string
	dynamic      bool
	oldDraft     bool
	anchors      int
	depth        int // of the deepest subschema
}

// These match a reference to a whole resource, an anchor, or an entry of
// definitions, where the library expects a subschema. From 2019-09 on, $defs is such a place too.
var (
	expectedTarget = regexp.MustCompile(`^[^#]*(#([^/%]*|/definitions/[^/%]*))?$`)
	defsTarget     = regexp.MustCompile(`^[^#]*#/\$defs/[^/%]*$`)
)

func payForCompiling(root document.Value, m *meter.Meter) {
	s := shape{meter: m}
	s.visit(root, "", 0, 0)
	onePass := m.Spent()
	m.Allocate(onePass) // it may hold a byte for each of those steps
	// It looks for each subschema in a list of all, and for its resource in another.
	m.Spend((s.subschemas + len(s.references)) * (s.subschemas/2 + s.pointerBytes/400 + 3*s.ids))
	// It resolves each reference and id against the ids around it.
	m.Spend((len(s.references) + s.ids) * 4 * s.idBytes)
	m.Allocate((len(s.references) + s.ids) * 4 * min(s.idBytes, s.longestID*(s.depth+1)))
	m.Spend(s.anchors * s.anchors)
	// For a reference to where it expects no subschema, it copies what it knows and checks the target anew.
	strays, nested := s.strayTargets()
	m.Spend(strays * (15*s.subschemas + s.pointerBytes/50 + 100*s.ids + 30*s.anchors))
	m.Spend(onePass * nested)
	if s.dynamic { // it is compiled twice
		m.Spend(m.Spent())
	}
}

// strayTargets returns at least how many such targets there are, and how many can lie within one another.
func (s *shape) strayTargets() (count, nested int) {
	distinct, lengths := map[string]bool{}, map[int]bool{}
	for _, reference := range s.references {
		if !expectedTarget.MatchString(reference) && (s.oldDraft || !defsTarget.MatchString(reference)) {
			count++
			distinct[reference] = true
			lengths[strings.Count(reference, "/")+strings.Count(strings.ToLower(reference), "%2f")] = true
		}
	}
	if s.ids > 1 { // the same pointer may then start in several places
		return count, min(count, s.depth)
	}
	return len(distinct), len(lengths)
}

func (s *shape) visit(v document.Value, name string, depth, pointerBytes int) {
	const stepsPerValue, stepsPerSubschema, stepsPerLevel, stepsPerNumber = 300, 2000, 150, 500
	s.meter.Spend(stepsPerValue + 20*depth + pointerBytes)
	switch v.Kind() {
	case document.Number:
		exponent := v.Decimal().Exponent
		s.meter.Spend(stepsPerNumber + 30*(v.Len()+max(exponent, -exponent)))
	case document.String:
		s.meter.Spend(4 * v.Len())
		s.noteString(name, v.Text())
	case document.Array:
		for i := range v.Len() {
			if slices.Contains(takesMany, name) {
				s.payIfMisplaced(v.Item(i), depth)
			}
			s.visit(v.Item(i), "", depth+1, pointerBytes+len("/1000"))
		}
		s.payForUniqueness(name, v)
	case document.Object, document.Boolean:
		s.meter.Spend(stepsPerSubschema + stepsPerLevel*depth + pointerBytes*(4+depth))
		s.subschemas, s.pointerBytes, s.depth = s.subschemas+1, s.pointerBytes+pointerBytes, max(s.depth, depth)
		for i := 0; v.Kind() == document.Object && i < v.Len(); i++ {
			key, member := v.Member(i)
			if name != "items" && slices.Contains(takesMany, name) || slices.Contains(takesOne, key.Text()) {
				s.payIfMisplaced(member, depth)
			}
			s.visit(member, key.Text(), depth+1, pointerBytes+1+3*key.Len()) // a name may be escaped
		}
	}
}

// The keywords whose value is a subschema, and those whose items or members are.
var (
	takesOne = strings.Fields(`not if then else items additionalItems unevaluatedItems contains
		additionalProperties unevaluatedProperties propertyNames contentSchema`)
	takesMany = strings.Fields(`allOf anyOf oneOf items prefixItems properties patternProperties
		$defs definitions dependencies dependentSchemas`)
)

// payIfMisplaced allows for a value that stands where a subschema should. The
// library keeps a fault, with its whole path, for each vocabulary that it breaks.
func (s *shape) payIfMisplaced(v document.Value, depth int) {
	const bytesPerFault, bytesPerLevel = 4000, 1000
	if v.Kind() != document.Object && v.Kind() != document.Boolean {
		s.meter.Allocate(bytesPerFault + bytesPerLevel*depth)
	}
}

func (s *shape) noteString(name, text string) {
	switch name {
	case "$id", "id":
		s.ids, s.idBytes, s.longestID = s.ids+1, s.idBytes+len(text), max(s.longestID, len(text))
	case "$ref", "$dynamicRef", "$recursiveRef":
		s.references = append(s.references, text)
		s.dynamic = s.dynamic || name != "$ref" || strings.Contains(text, "json-schema.org")
	case "$schema":
		s.oldDraft = s.oldDraft || strings.Contains(text, "draft-0")
	case "$anchor", "$dynamicAnchor":
		s.anchors++
	}
}

// payForUniqueness allows for a draft that wants an array's items to differ. The
// library's hash does not tell some arrays and objects apart, and it then compares each pair.
func (s *shape) payForUniqueness(name string, array document.Value) {
	switch name {
	case "allOf", "anyOf", "oneOf", "prefixItems", "items", "examples":
		return
	}
	const stepsPerComparedValue, comparedInPairsUpTo = 150, 20
	rivals, weight := 0, 0
	for i := range array.Len() {
		if item := array.Item(i); item.Kind() >= document.Array || item.Kind() == document.Number && array.Len() <= comparedInPairsUpTo {
			rivals, weight = rivals+1, weight+weightOf(item)
		}
	}
	s.meter.Spend(max(rivals-1, 0) * weight * stepsPerComparedValue)
}

// weightOf counts the values within v, and a long one as several.
func weightOf(v document.Value) int {
	weight := 1
	switch v.Kind() {
	case document.Array:
		for i := range v.Len() {
			weight += weightOf(v.Item(i))
		}
	case document.Object:
		for i := range v.Len() {
			name, member := v.Member(i)
			weight += name.Len()/1000 + weightOf(member)
		}
	case document.Number:
		exponent := v.Decimal().Exponent
		weight += (v.Len() + max(exponent, -exponent)) / 30
	default:
		weight += v.Len() / 1000
	}
	return weight
}
