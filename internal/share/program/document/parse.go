package document

import (
	"bytes"
	"errors"
	"sort"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxSource keeps every span within a node's 29 bits, even if each byte becomes U+FFFD.
const maxSource = 128 << 20

// Parse reads one JSON value. Of members with the same name, the last counts.
func Parse(source []byte) (*Document, error) { return parse(source, false) }

// ParseSpelled is Parse that also keeps each number's [Value.Spelling].
func ParseSpelled(source []byte) (*Document, error) { return parse(source, true) }

func parse(source []byte, spelled bool) (*Document, error) {
	if len(source) > maxSource {
		return nil, errors.New("is too large to parse")
	}
	// Every value but the root follows one of these.
	most := 1
	for _, mark := range []byte("[{,:") {
		most += bytes.Count(source, []byte{mark})
	}
	p := parser{
		decoder: jsontext.NewDecoder(bytes.NewBuffer(source), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
		nodes:   make([]node, most),
		closed:  most,
		spelled: spelled,
	}
	p.text.Grow(len(source))
	if err := p.value(); err != nil {
		return nil, err
	}
	return &Document{nodes: p.nodes, text: p.text.String(), HasVastNumber: p.hasVastNumber}, nil
}

// parser fills one slice from both ends. The children of open containers are
// stacked at the front, and move to the back together when their container closes.
type parser struct {
	decoder       *jsontext.Decoder
	nodes         []node
	open, closed  int
	text          strings.Builder
	scratch       []byte
	members       members
	hasVastNumber bool
	spelled       bool
}

func (p *parser) push(n node) {
	p.nodes[p.open] = n
	p.open++
}

func (p *parser) value() error {
	switch p.decoder.PeekKind() {
	case '[':
		return p.container(Array, ']')
	case '{':
		return p.container(Object, '}')
	}
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return err
	}
	kind, text := Boolean, []byte(raw)
	switch raw.Kind() {
	case 'n':
		kind = Null
	case '"':
		// The decoder has checked the string. What is left to report is bad UTF-8, which is replaced.
		p.scratch, _ = jsontext.AppendUnquote(p.scratch[:0], text)
		kind, text = String, p.scratch
	case '0':
		var vast bool
		p.scratch, vast = appendNumber(p.scratch[:0], text)
		p.hasVastNumber = p.hasVastNumber || vast
		kind, text = Number, p.scratch
	}
	p.push(newNode(kind, p.text.Len(), len(text)))
	p.text.Write(text)
	if kind == Number && p.spelled {
		p.text.Write(raw)
		p.text.WriteByte(' ')
	}
	if len(text) == 0 {
		p.text.WriteByte(' ') // so that a later name always starts later
	}
	return nil
}

func (p *parser) container(kind Kind, end jsontext.Kind) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	first := p.open
	for p.decoder.PeekKind() != end {
		if err := p.value(); err != nil {
			return err
		}
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	children := p.nodes[first:p.open]
	length := len(children)
	if kind == Object {
		p.members = members{children, p.text.String()}
		children = p.members.inOrder()
		length = len(children) / 2
	}
	p.open, p.closed = first, p.closed-len(children)
	copy(p.nodes[p.closed:], children)
	p.push(newNode(kind, p.closed, length))
	return nil
}

// members sorts an object's pairs of nodes by name, and then by their place in the text.
type members struct {
	nodes []node
	text  string
}

func (m *members) name(i int) string { return m.nodes[2*i].in(m.text) }
func (m *members) Len() int          { return len(m.nodes) / 2 }

func (m *members) Less(i, j int) bool {
	order := strings.Compare(m.name(i), m.name(j))
	return order < 0 || order == 0 && m.nodes[2*i].start < m.nodes[2*j].start
}

func (m *members) Swap(i, j int) {
	m.nodes[2*i], m.nodes[2*j] = m.nodes[2*j], m.nodes[2*i]
	m.nodes[2*i+1], m.nodes[2*j+1] = m.nodes[2*j+1], m.nodes[2*i+1]
}

// inOrder returns the sorted pairs, with only the last of each name.
func (m *members) inOrder() []node {
	sort.Sort(m)
	kept := m.nodes[:0]
	for i := range m.Len() {
		if i+1 == m.Len() || m.name(i) != m.name(i+1) {
			kept = append(kept, m.nodes[2*i], m.nodes[2*i+1])
		}
	}
	return kept
}
