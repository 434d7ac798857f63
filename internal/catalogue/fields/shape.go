package fields

import (
	"cmp"
	"slices"

	"example.com/postrider/internal/values/jsontree"
)

// shape is all the schemas that hold for one value, the nearest first.
type shape []*jsontree.Node

// gather follows references and allOf.
func (w *walk) gather(schemas ...*jsontree.Node) (s shape) {
	seen := map[*jsontree.Node]bool{nil: true}
	var add func(*jsontree.Node)
	add = func(schema *jsontree.Node) {
		if w.steps++; seen[schema] || schema.Is(jsontree.Array) || w.steps > maxSteps {
			return
		}
		seen[schema], s = true, append(s, schema)
		for _, keyword := range []string{"$ref", "$dynamicRef", "$recursiveRef"} {
			if reference := schema.Get(keyword); reference != nil {
				add(w.targetOf(reference))
			}
		}
		for _, part := range schema.Get("allOf").Children() {
			add(part)
		}
	}
	for _, schema := range schemas {
		add(schema)
	}
	return s
}

func (w *walk) targetOf(reference *jsontree.Node) *jsontree.Node {
	target, known := w.targets[reference]
	if !known {
		target, _ = w.document.Resolve(reference) // Only a draft's own schema is not found, and stays undescribed.
		w.targets[reference] = target
	}
	return target
}

// alternativesOf returns the options of each oneOf and anyOf.
func (w *walk) alternativesOf(s shape) (lists [][]shape) {
	for _, list := range slices.Concat(s.each("oneOf"), s.each("anyOf")) {
		var options []shape
		for _, option := range list.Children() {
			if w.steps <= maxSteps {
				options = append(options, w.gather(option))
			}
		}
		lists = append(lists, options)
	}
	return lists
}

// each returns every value of a keyword.
func (s shape) each(keyword string) (values []*jsontree.Node) {
	for _, schema := range s {
		if value := schema.Get(keyword); value != nil {
			values = append(values, value)
		}
	}
	return values
}

func (s shape) first(keyword string) *jsontree.Node { return cmp.Or(s.each(keyword)...) }

// within returns the members or items of every value of a keyword.
func (s shape) within(keyword string) (children []*jsontree.Node) {
	for _, value := range s.each(keyword) {
		children = append(children, value.Children()...)
	}
	return children
}

// basesFirst puts the schemas that extend others last, so that an inherited id leads the fields.
func (s shape) basesFirst() shape {
	var bases, extending shape
	for _, schema := range s {
		if schema.Get("allOf") != nil || schema.Get("$ref") != nil {
			extending = append(extending, schema)
		} else {
			bases = append(bases, schema)
		}
	}
	slices.Reverse(extending)
	return slices.Concat(bases, extending)
}

// holders are the schemas that may give the value fields. Two values with the same holders have the same fields.
func (s shape) holders() shape {
	return slices.DeleteFunc(slices.Clone(s), func(schema *jsontree.Node) bool {
		return !slices.ContainsFunc([]string{"properties", "patternProperties", "additionalProperties", "items", "prefixItems", "oneOf", "anyOf", "required"},
			func(keyword string) bool { return len(schema.Get(keyword).Children()) > 0 })
	})
}

// title is what the author calls the shape: its title, or the name of its definition.
func (s shape) title() string {
	title := s.first("title").Str()
	for i := 0; title == "" && i < len(s); i++ {
		if parent := s[i].Parent; parent != nil && (parent.Name == "$defs" || parent.Name == "definitions") {
			title = s[i].Name
		}
	}
	return clip(title, maxName)
}

func isFalse(schema *jsontree.Node) bool { return schema.Is(jsontree.Boolean) && !schema.IsTrue() }
