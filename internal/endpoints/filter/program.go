package filter

import (
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types/ref"

	"example.com/postrider/internal/share/program/meter"
)

const (
	// maxNesting is the parser's own default, which stored filters were held to.
	maxNesting = 250
	// maxCompileSteps is for preparing an expression and compiling its patterns.
	maxCompileSteps = 5_000_000
)

var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(append(markerDeclarations(),
		cel.Variable("type", cel.StringType),
		cel.Variable("tags", cel.ListType(cel.StringType)),
		cel.Variable("payload", cel.DynType),
		cel.OptionalTypes(),
		cel.ParserRecursionLimit(maxNesting),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	)...)
})

// language is what an expression may name.
type language struct {
	environment func() (*cel.Env, error)
	variables   []string
}

var ofFilters = language{environment, []string{"type", "tags", "payload"}}

// program is a compiled expression over an event, with a result of any type.
type program struct {
	env      *cel.Env
	ast      *cel.Ast
	plan     *plan
	runnable cel.Program
}

// compile returns an error that reads on from the name of the field.
func (l language) compile(source string) (*program, error) {
	env, err := l.environment()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(source)
	if len(issues.Errors()) > 0 {
		return nil, l.notValid(issues)
	}
	p, m := &program{env: env}, meter.New(maxCompileSteps)
	if limit := m.Run(func() { p.plan, issues = prepare(parsed.NativeRep(), l.variables, m) }); limit != nil {
		return nil, fmt.Errorf("is too complex: compiling it passes %w", limit)
	}
	if len(issues.Errors()) > 0 {
		return nil, l.notValid(issues)
	}
	if p.ast, issues = env.Check(parsed); len(issues.Errors()) > 0 {
		return nil, l.notValid(issues)
	}
	p.runnable, err = env.Program(p.ast, cel.CustomDecoratorV2(p.plan.decorate))
	return p, err
}

func (l language) notValid(issues *cel.Issues) error {
	fault := issues.Errors()[0]
	if fault.Location.Line() < 1 && strings.Contains(fault.Message, "recursion") { // the parser gives no place for its limit on nesting
		return fmt.Errorf("is nested too deep, or chains too many operators: the limit is %d levels", maxNesting)
	}
	last := len(l.variables) - 1
	return fmt.Errorf("is not valid CEL over %s and %s, at line %d, column %d: %s",
		strings.Join(l.variables[:last], ", "), l.variables[last], fault.Location.Line(), fault.Location.Column()+1, fault.Message)
}

// run evaluates the program at m's expense. A result may refer to one value
// many times over, so whoever walks a list or a map must pay m as it goes.
func (p *program) run(event Event, m *meter.Meter) (ref.Val, error) {
	return newEvaluation(event, m).run(p.runnable)
}

// rehearse refuses a program with a loop that passes the limit whatever the event holds.
// Each outermost loop is tried alone, since a condition may hide it from an empty event.
func (p *program) rehearse(event Event) error {
	whole := p.ast.NativeRep()
	m := event.meter()
	for _, loop := range p.plan.outermostLoops {
		part := ast.NewCheckedAST(ast.NewAST(loop, whole.SourceInfo()), whole.TypeMap(), whole.ReferenceMap())
		runnable, err := p.env.PlanProgram(part, cel.CustomDecoratorV2(p.plan.decorate))
		if err != nil {
			return err
		}
		// Any other failure comes from what the empty event lacks.
		if limit := m.Run(func() { _, _, _ = runnable.Eval(newEvaluation(event, m)) }); limit != nil {
			return fmt.Errorf("does too much work: even for an empty payload it passes %w", limit)
		}
	}
	return nil
}
