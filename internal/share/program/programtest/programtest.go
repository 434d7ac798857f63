// Package programtest has what the tests of filters and schemas share.
package programtest

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// raceSlowdown is how much less is tried under the race detector, which makes this work that much slower.
const raceSlowdown = 10

// Sample returns all the cases, or a few of them under the race detector.
func Sample[T any](cases []T) (some []T) {
	if !RaceDetector() {
		return cases
	}
	for i := 0; i < len(cases); i += raceSlowdown {
		some = append(some, cases[i])
	}
	return some
}

// Main runs a package's tests with a fixed seed. To search for longer, and
// elsewhere, give -rapid.checks=100000 -rapid.seed=0.
func Main(m *testing.M, checks int) {
	if RaceDetector() {
		checks /= raceSlowdown
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": fmt.Sprint(checks), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// Allocated returns the bytes that work allocates. No other test may run beside it.
func Allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// CheckWeight fails if copies of a compiled program hold more memory than compile says. No other test may run beside it.
func CheckWeight[P any](t *testing.T, source string, copies int, compile func(string) (P, int, error)) {
	t.Helper()
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the first only sets aside what is in pools
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	_, weight, _ := compile(source) // libraries keep some things from their first use
	programs, errs := make([]P, copies), make([]error, copies)
	before := live()
	for i := range copies {
		programs[i], _, errs[i] = compile(source)
	}
	const noise = 16 << 10
	if held := live() - before; held > copies*weight+noise {
		t.Errorf("%.60s holds %d bytes, and weighs %d", source, held/copies, weight)
	}
	runtime.KeepAlive(programs)
	runtime.KeepAlive(errs)
}

// RaceDetector reports whether it is on. Pools then drop what they are given, so libraries allocate more than they are priced at.
func RaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// OneOf draws one of the choices.
func OneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

// List returns count texts with commas between them.
func List(count int, text func(i int) string) string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = text(i)
	}
	return strings.Join(texts, ",")
}

// Repeated returns count copies of a text with commas between them.
func Repeated(count int, text string) string { return List(count, func(int) string { return text }) }

// Value draws a small JSON value. It uses few names and scalars, so that they often meet.
func Value(t *rapid.T, depth int) string {
	if depth == 0 || OneOf(t, true, false, false) {
		return OneOf(t, `1`, `"a"`, `0`, `1.0`, `-1`, `2`, `2.5`, `0.3`, `-0.0`, `30`, `3e1`, `1e-2`, `18446744073709551615`, `1e30`,
			`""`, `"\u0061"`, `"ab"`, `"é😀"`, `true`, `false`, `null`)
	}
	count := rapid.IntRange(0, 4).Draw(t, "count")
	if OneOf(t, true, false) {
		return "[" + List(count, func(int) string { return Value(t, depth-1) }) + "]"
	}
	return "{" + List(count, func(int) string { return OneOf(t, `"a":`, `"b":`, `"c":`, `"ab":`, `"":`) + Value(t, depth-1) }) + "}"
}

// Payload draws an object whose members a, b and c may be long, wide or deep.
func Payload(t *rapid.T) string {
	part := func() string {
		count, small := OneOf(t, 1, 30, 300, 2000), Value(t, 1)
		switch rapid.IntRange(0, 4).Draw(t, "shape") {
		case 0:
			return "[" + Repeated(count, small) + "]"
		case 1:
			return "{" + List(count, func(i int) string { return fmt.Sprintf(`"a%d":%s`, i, small) }) + "}"
		case 2:
			return `"` + strings.Repeat(OneOf(t, "ab", "é", "1", `\u0000`, "(a|b)"), 4*count) + `"`
		case 3:
			return strings.Repeat(`{"a":[`, min(count, 120)) + small + strings.Repeat(`]}`, min(count, 120))
		}
		return "[" + List(count, func(i int) string { return fmt.Sprint(i) }) + "]"
	}
	return `{"a":` + part() + `,"b":` + part() + `,"c":` + Value(t, 2) + `}`
}

// Pattern draws a regular expression in RE2's syntax, which may be too large for it.
func Pattern(t *rapid.T, depth int) string {
	if depth == 0 {
		return OneOf(t, `a`, `b`, `.`, `k`, `é`, `[ab]`, `[^a]`, `\w`, `\d`, `\pL`, `\n`, `^`, `$`, `\b`, `\B`, `\z`, ``, `[^\x00-\x{10ffff}]`, `[à-ÿ]`)
	}
	a := Pattern(t, depth-1)
	switch rapid.IntRange(0, 4).Draw(t, "form") {
	case 0, 1:
		return a + Pattern(t, depth-1)
	case 2:
		return "(" + a + "|" + Pattern(t, depth-1) + ")"
	case 3:
		return "(?:" + a + ")" + OneOf(t, "*", "+", "?", "*?", "{2}", "{0,3}", "{20}", "{1,300}")
	}
	return "(?" + OneOf(t, "i", "m", "s") + ":" + a + ")"
}
