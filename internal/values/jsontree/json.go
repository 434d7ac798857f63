package jsontree

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// Parse reads one JSON value. It refuses a name that an object has twice.
func Parse(text []byte) (*Node, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	root, err := read(decoder)
	if err != nil {
		return nil, err
	}
	end := decoder.InputOffset()
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, &jsontext.SyntacticError{ByteOffset: end, Err: errors.New("more follows the end of the value")}
	}
	return root, nil
}

func read(decoder *jsontext.Decoder) (*Node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return readChildren(decoder, &Node{Kind: Object}, '}')
	case '[':
		return readChildren(decoder, &Node{Kind: Array}, ']')
	case '"':
		return Text(token.String()), nil
	case '0':
		return &Node{Kind: Number, Text: token.String()}, nil
	case 'n':
		return &Node{Kind: Null, Text: "null"}, nil
	default:
		return &Node{Kind: Boolean, Text: token.String()}, nil
	}
}

func readChildren(decoder *jsontext.Decoder, n *Node, end jsontext.Kind) (*Node, error) {
	for decoder.PeekKind() != end {
		child, err := read(decoder)
		if err != nil {
			return nil, err
		}
		if n.Kind == Array {
			n.Append(child)
			continue
		}
		member, err := read(decoder)
		if err != nil {
			return nil, err
		}
		n.Add(child.Text, member)
	}
	_, err := decoder.ReadToken()
	return n, err
}

// JSON returns the value with no white space, or nil if it is missing.
func (n *Node) JSON() []byte {
	if n == nil {
		return nil
	}
	return n.appendTo(nil)
}

func (n *Node) appendTo(text []byte) []byte {
	switch n.Kind {
	case String:
		return appendQuoted(text, n.Text)
	case Array:
		return append(n.appendChildren(append(text, '[')), ']')
	case Object:
		return append(n.appendChildren(append(text, '{')), '}')
	default:
		return append(text, n.Text...)
	}
}

func (n *Node) appendChildren(text []byte) []byte {
	for i, child := range n.children {
		if i > 0 {
			text = append(text, ',')
		}
		if n.Kind == Object {
			text = append(appendQuoted(text, child.Name), ':')
		}
		text = child.appendTo(text)
	}
	return text
}

func appendQuoted(text []byte, content string) []byte {
	text, _ = jsontext.AppendQuote(text, content) // It replaces what is not UTF-8, and only then fails.
	return text
}
