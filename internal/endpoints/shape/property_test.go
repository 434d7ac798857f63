package shape_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/shape"
)

var (
	numbers = rapid.StringMatching(`-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,25})?([eE][+-]?[0-9]{1,3})?`)
	strs    = rapid.Map(rapid.String(), func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted)
	})
)

func drawValue(t *rapid.T, depth int) string {
	switch kind := rapid.IntRange(0, 2+min(depth, 2)).Draw(t, "kind"); kind {
	case 0:
		return numbers.Draw(t, "number")
	case 1:
		return strs.Draw(t, "string")
	case 2:
		return rapid.SampledFrom([]string{"true", "false", "null"}).Draw(t, "word")
	case 3:
		return "[" + drawMany(t, func() string { return drawValue(t, depth-1) }) + "]"
	}
	return drawObject(t, depth-1)
}

func drawObject(t *rapid.T, depth int) string {
	return "{" + drawMany(t, func() string { return strs.Draw(t, "name") + " : " + drawValue(t, depth) }) + "}"
}

func drawMany(t *rapid.T, draw func() string) string {
	parts := make([]string, rapid.IntRange(0, 6).Draw(t, "count"))
	for i := range parts {
		parts[i] = draw()
	}
	return strings.Join(parts, ", ")
}

// read keeps each number as it is spelled.
func read(t *rapid.T, text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

// identities take a payload apart in different ways, and put it together again.
var identities = []string{
	`payload`, `json(payload)`, `payload.without([])`, `{}.with(payload)`, `[{"a": payload.with({})}].map(x, x.a)[0]`,
	`"{" + payload.without([]).map(k, json(k) + ":" + json(payload[k])).join(",") + "}"`,
}

// A failure prints the seed that repeats it.
func TestBodiesAreExactAndAlwaysTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		event := eventWith(drawObject(t, 2))
		apply := func(s shape.Shape) []byte {
			body, err := s.Apply(t.Context(), event)
			if err != nil {
				t.Fatalf("%+v: %v", s, err)
			}
			return body.Content
		}
		for _, transform := range identities {
			if got := apply(shape.Shape{Transform: transform}); !reflect.DeepEqual(read(t, got), read(t, event.Payload)) {
				t.Fatalf("%s made %s of %s", transform, got, event.Payload)
			}
			for _, format := range endpoints.Formats {
				s := shape.Shape{Format: format, Transform: transform}
				if first, second := apply(s), apply(s); !bytes.Equal(first, second) {
					t.Fatalf("%+v gave %s, and then %s", s, first, second)
				}
			}
		}
		for _, format := range []string{shape.Envelope, shape.CloudEvents} {
			var wrapped struct{ Data json.RawMessage }
			if err := json.Unmarshal(apply(shape.Shape{Format: format}), &wrapped); err != nil || !bytes.Equal(wrapped.Data, event.Payload) {
				t.Fatalf("%s has the data %s (%v), want %s", format, wrapped.Data, err, event.Payload)
			}
		}
	})
}
