package filter

import (
	"strings"

	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"example.com/postrider/internal/share/program/document"
)

// spelledNumber is a number of the payload that CEL's own types would round or respell, such as
// 19.90 or one of 30 digits. A transform that only passes it on writes it as it was published.
type spelledNumber struct {
	ref.Val
	spelling string
}

func (n spelledNumber) IsZeroValue() bool {
	double, _ := asDouble(n.Val)
	return double == 0
}

func (e *evaluation) keepSpelling(v document.Value) ref.Val {
	number, spelling := e.numberOf(v), v.Spelling()
	e.Spend(len(spelling) / scannedPerStep)
	if number.Type() != types.DoubleType && spelling != "-0" && !strings.ContainsAny(spelling, ".eE") {
		return number
	}
	e.Spend(2 * stepsPerValue)
	return spelledNumber{number, spelling}
}

func withoutSpelling(v ref.Val) ref.Val {
	if number, ok := v.(spelledNumber); ok {
		return number.Val
	}
	return v
}

// passesNumbersOn is true of the functions that write or wrap a number, and do not compute with it.
func passesNumbersOn(function string) bool {
	switch function {
	case overloads.TypeConvertString, "json", "optional.of", "optional.ofNonZeroValue",
		"escapeSlack", "escapeMarkdown", "escapeHTML", "escapeURL":
		return true
	}
	return false
}

func isNumber(v ref.Val) bool {
	_, is := asDouble(withoutSpelling(v))
	return is
}
