package filter

import (
	"fmt"
	"math/bits"
	"reflect"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"example.com/postrider/internal/share/program/document"
)

// valueOf shows a part of the payload to CEL, without copying what it holds.
// A whole number is an int or a uint if it fits, however it was spelled.
func (e *evaluation) valueOf(v document.Value) ref.Val {
	switch v.Kind() {
	case document.Boolean:
		return types.Bool(v.Text() == "true")
	case document.Number:
		if e.transforms() {
			return e.keepSpelling(v)
		}
		return e.numberOf(v)
	case document.String:
		e.Spend(stepsPerValue)
		return types.String(v.Text())
	case document.Array:
		e.Spend(stepsPerContainer)
		return &payloadList{container{e, v}}
	case document.Object:
		e.Spend(stepsPerContainer)
		return &payloadMap{container{e, v}}
	}
	return types.NullValue
}

func (e *evaluation) numberOf(v document.Value) ref.Val {
	e.Spend(stepsPerValue + v.Len()/4)
	decimal := v.Decimal()
	if magnitude, fits := decimal.Magnitude(); fits {
		return integer{decimal.Negative, magnitude}.value()
	}
	e.Spend(stepsToParseDouble(decimal))
	double, _ := strconv.ParseFloat(v.Text(), 64) // one out of range comes back as an infinity
	return types.Double(double)
}

// container is what the payload's lists and maps have in common.
type container struct {
	e     *evaluation
	value document.Value
}

func (c *container) Size() ref.Val     { return types.Int(c.value.Len()) }
func (c *container) IsZeroValue() bool { return c.value.Len() == 0 }
func (c *container) Value() any        { return c.value }

func (c *container) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("a JSON %v cannot become a %v", c.value.Kind(), to)
}

func convertContainer(from ref.Val, to ref.Type) ref.Val {
	switch to {
	case from.Type():
		return from
	case types.TypeType:
		return from.Type().(ref.Val)
	}
	return types.NewErr("type conversion error from '%s' to '%s'", from.Type(), to)
}

// payloadList is an array of the payload.
type payloadList struct{ container }

var _ traits.Lister = (*payloadList)(nil)

func (l *payloadList) Type() ref.Type                    { return types.ListType }
func (l *payloadList) ConvertToType(to ref.Type) ref.Val { return convertContainer(l, to) }
func (l *payloadList) Equal(other ref.Val) ref.Val       { return types.Bool(l.e.equal(l, other)) }
func (l *payloadList) Contains(item ref.Val) ref.Val     { return l.e.in(item, l) }
func (l *payloadList) Add(other ref.Val) ref.Val         { return l.e.add(l, other) }
func (l *payloadList) item(i int) ref.Val                { return l.e.valueOf(l.value.Item(i)) }
func (l *payloadList) Iterator() traits.Iterator {
	return &iterator{Val: l, length: l.value.Len(), at: l.item}
}

func (l *payloadList) Get(index ref.Val) ref.Val {
	i, ok := byValue(index).(types.Int)
	if !ok || i < 0 || int(i) >= l.value.Len() {
		return types.NewErr("index out of bounds: %v", index)
	}
	return l.item(int(i))
}

// Fold is how cel-go loops over a list. It passes on only the items.
func (l *payloadList) Fold(folder traits.Folder) {
	for i := 0; i < l.value.Len() && folder.FoldEntry(nil, l.item(i)); i++ {
	}
}

// payloadMap is an object of the payload. Its keys come in order.
type payloadMap struct{ container }

var _ traits.Mapper = (*payloadMap)(nil)

func (m *payloadMap) Type() ref.Type                    { return types.MapType }
func (m *payloadMap) ConvertToType(to ref.Type) ref.Val { return convertContainer(m, to) }
func (m *payloadMap) Equal(other ref.Val) ref.Val       { return types.Bool(m.e.equal(m, other)) }
func (m *payloadMap) Contains(key ref.Val) ref.Val      { return m.e.in(key, m) }
func (m *payloadMap) Iterator() traits.Iterator {
	return &iterator{Val: m, length: m.value.Len(), at: m.key}
}

func (m *payloadMap) key(i int) ref.Val {
	name, _ := m.value.Member(i)
	return m.e.valueOf(name)
}

func (m *payloadMap) Find(key ref.Val) (ref.Val, bool) {
	name, ok := key.(types.String)
	if !ok {
		return nil, false
	}
	m.e.Spend(bits.Len(uint(m.value.Len())) * (1 + len(name)/comparedPerStep))
	value, found := m.value.Find(string(name))
	if !found {
		m.e.Spend(stepsPerMissingKey)
		return nil, false
	}
	return m.e.valueOf(value), true
}

func (m *payloadMap) Get(key ref.Val) ref.Val {
	if value, found := m.Find(key); found {
		return value
	}
	return types.NewErr("no such key: %v", key)
}

// Fold is how cel-go loops over a map. It passes on only the keys.
func (m *payloadMap) Fold(folder traits.Folder) {
	for i := 0; i < m.value.Len() && folder.FoldEntry(m.key(i), nil); i++ {
	}
}

// iterator goes over a list's items or a map's keys. cel-go wants it to be a value, so it embeds its container.
type iterator struct {
	ref.Val
	next, length int
	at           func(int) ref.Val
}

func (it *iterator) HasNext() ref.Val { return types.Bool(it.next < it.length) }

func (it *iterator) Next() ref.Val {
	it.next++
	return it.at(it.next - 1)
}
