package catalogue

import (
	"encoding/binary"
	"encoding/json"
	"math"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/meter"
)

// choices are the values that an enum or a const allows.
type choices struct {
	keys    map[string]bool
	longest int
	words   string
}

const noLimit = math.MaxInt

// cutShort stands for the content of a value that is too long. It is neither a kind nor a byte of UTF-8.
const cutShort = 0xff

func newChoices(values []any) *choices {
	array := arrayOf(values)
	allowed := &choices{keys: make(map[string]bool, len(values))}
	c := checker{Meter: meter.New(noLimit)} // the estimate for compiling has paid
	for i := range values {
		c.key = c.appendKey(c.key[:0], array.Item(i), noLimit)
		allowed.keys[string(c.key)], allowed.longest = true, max(allowed.longest, len(c.key))
	}
	text, _ := json.Marshal(values) // they were read from JSON
	if allowed.words = clip(string(text[1 : len(text)-1])); len(values) != 1 {
		allowed.words = "one of " + allowed.words
	}
	return allowed
}

// appendKey writes bytes that are the same for two values exactly if they are equal.
// It stops early, with a key that is no value's, once that would be longer than limit.
func (c *checker) appendKey(key []byte, v document.Value, limit int) []byte {
	c.Spend(2)
	if need := len(key) + 2 + binary.MaxVarintLen32 + min(v.Len(), limit); need > cap(key) {
		c.Allocate(2 * need)
		key = append(make([]byte, 0, 2*need), key...)
	}
	key = binary.AppendUvarint(append(key, byte(v.Kind())), uint64(v.Len()))
	switch {
	case v.Len() > limit-len(key):
		return append(key, cutShort)
	case v.Kind() == document.Array:
		for i := 0; i < v.Len() && len(key) <= limit; i++ {
			key = c.appendKey(key, v.Item(i), limit)
		}
	case v.Kind() == document.Object:
		for i := 0; i < v.Len() && len(key) <= limit; i++ {
			name, value := v.Member(i)
			key = c.appendKey(c.appendKey(key, name, limit), value, limit)
		}
	default:
		c.Spend(2 * v.Len() / comparedPerStep)
		return append(key, v.Text()...)
	}
	return key
}
