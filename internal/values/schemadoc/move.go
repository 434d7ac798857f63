package schemadoc

import (
	"fmt"
	"net/url"
	"strings"

	"example.com/postrider/internal/values/jsontree"
)

// maxExtracted is in values, and far above any schema that can be saved.
const maxExtracted = 1_000_000

// Embed returns the schema as it must be to stand at pointer in a larger document.
//
// Every reference becomes a pointer from that document's root, and ids and anchors
// go: few tools know them, and those of two schemas could clash. A schema that
// needs its ids stays as it is, and is given one if it has none.
func Embed(schema *jsontree.Node, pointer string) *jsontree.Node {
	d := New(schema)
	r := d.reachOf(schema)
	if r.needsIDs {
		if schema.Get(d.idKeyword) == nil {
			schema.Add(d.idKeyword, jsontree.Text("https://schemas.invalid"+pointer))
		}
		return schema
	}
	c := copier{Document: d, reach: r, locate: func(target *jsontree.Node) string {
		below, _ := target.PointerFrom(schema)
		return pointer + below
	}}
	return c.copy(schema)
}

// Extract returns a schema of the document as one that stands alone, with all that
// it refers to under $defs. With oldDialect, it reads the schema as OpenAPI 3.0 does.
func (d *Document) Extract(schema *jsontree.Node, oldDialect bool) (*jsontree.Node, error) {
	r := d.reachOf(schema)
	if r.fault != nil {
		return nil, r.fault
	}
	if r.needsIDs && d.addresses[schema] != nil && r.staysWithin(schema) {
		return schema, nil
	}
	defs := definitions{own: schema.Get("$defs"), names: map[*jsontree.Node]string{}, taken: map[string]bool{}}
	c := copier{Document: d, reach: r, oldDialect: oldDialect, locate: func(target *jsontree.Node) string {
		// Translating from the old dialect may move a schema's parts.
		if below, within := target.PointerFrom(schema); within && (below == "" || !oldDialect) {
			return below
		}
		return "/$defs/" + defs.nameOf(target)
	}}
	alone := c.copy(schema)
	for i := 0; i < len(defs.wanted); i++ { // Copying one may add more.
		if c.copied > maxExtracted {
			return nil, fmt.Errorf("is too large: with all that it refers to, it has over %d values", maxExtracted)
		}
		if alone.Get("$defs") == nil {
			alone.Add("$defs", &jsontree.Node{Kind: jsontree.Object})
		}
		alone.Get("$defs").Add(defs.names[defs.wanted[i]], c.copy(defs.wanted[i]))
	}
	return alone, nil
}

func (r reach) staysWithin(schema *jsontree.Node) bool {
	for _, target := range r.targets {
		if _, within := target.PointerFrom(schema); !within {
			return false
		}
	}
	return true
}

// definitions names the schemas that must be brought along.
type definitions struct {
	own    *jsontree.Node // the $defs that the schema has already
	wanted []*jsontree.Node
	names  map[*jsontree.Node]string
	taken  map[string]bool
}

func (d *definitions) nameOf(target *jsontree.Node) string {
	if d.names[target] == "" {
		name := FreeName(target.Name, func(name string) bool { return d.taken[name] || d.own.Get(name) != nil })
		d.wanted, d.names[target], d.taken[name] = append(d.wanted, target), name, true
	}
	return d.names[target]
}

// FreeName returns a name like the wish that is not taken, and has only the characters that OpenAPI allows a component.
func FreeName(wish string, taken func(string) bool) string {
	plain := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, wish)
	name := plain
	for n := 2; name == "" || taken(name); n++ {
		name = fmt.Sprintf("%s_%d", plain, n)
	}
	return name
}

// copier copies schemas, and points each reference at where its target will be.
type copier struct {
	*Document
	reach
	locate     func(target *jsontree.Node) (pointer string)
	oldDialect bool
	copied     int
}

func (c *copier) copy(n *jsontree.Node) *jsontree.Node {
	c.copied++
	if target := c.targets[n]; target != nil {
		return jsontree.Text("#" + (&url.URL{Fragment: c.locate(target)}).EscapedFragment())
	}
	made := &jsontree.Node{Kind: n.Kind, Text: n.Text}
	for _, child := range n.Children() {
		if !c.schemas[n] || !c.drops(child) {
			made.Add(child.Name, c.copy(child))
		}
	}
	if c.schemas[n] && c.oldDialect {
		return modernise(made)
	}
	return made
}

func (c *copier) drops(keyword *jsontree.Node) bool {
	switch keyword.Name {
	case c.idKeyword, "$anchor":
		return true
	case "$dynamicAnchor":
		return !c.needsIDs
	case "$schema": // OpenAPI's dialect is draft 2020-12, with keywords that only describe.
		return strings.HasPrefix(keyword.Str(), "https://spec.openapis.org/")
	}
	return false
}
