package portal

import (
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/catalogue/fields"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

const (
	// bytesPerRow is about what a row takes in HTML, apart from its prose.
	bytesPerRow = 400
	// maxExample is how much of an example a page shows, in bytes.
	maxExample = 64 << 10
)

type cataloguePage struct {
	Base   string
	Groups []typeGroup
}

type typeGroup struct {
	Name  string // empty for the types that have no prefix
	Types []typeRow
}

type typeRow struct {
	Name, Link, Summary string
	Parts               []string // of the name, between which a line may break
	Deprecated          bool
}

func newTypeRow(t catalogue.EventType, base string) typeRow {
	return typeRow{
		Name: t.Name, Parts: strings.SplitAfter(t.Name, "."), Link: base + "/types/" + url.PathEscape(t.Name),
		Summary: display.Summary(t.Description), Deprecated: t.Deprecated,
	}
}

func catalogueView(rows []typeRow, base string) site.Page {
	byGroup := map[string][]typeRow{}
	for _, row := range rows {
		group := catalogue.Group(row.Name)
		byGroup[group] = append(byGroup[group], row)
	}
	list := cataloguePage{Base: base}
	for _, name := range slices.Sorted(maps.Keys(byGroup)) {
		if name != "" {
			list.Groups = append(list.Groups, typeGroup{name, byGroup[name]})
		}
	}
	if others := byGroup[""]; others != nil {
		list.Groups = append(list.Groups, typeGroup{Types: others})
	}
	return site.Page{Template: "catalogue", Title: "Event types", Data: list}
}

type typePage struct {
	Base, Name  string
	Deprecated  bool
	Description template.HTML
	// Payload is nil if the type has no schema.
	Payload    *fieldRow
	Fields     []fieldRow
	Partial    bool
	Example    string
	ExampleCut bool
}

type fieldRow struct {
	Parent, Name, Option, Type string
	Indent                     int
	Required, Deprecated       bool
	Description                template.HTML
	Values                     []string
	MoreValues                 int
	Rules                      []fieldRule
	SameAs                     string
	SameAsPayload, Cut         bool
}

type fieldRule struct{ Name, Value string }

func newTypePage(t catalogue.EventType, base string) (typePage, error) {
	p := typePage{Base: base, Name: t.Name, Deprecated: t.Deprecated, Description: display.Prose(t.Description)}
	p.Example, p.ExampleCut = showExample(t.Example)
	if t.Schema == nil {
		return p, nil
	}
	table, err := fields.Of(t.Schema)
	p.Payload, p.Fields, p.Partial = new(newFieldRow(table.Payload)), each(table.Rows, newFieldRow), table.Partial
	return p, err
}

func newFieldRow(f fields.Field) fieldRow {
	const deepestIndent = 4 // as the style sheet has it
	return fieldRow{
		Parent: f.Parent, Name: f.Name, Option: f.Option, Type: f.Type, Indent: min(f.Depth, deepestIndent),
		Required: f.Required, Deprecated: f.Deprecated, Description: display.Prose(f.Description), Values: f.Values, MoreValues: f.MoreValues,
		Rules:  each(f.Rules, func(r fields.Rule) fieldRule { return fieldRule(r) }),
		SameAs: f.SameAs, SameAsPayload: f.SameAs == fields.Root, Cut: f.Cut,
	}
}

// showExample indents an example, unless it is so deep that white space would bury it.
func showExample(example []byte) (shown string, cut bool) {
	const deepest = 50
	depth, deep := 0, false
	for _, c := range example { // Brackets within strings count too, which costs only the indenting.
		switch c {
		case '[', '{':
			depth++
			deep = deep || depth > deepest
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	if !deep && len(example) <= maxExample {
		if indented, err := jsontext.AppendFormat(nil, example, jsontext.WithIndent("  ")); err == nil {
			example = indented
		}
	}
	return strings.ToValidUTF8(string(example[:min(len(example), maxExample)]), ""), len(example) > maxExample
}

func (p typePage) page() site.Page {
	return site.Page{Template: "catalogue_type", Title: p.Name, Data: p}
}

func (p typePage) size() int {
	size := len(p.Description) + len(p.Example)
	for _, f := range p.Fields {
		size += bytesPerRow + len(f.Parent) + len(f.Description) + len(strings.Join(f.Values, "<code></code>"))
	}
	return size
}
