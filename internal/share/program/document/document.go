// Package document holds a parsed payload for filters and schemas to read.
//
// It takes 8 bytes for each value and one copy of the text. Equal values look
// the same however they were spelled: members are in the order of their names,
// strings are unescaped, and a number has one form.
package document

import (
	"sort"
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

// Document is a parsed JSON text. It never changes, so goroutines may share it.
type Document struct {
	nodes []node
	text  string
	// HasVastNumber is whether a number is longer than 1,000 characters, or has an exponent past 1,000.
	HasVastNumber bool
}

// node is a span of the text for a scalar, and a span of the nodes for an array
// or an object. An object's nodes are pairs of a name and a value.
type node struct{ start, lengthAndKind uint32 }

const kindBits = 3

func newNode(kind Kind, start, length int) node {
	return node{uint32(start), uint32(length)<<kindBits | uint32(kind)}
}

func (n node) length() int           { return int(n.lengthAndKind >> kindBits) }
func (n node) in(text string) string { return text[n.start:][:n.length()] }

// Value is a place in a document. Two Values are == if they are the same place.
type Value struct {
	document *Document
	index    int
}

// Root returns the whole of the document.
func (d *Document) Root() Value { return Value{document: d} }

func (v Value) node() node        { return v.document.nodes[v.index] }
func (v Value) child(i int) Value { return Value{v.document, int(v.node().start) + i} }

// Kind returns the value's type.
func (v Value) Kind() Kind { return Kind(v.node().lengthAndKind & (1<<kindBits - 1)) }

// Len returns the items of an array, the members of an object, or the bytes of a scalar's Text.
func (v Value) Len() int { return v.node().length() }

// Text returns a string's content, or the one spelling of another scalar.
func (v Value) Text() string { return v.node().in(v.document.text) }

// Spelling returns a number as it was written. The document must be from [ParseSpelled], which puts that after its Text.
func (v Value) Spelling() string {
	spelling, _, _ := strings.Cut(v.document.text[int(v.node().start)+v.Len():], " ")
	return spelling
}

// Item returns an array's item.
func (v Value) Item(i int) Value { return v.child(i) }

// Member returns an object's member, counted in the order of the names.
func (v Value) Member(i int) (name, value Value) { return v.child(2 * i), v.child(2*i + 1) }

// Find returns the object's member of that name.
func (v Value) Find(name string) (value Value, found bool) {
	i, found := sort.Find(v.Len(), func(i int) int { return strings.Compare(name, v.child(2*i).Text()) })
	return v.child(2*i + 1), found
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the JSON Pointer of the value. It searches the whole document.
func (v Value) Pointer() string {
	var tokens []string // from the value up to the root
	var search func(Value) bool
	search = func(at Value) bool {
		if at == v {
			return true
		}
		for i := 0; at.Kind() == Array && i < at.Len(); i++ {
			if search(at.Item(i)) {
				tokens = append(tokens, strconv.Itoa(i))
				return true
			}
		}
		for i := 0; at.Kind() == Object && i < at.Len(); i++ {
			if name, value := at.Member(i); name == v || search(value) {
				tokens = append(tokens, pointerEscapes.Replace(name.Text()))
				return true
			}
		}
		return false
	}
	search(v.document.Root())
	var pointer strings.Builder
	for i := len(tokens) - 1; i >= 0; i-- {
		pointer.WriteString("/" + tokens[i])
	}
	return pointer.String()
}
