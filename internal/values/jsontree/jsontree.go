// Package jsontree holds JSON as its author wrote it, for reading and rewriting
// documents: members keep their order, and numbers their digits.
package jsontree

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Kind is one of JSON's six types.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Boolean
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// Node is one value. The methods that read take nil for a value that is missing.
type Node struct {
	Kind Kind
	Text string // a string's content, or another scalar as it is spelt
	// Name is its name or its index in Parent, which is nil at the root.
	Name   string
	Parent *Node

	children []*Node
	byName   map[string]*Node // only of an object with many members
}

// Text returns a string.
func Text(text string) *Node { return &Node{Kind: String, Text: text} }

// List returns an array of the items.
func List(items ...*Node) *Node {
	list := &Node{Kind: Array}
	for _, item := range items {
		list.Append(item)
	}
	return list
}

// Append adds an item to an array.
func (n *Node) Append(item *Node) { n.Add(strconv.Itoa(len(n.children)), item) }

// Add gives an object a member that it does not have yet, and returns the object.
func (n *Node) Add(name string, member *Node) *Node {
	const many = 16
	member.Name, member.Parent = name, n
	n.children = append(n.children, member)
	if n.byName != nil {
		n.byName[name] = member
	} else if n.Kind == Object && len(n.children) > many {
		n.byName = map[string]*Node{}
		for _, child := range n.children {
			n.byName[child.Name] = child
		}
	}
	return n
}

// Is reports whether the value is there, and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsTrue reports whether the value is true.
func (n *Node) IsTrue() bool { return n.Is(Boolean) && n.Text == "true" }

// Str returns a string's content, and nothing for any other value.
func (n *Node) Str() string {
	if !n.Is(String) {
		return ""
	}
	return n.Text
}

// Children returns an array's items or an object's members.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Get returns an object's member, or an array's item by its index.
func (n *Node) Get(name string) *Node {
	switch {
	case n.Is(Array):
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(n.children) {
			return n.children[i]
		}
	case n.Is(Object) && n.byName != nil:
		return n.byName[name]
	case n.Is(Object):
		if i := slices.IndexFunc(n.children, func(child *Node) bool { return child.Name == name }); i >= 0 {
			return n.children[i]
		}
	}
	return nil
}

// Upwards yields the value, and then all that hold it.
func (n *Node) Upwards() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil && yield(at); {
			at = at.Parent
		}
	}
}

var (
	escapes   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapes = strings.NewReplacer("~1", "/", "~0", "~")
)

// At returns what a JSON Pointer names below the value.
func (n *Node) At(pointer string) *Node {
	for _, token := range strings.Split(pointer, "/")[1:] {
		n = n.Get(unescapes.Replace(token))
	}
	return n
}

// PointerFrom returns the JSON Pointer that leads from root to the value, if root holds it.
func (n *Node) PointerFrom(root *Node) (pointer string, within bool) {
	var tokens []string
	for at := range n.Upwards() {
		if at == root {
			slices.Reverse(tokens)
			return strings.Join(tokens, ""), true
		}
		tokens = append(tokens, "/"+escapes.Replace(at.Name))
	}
	return "", false
}

// Equal reports whether two values differ in nothing but the order of their members.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Text == b.Text && len(a.children) == len(b.children) &&
		!slices.ContainsFunc(a.children, func(child *Node) bool { return !Equal(child, b.Get(child.Name)) })
}
