package filter

import (
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
)

// Markers are calls that prepare puts into an expression, where cel-go has no
// call of its own to decorate. No expression can spell their names.
const (
	// numberMarker shows a double or a uint to the type checker as an int, so that numbers mix.
	numberMarker = "@number"
	// wholeDivisionMarker is a division that drops the remainder of whole numbers.
	wholeDivisionMarker = "@divide"
	// turnMarker is around a loop's condition.
	turnMarker = "@turn"
	// rangeMarker is around what a loop goes over. It hides the type of the items
	// from the checker, whose types could otherwise double in size with each loop.
	rangeMarker = "@range"
	// tagsMarker is the rangeMarker of the tags, whose type need not be hidden.
	tagsMarker = "@tags"
	// keyMarker is around an index or a map's key.
	keyMarker = "@key"
	// optionalMarker is around the x of [?x]. cel-go would print the whole of one that is not optional.
	optionalMarker = "@optional"
	// fieldMarker is around a field's value in a message, such as google.protobuf.Duration{seconds: 1}.
	fieldMarker = "@field"
)

func markerDeclarations() []cel.EnvOption {
	declare := func(name string, result *cel.Type, operands ...*cel.Type) cel.EnvOption {
		return cel.Function(name, cel.Overload(name+"_marker", operands, result))
	}
	same := cel.TypeParamType("T")
	return []cel.EnvOption{
		declare(numberMarker, cel.IntType, cel.DynType),
		declare(wholeDivisionMarker, cel.IntType, cel.IntType, cel.IntType),
		declare(turnMarker, cel.BoolType, cel.BoolType),
		declare(rangeMarker, cel.DynType, cel.DynType),
		declare(tagsMarker, same, same),
		declare(keyMarker, same, same),
		declare(optionalMarker, same, same),
		declare(fieldMarker, cel.DynType, cel.DynType),
	}
}

// spelling is what an expression's own text says of a number's type.
type spelling int

// In arithmetic, the later of these wins.
const (
	unspelled spelling = iota // such as a field of the payload
	asWhole                   // such as 100, int(x) or size(x)
	asDecimal                 // such as 100.0 or double(x)
)

// spellingOf decides what a division means. As anywhere in CEL, n / 100 drops
// the remainder and n / 100.0 keeps it. How the payload spelled n never counts.
func spellingOf(expr ast.Expr) spelling {
	switch expr.AsLiteral().(type) {
	case types.Int, types.Uint:
		return asWhole
	case types.Double:
		return asDecimal
	}
	call, most := expr.AsCall(), unspelled
	switch strings.TrimPrefix(call.FunctionName(), ".") {
	case overloads.TypeConvertDouble:
		return asDecimal
	case overloads.TypeConvertInt, overloads.TypeConvertUint, overloads.Size, overloads.TimeGetFullYear, overloads.TimeGetMonth,
		overloads.TimeGetDayOfYear, overloads.TimeGetDayOfMonth, overloads.TimeGetDate, overloads.TimeGetDayOfWeek,
		overloads.TimeGetHours, overloads.TimeGetMinutes, overloads.TimeGetSeconds, overloads.TimeGetMilliseconds:
		return asWhole
	case operators.Add, operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo, operators.Negate:
		for _, operand := range call.Args() {
			most = max(most, spellingOf(operand))
		}
	}
	return most
}
