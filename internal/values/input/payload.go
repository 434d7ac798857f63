package input

import (
	"bytes"
	"errors"
	"reflect"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/internal/values/problem"
)

func withinPayload(pointer jsontext.Pointer) bool {
	return jsontext.Pointer("/payload").Contains(pointer)
}

// decodeLoosePayload lets a payload repeat a name or hold half a surrogate
// pair, as JavaScript's strings do: it is the producer's own business. The
// fields around it stay strict, or two different keys could be read as one.
func decodeLoosePayload(body []byte, into any) error {
	if at := firstNonUTF8(body); at >= 0 {
		return &jsontext.SyntacticError{ByteOffset: int64(at), Err: errors.New("invalid UTF-8")}
	}
	loose := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	reflect.ValueOf(into).Elem().SetZero()
	if err := json.Unmarshal(body, into, json.RejectUnknownMembers(true), loose); err != nil {
		return err
	}
	return json.Unmarshal(blankPayload(body, loose), new(Raw))
}

func firstNonUTF8(body []byte) int {
	for at := 0; at < len(body); {
		r, size := utf8.DecodeRune(body[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
	return -1
}

// blankPayload overwrites the payload in a copy of a valid body, and leaves
// every other byte at its offset.
func blankPayload(body []byte, loose jsontext.Options) []byte {
	blanked := bytes.Clone(body)
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body), loose)
	_, _ = decoder.ReadToken() // the opening brace
	for decoder.PeekKind() == '"' {
		name, _ := decoder.ReadToken()
		isPayload := name.String() == "payload"
		if value, _ := decoder.ReadValue(); isPayload {
			copy(blanked[int(decoder.InputOffset())-len(value):], bytes.Repeat([]byte("1"), len(value)))
		}
	}
	return blanked
}

// MaxDepth is how deep a payload may nest.
const MaxDepth = 256

// TooDeep reports whether valid JSON nests deeper than MaxDepth.
func TooDeep(value []byte) bool {
	// Counting is many times faster than walking, and settles most payloads.
	return bytes.Count(value, []byte("{"))+bytes.Count(value, []byte("[")) > MaxDepth && nesting(value) > MaxDepth
}

func nesting(value []byte) int {
	depth, deepest, inString := 0, 0, false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		}
	}
	return deepest
}

// Payload checks a payload that comes alone, not as a field of a JSON body.
func Payload(text []byte) (Raw, error) {
	text = bytes.TrimPrefix(text, byteOrderMark)
	var value Raw
	err := json.Unmarshal(text, &value, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(utf8.Valid(text)))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line, column := position(text, syntax.ByteOffset)
		return nil, problem.Invalid("payload", "is not valid JSON at line %d, column %d: %v", line, column, syntax.Err)
	}
	return value, err
}
