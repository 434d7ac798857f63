package filter

import (
	"strings"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// function is this package's part in a call with one or two operands. It pays
// for whatever grows with them. It returns the result, or nil to leave that to cel-go.
type function func(e *evaluation, a, b ref.Val) ref.Val

// functionFor returns nil for a function that is not known to be bounded, so
// that one which a newer cel-go adds is refused until it has a price.
func functionFor(name string, standard standardFunction) function {
	switch name {
	case operators.Equals:
		return func(e *evaluation, a, b ref.Val) ref.Val { return types.Bool(e.equal(a, b)) }
	case operators.NotEquals:
		return func(e *evaluation, a, b ref.Val) ref.Val { return types.Bool(!e.equal(a, b)) }
	case operators.Less:
		return comparison(func(order int) bool { return order < 0 })
	case operators.LessEquals:
		return comparison(func(order int) bool { return order <= 0 })
	case operators.Greater:
		return comparison(func(order int) bool { return order > 0 })
	case operators.GreaterEquals:
		return comparison(func(order int) bool { return order >= 0 })
	case operators.In:
		return (*evaluation).in
	case operators.Add:
		return (*evaluation).add
	case operators.Subtract:
		return arithmetic(subtraction)
	case operators.Multiply:
		return arithmetic(multiplication)
	case operators.Divide:
		return arithmetic(division)
	case operators.Modulo:
		return func(e *evaluation, a, b ref.Val) ref.Val {
			e.Spend(stepsPerValue + stepsForModulo(a, b))
			return modulo.apply(a, b)
		}
	case operators.Negate:
		return func(e *evaluation, a, _ ref.Val) ref.Val {
			e.Spend(stepsPerValue)
			return subtraction.apply(types.IntZero, a)
		}
	case overloads.Size:
		return priced(func(a, _ ref.Val) int { return bytesOf(a) / 3 })
	case overloads.StartsWith:
		return search(strings.HasPrefix, stepsToCompare)
	case overloads.EndsWith:
		return search(strings.HasSuffix, stepsToCompare)
	case overloads.Contains:
		return search(strings.Contains, stepsToSearch)
	case overloads.TypeConvertString, overloads.TypeConvertBytes:
		return func(e *evaluation, a, _ ref.Val) ref.Val {
			e.Spend(stepsToFormat)
			e.Allocate(bytesOf(a) * 2)
			if name == overloads.TypeConvertString && e.transforms() && isNumber(a) {
				return e.asJSON(a, nil)
			}
			return e.callStandard(standard, byValue(a), nil)
		}
	case overloads.TypeConvertBool, overloads.TypeConvertInt, overloads.TypeConvertUint,
		overloads.TypeConvertTimestamp, overloads.TypeConvertDuration:
		return func(e *evaluation, a, _ ref.Val) ref.Val { return e.convert(standard, a) }
	case overloads.TypeConvertDouble:
		return priced(func(a, _ ref.Val) int { return stepsPerConvertedByte*bytesOf(a) + stepsToParse(a) })
	case overloads.TimeGetFullYear, overloads.TimeGetMonth, overloads.TimeGetDayOfYear, overloads.TimeGetDayOfMonth,
		overloads.TimeGetDate, overloads.TimeGetDayOfWeek, overloads.TimeGetHours, overloads.TimeGetMinutes,
		overloads.TimeGetSeconds, overloads.TimeGetMilliseconds:
		return func(e *evaluation, a, b ref.Val) ref.Val {
			moved := e.inZone(a, b)
			if moved == nil || types.IsError(moved) {
				return moved
			}
			return e.callStandard(standard, moved, nil)
		}
	case "hasValue":
		return func(e *evaluation, a, b ref.Val) ref.Val {
			if held, ok := a.(*types.Optional); ok && b != nil {
				return types.Bool(held.HasValue() && e.equal(held.GetValue(), b))
			}
			return nil
		}
	case "optional.unwrap", "unwrapOpt":
		return (*evaluation).unwrap
	case overloads.TypeConvertType, "optional.of", "optional.ofNonZeroValue", "value", "first", "last":
		return priced(func(_, _ ref.Val) int { return stepsPerValue })
	case wholeDivisionMarker:
		return arithmetic(wholeDivision)
	case keyMarker:
		return func(e *evaluation, a, _ ref.Val) ref.Val { return e.key(a) }
	case rangeMarker, tagsMarker:
		return func(e *evaluation, a, _ ref.Val) ref.Val { return e.inOrder(a) }
	case optionalMarker:
		return func(_ *evaluation, a, _ ref.Val) ref.Val { return mustBeOptional(a) }
	case fieldMarker:
		return func(e *evaluation, a, _ ref.Val) ref.Val {
			e.Allocate(bytesOf(a) * 2)
			if a.Type() == types.ListType || a.Type() == types.MapType || a.Type() == types.OptionalType {
				return types.NoSuchOverloadErr()
			}
			return a
		}
	}
	return bodyFunctions[name]
}

func priced(steps func(a, b ref.Val) int) function {
	return func(e *evaluation, a, b ref.Val) ref.Val {
		e.Spend(steps(a, b))
		return nil
	}
}

func arithmetic(o operator) function {
	return func(e *evaluation, a, b ref.Val) ref.Val {
		e.Spend(stepsPerValue)
		return o.apply(a, b)
	}
}

func comparison(holds func(order int) bool) function {
	return func(e *evaluation, a, b ref.Val) ref.Val {
		e.Spend(stepsPerComparison + min(bytesOf(a), bytesOf(b))/comparedPerStep)
		if order, ordered := compareNumbers(a, b); ordered {
			return types.Bool(holds(order))
		}
		return nil
	}
}
