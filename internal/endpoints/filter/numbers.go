package filter

import (
	"cmp"
	"math"
	"math/bits"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// CEL has three types of number, and no arithmetic between them. JSON has one.
// So numbers go by their value here: whole ones are exact for as long as they
// fit 64 bits, and all others are doubles.

// integer is a whole number in the range of an int or a uint, of either sign.
type integer struct {
	negative  bool
	magnitude uint64
}

func asInteger(v ref.Val) (_ integer, whole bool) {
	switch n := v.(type) {
	case types.Int:
		if n < 0 {
			return integer{true, -uint64(n)}, true
		}
		return integer{false, uint64(n)}, true
	case types.Uint:
		return integer{false, uint64(n)}, true
	case types.Double:
		if size := math.Abs(float64(n)); size < 1<<64 && size == math.Trunc(size) {
			return integer{n < 0, uint64(size)}, true
		}
	}
	return integer{}, false
}

func asDouble(v ref.Val) (_ float64, isNumber bool) {
	switch n := v.(type) {
	case types.Int:
		return float64(n), true
	case types.Uint:
		return float64(n), true
	case types.Double:
		return float64(n), true
	}
	return 0, false
}

func (n integer) value() ref.Val {
	switch {
	case n.negative && n.magnitude <= 1<<63:
		return types.Int(-n.magnitude)
	case n.negative:
		return types.Double(-float64(n.magnitude))
	case n.magnitude <= math.MaxInt64:
		return types.Int(n.magnitude)
	}
	return types.Uint(n.magnitude)
}

// byValue gives equal numbers the same type. It leaves anything else as it is.
func byValue(v ref.Val) ref.Val {
	switch v.(type) {
	case types.Uint, types.Double:
		if n, whole := asInteger(v); whole {
			return n.value()
		}
	}
	return v
}

// compareNumbers orders two numbers exactly. NaN and what is no number have no order.
func compareNumbers(a, b ref.Val) (order int, ordered bool) {
	x, xIsNumber := asDouble(a)
	y, yIsNumber := asDouble(b)
	if !xIsNumber || !yIsNumber || math.IsNaN(x) || math.IsNaN(y) {
		return 0, false
	}
	if x != y {
		return cmp.Compare(x, y), true
	}
	// Large integers that differ may round to the same double.
	m, mIsWhole := asInteger(a)
	n, nIsWhole := asInteger(b)
	switch {
	case mIsWhole && nIsWhole && m.negative:
		return cmp.Compare(n.magnitude, m.magnitude), true
	case mIsWhole && nIsWhole:
		return cmp.Compare(m.magnitude, n.magnitude), true
	case mIsWhole:
		return -1, true // the other is 2^64
	case nIsWhole:
		return 1, true
	}
	return 0, true
}

// operator is arithmetic in both forms. The exact one may have no answer.
type operator struct {
	exact   func(a, b integer) (_ integer, ok bool)
	rounded func(a, b float64) float64
	divides bool
}

var (
	addition       = operator{exact: sum, rounded: func(a, b float64) float64 { return a + b }}
	subtraction    = operator{exact: difference, rounded: func(a, b float64) float64 { return a - b }}
	multiplication = operator{exact: product, rounded: func(a, b float64) float64 { return a * b }}
	division       = operator{exact: evenQuotient, rounded: func(a, b float64) float64 { return a / b }, divides: true}
	wholeDivision  = operator{exact: wholeQuotient, rounded: division.rounded, divides: true}
	modulo         = operator{exact: remainder, rounded: math.Mod, divides: true}
)

// apply returns nil unless both operands are numbers.
func (o operator) apply(a, b ref.Val) ref.Val {
	x, xIsNumber := asDouble(a)
	y, yIsNumber := asDouble(b)
	if !xIsNumber || !yIsNumber {
		return nil
	}
	if o.divides && y == 0 {
		return types.NewErr("division by zero")
	}
	m, mIsWhole := asInteger(a)
	n, nIsWhole := asInteger(b)
	if mIsWhole && nIsWhole {
		if result, ok := o.exact(m, n); ok {
			return result.value()
		}
	}
	return types.Double(o.rounded(x, y))
}

func sum(a, b integer) (integer, bool) {
	if a.negative == b.negative {
		total, carry := bits.Add64(a.magnitude, b.magnitude, 0)
		return integer{a.negative, total}, carry == 0
	}
	if a.magnitude < b.magnitude {
		a, b = b, a
	}
	return integer{a.negative, a.magnitude - b.magnitude}, true
}

func difference(a, b integer) (integer, bool) { return sum(a, integer{!b.negative, b.magnitude}) }

func product(a, b integer) (integer, bool) {
	over, low := bits.Mul64(a.magnitude, b.magnitude)
	return integer{a.negative != b.negative, low}, over == 0
}

func wholeQuotient(a, b integer) (integer, bool) {
	return integer{a.negative != b.negative, a.magnitude / b.magnitude}, true
}

func evenQuotient(a, b integer) (integer, bool) {
	quotient, _ := wholeQuotient(a, b)
	return quotient, a.magnitude%b.magnitude == 0
}

func remainder(a, b integer) (integer, bool) {
	return integer{a.negative, a.magnitude % b.magnitude}, true
}

// stepsForModulo is high where math.Mod loops once for each power of two between its operands.
func stepsForModulo(a, b ref.Val) int {
	_, aIsWhole := asInteger(a)
	if _, bIsWhole := asInteger(b); aIsWhole && bIsWhole {
		return 0
	}
	x, _ := asDouble(a)
	y, _ := asDouble(b)
	_, high := math.Frexp(x)
	_, low := math.Frexp(y)
	return 2 * max(high-low, 1)
}
