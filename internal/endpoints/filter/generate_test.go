package filter

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/internal/share/program/programtest"
)

func TestMain(m *testing.M) { programtest.Main(m, 100) }

// forms are every function, operator and macro, with a $ for each operand.
var forms = strings.Split(`$ == $;$ != $;$ < $;$ >= $;$ in $;$ + $;$ - $;$ * $;$ / $;$ / 2;$ % $;-$;!$;$ || $;$ && $;$ ? $ : $;`+
	`[$, $];[?$];{$: $};{"a": $, "b": $};{?"a": $};$[$];$[?$];$.a;$.?a;has($.a);size($);type($);`+
	`string($);bytes($);int($);uint($);double($);bool($);timestamp($);duration($);$.getHours();timestamp(0).getDate($);`+
	`$.contains($);$.startsWith($);$.endsWith($);$.matches($);optional.of($);optional.ofNonZeroValue($);$.orValue($);$.or($);`+
	`$.value();$.hasValue();$.hasValue($);$.first();$.last();optional.unwrap($);google.protobuf.StringValue{value: $};`+
	`$.map(x, $);$.filter(x, $);$.all(x, $);$.exists(x, $);$.exists_one(x, $);optional.of($).optMap(x, $);$.optFlatMap(x, $)`, ";")

// drawExpression may use x. It hides its type, so that the checker lets any operand through.
func drawExpression(t *rapid.T, depth int) string {
	if depth == 0 {
		return "dyn(" + programtest.OneOf(t, "x", "x", "payload.a", "payload.b", "payload.c", "payload", "payload.none", "tags", "type",
			"1", "1.5", "1e308", "5e-324", "2u", `"a"`, `"Europe/Berlin"`, "true", "null", "[1, 2]", "[]") + ")"
	}
	parts := strings.Split(forms[rapid.IntRange(0, 1<<20).Draw(t, "form")%len(forms)], "$")
	text := parts[0]
	for _, part := range parts[1:] {
		text += drawExpression(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) + part
	}
	return "dyn(" + text + ")"
}

// drawFilter puts an expression where it is repeated, or is given its own result again and again.
func drawFilter(t *rapid.T) string {
	body := drawExpression(t, rapid.IntRange(1, 3).Draw(t, "depth"))
	if programtest.OneOf(t, false, false, false, true) {
		body = "dyn(" + programtest.OneOf(t, "x", "payload.b") + ").matches(" + strconv.Quote(programtest.Pattern(t, 3)) + ")"
	}
	grown := strings.Repeat(".map(x, "+programtest.OneOf(t, "x + x", "[x, x]", `{"a": x, "b": x}`, body)+")", programtest.OneOf(t, 0, 3, 12, 40))
	ignoringErrors := "dyn(" + body + ") == 0.25 && false"
	return fmt.Sprintf(programtest.OneOf(t, "payload.a%s.exists(x, %s)", "[payload.a]%s.exists(x, payload.b.exists(y, %s))",
		"payload.a%s.exists(x, payload.a.exists(y, payload.a.exists(z, %s)))"), grown, ignoringErrors)
}
