package shape

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/internal/endpoints/filter"
)

// What is read here was checked when it was published, or written by a transform. So the only
// error left is half of a surrogate pair, which a payload may hold and which becomes U+FFFD.

var loose = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func appendQuoted[Text string | []byte](to []byte, text Text) []byte {
	to, _ = jsontext.AppendQuote(to, text)
	return to
}

func asJSON(data filter.Output) jsontext.Value {
	if data.IsText {
		return appendQuoted(nil, data.Bytes)
	}
	return data.Bytes
}

// textOf returns a string's content, and any other value as compact JSON that is spelled as it was.
func textOf(value jsontext.Value) string {
	if value = bytes.TrimSpace(value); value.Kind() == '"' {
		text, _ := jsontext.AppendUnquote(nil, value)
		return string(text)
	}
	value = value.Clone()
	_ = value.Compact()
	return string(value)
}

// membersOf goes through an object in its own order. Each value is good until the next.
func membersOf(object jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(object), loose)
		_, _ = decoder.ReadToken() // the opening brace
		for decoder.PeekKind() == '"' {
			token, _ := decoder.ReadToken()
			name := token.String()
			if value, err := decoder.ReadValue(); err != nil || !yield(name, value) {
				return
			}
		}
	}
}
