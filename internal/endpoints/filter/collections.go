package filter

import (
	"cmp"
	"math/bits"
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// cel-go's own ==, in and + walk or join whole collections in one go. These pay for each item.

func (e *evaluation) equal(a, b ref.Val) bool {
	e.Spend(stepsPerComparison)
	a, b = withoutSpelling(a), withoutSpelling(b)
	switch a := a.(type) {
	case types.Int, types.Uint, types.Double:
		order, ordered := compareNumbers(a, b)
		return ordered && order == 0
	case types.String:
		other, ok := b.(types.String)
		e.Spend(min(len(a), len(other)) / comparedPerStep)
		return ok && a == other
	case types.Bytes:
		e.Spend(len(a) / comparedPerStep)
	case *types.Optional:
		if other, ok := b.(*types.Optional); ok && a.HasValue() && other.HasValue() {
			return e.equal(a.GetValue(), other.GetValue())
		}
	case traits.Lister:
		other, ok := b.(traits.Lister)
		return ok && e.equalLists(a, other)
	case traits.Mapper:
		other, ok := b.(traits.Mapper)
		return ok && e.equalMaps(a, other)
	}
	return types.Equal(a, b) == types.True
}

func lengthOf(collection traits.Sizer) int { return int(collection.Size().(types.Int)) }

func (e *evaluation) item(list traits.Lister, i int) ref.Val {
	if inPayload, ok := list.(*payloadList); ok {
		return inPayload.item(i)
	}
	e.Spend(stepsPerComparison)
	item := list.Get(types.Int(i))
	if list == e.event.tags {
		e.Spend(2 * stepsPerValue) // each is wrapped anew
	}
	return item
}

func (e *evaluation) equalLists(a, b traits.Lister) bool {
	e.Spend(stepsPerValue)
	length := lengthOf(a)
	if length != lengthOf(b) {
		return false
	}
	for i := range length {
		if !e.equal(e.item(a, i), e.item(b, i)) {
			return false
		}
	}
	return true
}

func (e *evaluation) equalMaps(a, b traits.Mapper) bool {
	e.Spend(stepsPerLoop)
	if lengthOf(a) != lengthOf(b) {
		return false
	}
	for keys := e.inOrder(a).(traits.Iterable).Iterator(); keys.HasNext() == types.True; {
		key := e.key(keys.Next())
		mine, _ := a.Find(key)
		if theirs, found := b.Find(key); !found || !e.equal(mine, theirs) {
			return false
		}
	}
	return true
}

func (e *evaluation) in(item, collection ref.Val) ref.Val {
	switch collection := collection.(type) {
	case traits.Lister:
		for i := range lengthOf(collection) {
			if e.equal(item, e.item(collection, i)) {
				return types.True
			}
		}
		return types.False
	case traits.Mapper:
		key := e.key(item)
		if types.IsError(key) {
			return types.False
		}
		_, found := collection.Find(key)
		return types.Bool(found)
	}
	return nil
}

// add returns nil for times and durations, which are left to cel-go.
func (e *evaluation) add(a, b ref.Val) ref.Val {
	switch a := a.(type) {
	case types.String, types.Bytes:
		e.Allocate((bytesOf(a) + bytesOf(b)) * 5 / 4) // the allocator rounds up
		return nil
	case traits.Lister:
		if other, ok := b.(traits.Lister); ok {
			return e.join(a, other)
		}
		return types.NoSuchOverloadErr()
	}
	e.Spend(stepsPerValue)
	return addition.apply(a, b)
}

// join copies both lists. cel-go would only link them, and 40 links can stand for 2^40 items.
func (e *evaluation) join(a, b traits.Lister) ref.Val {
	if result, ok := a.(traits.MutableLister); ok { // what map or filter has so far
		e.Allocate(bytesPerAppended * lengthOf(b))
		return result.Add(b)
	}
	length := lengthOf(a) + lengthOf(b)
	e.Allocate(bytesPerList + bytesPerItem*length)
	items := make([]ref.Val, 0, length)
	for _, list := range []traits.Lister{a, b} {
		for i := range lengthOf(list) {
			items = append(items, e.item(list, i))
		}
	}
	return types.NewRefValList(types.DefaultTypeAdapter, items)
}

// key pays for using a value as an index or as a map's key, and gives equal numbers one type.
func (e *evaluation) key(v ref.Val) ref.Val {
	e.Spend(stepsPerMapKey + bytesOf(v)/comparedPerStep)
	switch v := v.(type) {
	case types.Double:
		if v != v { //nolint:gocritic // only NaN differs from itself
			return types.NewErr("NaN cannot be a key or an index")
		}
	case types.Bool, types.Int, types.Uint, types.String:
	default:
		return types.NewErr("a %s cannot be a key or an index", v.Type().TypeName())
	}
	return byValue(v)
}

// inOrder returns what to loop over in the place of v. For a map that the
// expression made, that is its sorted keys, since Go's order changes from run to run.
func (e *evaluation) inOrder(v ref.Val) ref.Val {
	made, isMap := v.(traits.Mapper)
	if _, inPayload := v.(*payloadMap); inPayload || !isMap {
		return v
	}
	return types.NewRefValList(types.DefaultTypeAdapter, e.sortedKeys(made))
}

func (e *evaluation) sortedKeys(made traits.Mapper) []ref.Val {
	length := lengthOf(made)
	e.Allocate(bytesPerMap + bytesPerEntry*length)
	keys := make([]ref.Val, 0, length)
	for it := made.Iterator(); it.HasNext() == types.True; {
		key := it.Next()
		e.Spend(bits.Len(uint(length)) * (2*stepsPerComparison + bytesOf(key)/comparedPerStep))
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b ref.Val) int {
		if a.Type() != b.Type() {
			return cmp.Compare(a.Type().TypeName(), b.Type().TypeName())
		}
		return int(a.(traits.Comparer).Compare(b).(types.Int))
	})
	return keys
}

// unwrap is optional.unwrap. cel-go's would print a whole item in its error.
func (e *evaluation) unwrap(v, _ ref.Val) ref.Val {
	list, ok := v.(traits.Lister)
	if !ok {
		return nil
	}
	for i := range lengthOf(list) {
		e.Allocate(bytesPerAppended)
		if item := mustBeOptional(e.item(list, i)); types.IsError(item) {
			return item
		}
	}
	e.Allocate(2 * bytesPerList)
	return nil
}

func mustBeOptional(v ref.Val) ref.Val {
	if _, ok := v.(*types.Optional); !ok {
		return types.NewErr("a %s is not optional", v.Type().TypeName())
	}
	return v
}
