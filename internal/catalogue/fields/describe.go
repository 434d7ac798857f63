package fields

import (
	"cmp"
	"slices"
	"strings"

	"example.com/postrider/internal/values/jsontree"
)

// What one row may hold. Lengths are in bytes.
const (
	maxName        = 100
	maxDescription = 1000
	maxValues      = 30
	// maxNested is how far a row looks into items and alternatives for its type.
	maxNested = 3
)

// Rule is a limit on a field, such as "Minimum" and "1".
type Rule struct{ Name, Value string }

var ruleNames = []struct{ keyword, name string }{
	{"format", "Format"}, {"pattern", "Pattern"},
	{"minimum", "Minimum"}, {"exclusiveMinimum", "More than"}, {"maximum", "Maximum"}, {"exclusiveMaximum", "Less than"},
	{"multipleOf", "Multiple of"}, {"minLength", "Minimum length"}, {"maxLength", "Maximum length"},
	{"minItems", "Minimum items"}, {"maxItems", "Maximum items"}, {"default", "Default"},
}

// describe says what a value is, apart from where it stands and what it holds.
func (w *walk) describe(s shape) Field {
	f := Field{Type: cmp.Or(strings.Join(w.typesOf(s, 0), " or "), "any"), Deprecated: s.first("deprecated").IsTrue()}
	if only := w.onlyOption(s); only != nil {
		s = slices.Concat(s, only)
	}
	f.Description = clip(cmp.Or(s.first("description").Str(), s.first("title").Str()), maxDescription)
	for _, rule := range ruleNames {
		// In draft 4, an exclusive bound is a flag on the bound.
		if value := s.first(rule.keyword); value != nil && (rule.keyword == "default" || !value.Is(jsontree.Boolean)) {
			f.Rules = append(f.Rules, Rule{rule.name, cmp.Or(clip(value.Str(), maxName), brief(value))})
		}
	}
	values := w.valuesOf(s, 0)
	for _, value := range values[:min(len(values), maxValues)] {
		f.Values = append(f.Values, brief(value))
	}
	f.MoreValues = len(values) - len(f.Values)
	return f
}

// onlyOption returns the other alternative of a value that is one thing or null.
func (w *walk) onlyOption(s shape) shape {
	options := slices.DeleteFunc(slices.Concat(w.alternativesOf(s)...), isNull)
	if len(options) != 1 {
		return nil
	}
	return options[0]
}

func isNull(s shape) bool { return s.first("type").Str() == "null" }

// typesOf returns the types that the value may have, or none if it may have any.
func (w *walk) typesOf(s shape, nested int) (types []string) {
	add := func(names ...string) {
		for _, name := range names {
			if !slices.Contains(types, name) && len(types) < maxValues {
				types = append(types, name)
			}
		}
	}
	switch declared := s.first("type"); {
	case nested > maxNested:
	case declared.Is(jsontree.String):
		add(declared.Text)
	case declared != nil:
		for _, name := range declared.Children() {
			add(name.Text)
		}
	case s.first("properties") != nil:
		add("object")
	case s.first("items") != nil, s.first("prefixItems") != nil:
		add("array")
	default:
		values := slices.Concat(s.each("const"), s.first("enum").Children())
		w.steps += len(values) / maxValues
		for _, value := range values {
			add(value.Kind.String())
		}
		for _, option := range slices.Concat(w.alternativesOf(s)...) {
			add(w.typesOf(option, nested+1)...)
		}
	}
	if at := slices.Index(types, "array"); at >= 0 {
		switch items := w.typesOf(w.gather(s.each("items")...), nested+1); {
		case len(items) == 1:
			types[at] = "array of " + items[0]
		case len(items) > 1:
			types[at] = "array of (" + clip(strings.Join(items, " or "), maxName) + ")"
		}
	}
	return types
}

// valuesOf returns all that the value, or each of its items, may be. It returns none if they are not listed.
func (w *walk) valuesOf(s shape, nested int) (values []*jsontree.Node) {
	switch constant, listed := s.first("const"), s.first("enum"); {
	case constant != nil:
		return []*jsontree.Node{constant}
	case listed != nil:
		w.steps += len(listed.Children()) / maxValues
		return listed.Children()
	case nested == maxNested || w.steps > maxSteps:
		return nil
	case s.first("items") != nil:
		return w.valuesOf(w.gather(s.each("items")...), nested+1)
	}
	for _, option := range slices.Concat(w.alternativesOf(s)...) {
		more := w.valuesOf(option, nested+1)
		if len(more) == 0 && !isNull(option) {
			return nil
		}
		values = append(values, more...)
	}
	return values
}

// brief writes a value as JSON, and one that holds others only by its brackets.
func brief(value *jsontree.Node) string {
	switch {
	case value.Is(jsontree.String):
		return string(jsontree.Text(clip(value.Text, maxName)).JSON())
	case len(value.Children()) == 0:
		return clip(string(value.JSON()), maxName)
	case value.Is(jsontree.Array):
		return "[…]"
	default:
		return "{…}"
	}
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
