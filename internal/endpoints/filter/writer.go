package filter

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/internal/share/program/document"
)

// writer turns a value into compact JSON, with members in the order of their names.
// It pays as it goes, since a small value may refer to a large one many times over.
type writer struct {
	e     *evaluation
	bytes []byte
}

// makeRoom ends the run if the output would pass its limit.
func (w *writer) makeRoom(more int) {
	needed, limit := len(w.bytes)+more, baseOutput+outputPerByte*w.e.event.bytes
	if needed > limit {
		w.e.Stop(fmt.Sprintf("%d bytes of output", limit))
	}
	if needed > cap(w.bytes) {
		const least = 128
		room := min(max(needed, 2*cap(w.bytes), least), limit)
		w.e.Allocate(room)
		w.bytes = append(make([]byte, 0, room), w.bytes...)
	}
}

func (w *writer) write(text string) {
	w.makeRoom(len(text))
	w.bytes = append(w.bytes, text...)
}

func (w *writer) quote(text string) {
	w.e.Spend(len(text) / scannedPerStep)
	length := len(`""`) + len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"', c == '\\', c == '\n', c == '\r', c == '\t', c == '\b', c == '\f':
			length++
		case c < ' ':
			length += len(`u0000`)
		}
	}
	w.makeRoom(length)
	w.bytes, _ = jsontext.AppendQuote(w.bytes, text) // CEL's strings are valid UTF-8
}

// value returns an error that names what JSON cannot hold.
func (w *writer) value(v ref.Val) error {
	w.e.Spend(2 * stepsPerValue)
	switch v := v.(type) {
	case types.String:
		w.quote(string(v))
	case spelledNumber:
		w.write(v.spelling)
	case types.Int:
		w.write(strconv.FormatInt(int64(v), 10))
	case types.Uint:
		w.write(strconv.FormatUint(uint64(v), 10))
	case types.Double:
		return w.double(float64(v))
	case types.Bool:
		w.write(strconv.FormatBool(bool(v)))
	case types.Null:
		w.write("null")
	case types.Bytes:
		w.e.Allocate(3 * len(v))
		w.quote(base64.StdEncoding.EncodeToString(v))
	case types.Timestamp, types.Duration:
		w.e.Spend(stepsToFormat)
		return w.value(v.ConvertToType(types.StringType))
	case *types.Optional:
		if !v.HasValue() {
			return w.value(types.NullValue)
		}
		return w.value(v.GetValue())
	case *payloadList:
		w.published(v.value)
	case *payloadMap:
		w.published(v.value)
	case traits.Lister:
		return w.list(v)
	case traits.Mapper:
		return w.object(v)
	default:
		return fmt.Errorf("a %s, which JSON cannot hold", v.Type().TypeName())
	}
	return nil
}

func (w *writer) double(n float64) error {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return fmt.Errorf("the number %v, which JSON cannot hold", n)
	}
	w.e.Spend(stepsToFormat)
	notation := byte('f')
	if size := math.Abs(n); size != 0 && (size < 1e-6 || size >= 1e21) { // as JavaScript chooses
		notation = 'e'
	}
	w.write(strconv.FormatFloat(n, notation, -1, 64))
	return nil
}

func (w *writer) list(list traits.Lister) error {
	w.write("[")
	for i := range lengthOf(list) {
		w.separate(i)
		if err := w.value(w.e.item(list, i)); err != nil {
			return err
		}
	}
	w.write("]")
	return nil
}

func (w *writer) object(object traits.Mapper) error {
	keys := w.e.sortedKeys(object)
	if at := slices.IndexFunc(keys, func(key ref.Val) bool { return key.Type() != types.StringType }); at >= 0 {
		return fmt.Errorf("a map with the key %v, and JSON's keys are strings", keys[at])
	}
	w.write("{")
	for i, key := range keys {
		w.separate(i)
		w.quote(string(key.(types.String)))
		w.write(":")
		if err := w.value(object.Get(key)); err != nil {
			return err
		}
	}
	w.write("}")
	return nil
}

// published writes a part of the payload.
func (w *writer) published(v document.Value) {
	w.e.Spend(stepsPerValue)
	switch v.Kind() {
	case document.String:
		w.quote(v.Text())
	case document.Number:
		w.write(v.Spelling())
	case document.Array:
		w.write("[")
		for i := range v.Len() {
			w.separate(i)
			w.published(v.Item(i))
		}
		w.write("]")
	case document.Object:
		w.write("{")
		for i := range v.Len() {
			name, value := v.Member(i)
			w.separate(i)
			w.quote(name.Text())
			w.write(":")
			w.published(value)
		}
		w.write("}")
	default:
		w.write(v.Text())
	}
}

func (w *writer) separate(place int) {
	if place > 0 {
		w.write(",")
	}
}
