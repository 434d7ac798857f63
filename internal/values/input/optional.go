package input

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Optional is a field of an edit: left out, set to null, or given a value.
type Optional[T any] struct {
	Given bool
	Value *T // nil for null
}

// Set returns an Optional that holds value.
func Set[T any](value T) Optional[T] { return Optional[T]{Given: true, Value: &value} }

// Apply writes the value to target. Null writes the default, and a field that
// was left out writes nothing.
func (o Optional[T]) Apply(target *T, byDefault T) {
	switch {
	case o.Value != nil:
		*target = *o.Value
	case o.Given:
		*target = byDefault
	}
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *Optional[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	o.Given = true
	return json.UnmarshalDecode(decoder, &o.Value)
}
