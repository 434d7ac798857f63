// Package pattern runs users' regular expressions under a meter.
//
// The standard library parses and compiles them. Its matcher cannot be
// metered, and takes up to the pattern's size times the text's. Charging that
// in advance would refuse ordinary patterns on large texts, so Matcher runs the
// compiled program itself and pays for the work that it really does.
package pattern

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/postrider/internal/share/program/meter"
)

// The prices of compiling, in steps.
const (
	stepsPerPattern      = 1000
	stepsPerSourceByte   = 120
	stepsPerUnicodeClass = 15_000
	stepsPerFoldedRune   = 6
	stepsPerInstruction  = 100
)

// Pattern is a compiled expression in RE2's syntax. Goroutines may share it.
type Pattern struct {
	program  *syntax.Prog
	anchored bool
	// ASCII characters that no instruction tells apart share a column in a state's table.
	columnOf [utf8.RuneSelf]uint8
	columns  int
}

// Compile pays for the work from m, within whose Run it must be called.
func Compile(source string, m *meter.Meter) (*Pattern, error) {
	m.Spend(stepsPerPattern + stepsPerSourceByte*len(source))
	m.Spend(stepsForClasses(source))
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	m.Allocate(instructions(tree) * stepsPerInstruction * meter.BytesPerStep)
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	p := &Pattern{program: program, anchored: program.StartCond()&syntax.EmptyBeginText != 0}
	p.assignColumns()
	return p, nil
}

var (
	ignoresCase = regexp.MustCompile(`\(\?[msU]*i`)
	rangeEnd    = regexp.MustCompile(`-(?:\\x\{([[:xdigit:]]+)\}|([^[:ascii:]]))`)
)

// stepsForClasses prices what the parser is slow at: it copies a table for each
// \p, and to ignore case it visits every character of a range.
func stepsForClasses(source string) int {
	const lastWithCase, foldedClassFactor, ordinaryRange = 0x1e943, 4, 64
	steps := stepsPerUnicodeClass * (strings.Count(source, `\p`) + strings.Count(source, `\P`))
	if !ignoresCase.MatchString(source) {
		return steps
	}
	steps = foldedClassFactor*steps + stepsPerFoldedRune*ordinaryRange*strings.Count(source, "-")
	for _, end := range rangeEnd.FindAllStringSubmatch(source, -1) {
		last, _ := utf8.DecodeRuneInString(end[2])
		if end[1] != "" {
			written, _ := strconv.ParseInt(end[1], 16, 32) // too large comes back as the largest
			last = rune(written)
		}
		steps += stepsPerFoldedRune * int(min(last, lastWithCase))
	}
	return steps
}

// instructions is at least how many the tree compiles to. The parser has refused any that would overflow.
func instructions(tree *syntax.Regexp) int {
	count := 1
	if tree.Op == syntax.OpLiteral {
		count = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		count += instructions(sub)
	}
	switch tree.Op {
	case syntax.OpRepeat:
		return 1 + count*max(tree.Min, tree.Max, 1)
	case syntax.OpAlternate:
		return count + len(tree.Sub)
	case syntax.OpCapture, syntax.OpStar:
		return count + 1
	}
	return count
}

func (p *Pattern) assignColumns() {
	var startsColumn [utf8.RuneSelf + 1]bool
	setApart := func(low, high rune) {
		startsColumn[min(low, utf8.RuneSelf)], startsColumn[min(high+1, utf8.RuneSelf)] = true, true
	}
	// Line ends and word boundaries depend on these.
	for _, span := range []string{"\n\n", "09", "AZ", "__", "az"} {
		setApart(rune(span[0]), rune(span[1]))
	}
	for _, instruction := range p.program.Inst {
		runes := instruction.Rune
		if len(runes) == 1 {
			// A literal that ignores case holds the lowest of its forms, which for ASCII is the capital.
			setApart(runes[0], runes[0])
			setApart(runes[0]|0x20, runes[0]|0x20)
		}
		for ; len(runes) > 1 && runes[0] < utf8.RuneSelf; runes = runes[2:] {
			setApart(runes[0], runes[1])
		}
	}
	for c := 1; c < utf8.RuneSelf; c++ {
		if p.columnOf[c] = p.columnOf[c-1]; startsColumn[c] {
			p.columnOf[c]++
		}
	}
	p.columns = int(p.columnOf[utf8.RuneSelf-1]) + 1
}
