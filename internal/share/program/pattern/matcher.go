package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"example.com/postrider/internal/share/program/meter"
)

// The prices of matching, in steps and in bytes.
const (
	stepsPerMatch       = 4
	asciiPerStep        = 2
	stepsPerOtherRune   = 4
	stepsPerNewMove     = 15
	stepsPerVisit       = 4
	bytesPerAutomaton   = 800
	bytesPerInstruction = 48
	bytesPerState       = 250
	bytesPerOtherMove   = 120
)

// Matcher matches patterns during one run of a program. It builds a
// deterministic automaton for each as the text calls for it, so that most
// characters cost one look in a table. Nothing is kept between runs, or the
// steps of one event would depend on the events before it.
type Matcher struct {
	meter    *meter.Meter
	automata map[*Pattern]*automaton
}

// NewMatcher returns a matcher that pays from m.
func NewMatcher(m *meter.Meter) Matcher { return Matcher{meter: m} }

// state is where matching can stand between two characters.
type state struct {
	waiting  string   // the instructions that go on from here, four bytes each
	previous rune     // stands for the kind of character before
	ascii    []*state // the next state by column, or nil until it is needed
	atEnd    *state
}

// These two states end a match.
var matched, failed = new(state), new(state)

// edge stands for the character before the text, and the one after it.
const edge rune = -1

type move struct {
	from *state
	on   rune
}

type automaton struct {
	*Pattern
	meter      *meter.Meter
	start      *state
	states     map[string]*state
	otherMoves map[move]*state // on characters outside ASCII

	// The rest is working space for follow.
	visitedIn   []int
	round       int
	stack, next []uint32
	key         []byte
}

// Matches reports whether the text holds a match of the pattern.
func (m *Matcher) Matches(p *Pattern, text string) bool {
	m.meter.Spend(stepsPerMatch)
	a := m.automaton(p)
	at := a.start
	for text != "" && at != matched && at != failed {
		at, text = a.advance(at, text)
	}
	if at == matched || at == failed {
		return at == matched
	}
	if at.atEnd == nil {
		at.atEnd = a.follow(at, edge)
	}
	return at.atEnd == matched
}

func (m *Matcher) automaton(p *Pattern) *automaton {
	if a := m.automata[p]; a != nil {
		return a
	}
	m.meter.Allocate(bytesPerAutomaton + bytesPerInstruction*len(p.program.Inst))
	a := &automaton{
		Pattern: p, meter: m.meter, states: map[string]*state{}, otherMoves: map[move]*state{},
		visitedIn: make([]int, len(p.program.Inst)),
	}
	a.start = a.state(nil, edge)
	if m.automata == nil {
		m.automata = map[*Pattern]*automaton{}
	}
	m.automata[p] = a
	return a
}

// advance reads one character outside ASCII, or a short run of those within it.
func (a *automaton) advance(at *state, text string) (*state, string) {
	if text[0] >= utf8.RuneSelf {
		a.meter.Spend(stepsPerOtherRune)
		r, size := utf8.DecodeRuneInString(text)
		next := a.otherMoves[move{at, r}]
		if next == nil {
			a.meter.Allocate(bytesPerOtherMove)
			next = a.follow(at, r)
			a.otherMoves[move{at, r}] = next
		}
		return next, text[size:]
	}
	const longestRun = 256
	read := 0
	for ; read < min(len(text), longestRun) && text[read] < utf8.RuneSelf && at.ascii != nil; read++ {
		column := a.columnOf[text[read]]
		if at.ascii[column] == nil {
			at.ascii[column] = a.follow(at, rune(text[read]))
		}
		at = at.ascii[column]
	}
	a.meter.Spend(1 + read/asciiPerStep)
	return at, text[read:]
}

// follow works out the state that a character leads to.
func (a *automaton) follow(from *state, r rune) *state {
	a.meter.Spend(stepsPerNewMove + len(from.waiting)/4)
	a.round++
	a.stack, a.next = append(a.stack[:0], uint32(a.program.Start)), a.next[:0]
	for i := 0; i < len(from.waiting); i += 4 {
		a.stack = append(a.stack, binary.LittleEndian.Uint32([]byte(from.waiting[i:i+4])))
	}
	holds := syntax.EmptyOpContext(from.previous, r)
	for len(a.stack) > 0 {
		at := a.stack[len(a.stack)-1]
		if a.stack = a.stack[:len(a.stack)-1]; a.visitedIn[at] == a.round {
			continue
		}
		a.meter.Spend(stepsPerVisit)
		a.visitedIn[at] = a.round
		switch instruction := &a.program.Inst[at]; instruction.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			a.stack = append(a.stack, instruction.Out, instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			a.stack = append(a.stack, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^holds == 0 {
				a.stack = append(a.stack, instruction.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if instruction.MatchRune(r) {
				a.next = append(a.next, instruction.Out)
			}
		}
	}
	if r == edge || a.anchored && len(a.next) == 0 {
		return failed
	}
	slices.Sort(a.next)
	return a.state(slices.Compact(a.next), r)
}

// state returns the one state for these instructions after such a character.
func (a *automaton) state(waiting []uint32, previous rune) *state {
	switch {
	case syntax.IsWordChar(previous):
		previous = 'a'
	case previous != edge && previous != '\n':
		previous = ' '
	}
	a.key = append(a.key[:0], byte(previous))
	for _, at := range waiting {
		a.key = binary.LittleEndian.AppendUint32(a.key, at)
	}
	if known := a.states[string(a.key)]; known != nil {
		return known
	}
	a.meter.Allocate(bytesPerState + len(a.key) + 8*a.columns)
	key := string(a.key)
	made := &state{waiting: key[1:], previous: previous, ascii: make([]*state, a.columns)}
	a.states[key] = made
	return made
}
