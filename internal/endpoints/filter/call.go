package filter

import (
	"fmt"
	"sync"

	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// decorate is given each node that cel-go plans, and returns the one to run in its place.
func (p *plan) decorate(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	if list, ok := node.(interpreter.InterpretableConstructor); ok && p.constantLists[node.ID()] {
		return interpreter.NewConstValue(node.ID(), list.Eval(interpreter.EmptyActivation())), nil
	}
	planned, ok := node.(interpreter.InterpretableCall)
	if !ok {
		return node, nil
	}
	name, operands := planned.Function(), planned.Args()
	switch name {
	case numberMarker, overloads.TypeConvertDyn: // they matter only to the checker
		return passThrough{operands[0]}, nil
	case turnMarker:
		return &turn{InterpretableV2: operands[0], steps: p.steps[node.ID()]}, nil
	}
	if isFixedWork(name) {
		return node, nil
	}
	standard, err := standardFunctions()
	if err != nil {
		return nil, err
	}
	c := &call{id: node.ID(), steps: p.steps[node.ID()], operands: operands, standard: standardFunction{name, standard[name]}}
	if compiled := p.patterns[node.ID()]; name == overloads.Matches {
		c.function = func(e *evaluation, text, source ref.Val) ref.Val { return e.matches(compiled, text, source) }
	} else if c.function = functionFor(name, c.standard); c.function == nil {
		return nil, fmt.Errorf("calls %s, which is not supported", name)
	}
	return c, nil
}

// isFixedWork is true of the calls that stay cel-go's own. Their work does not
// depend on their operands, so the call or the loop around them pays for it.
func isFixedWork(name string) bool {
	switch name {
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.NotStrictlyFalse, operators.Conditional,
		operators.Index, operators.OptIndex, operators.OptSelect, overloads.TypeConvertDyn,
		"or", "orValue", "optional.none", numberMarker:
		return true
	}
	return false
}

func evaluationOf(frame *interpreter.ExecutionFrame) *evaluation {
	found, _ := frame.ResolveName(evaluationName)
	return found.(*evaluation)
}

// passThrough gives its operand's value. It hides what sort of node that is, or cel-go might add to it.
type passThrough struct{ interpreter.InterpretableV2 }

// turn is a loop's condition, which pays for one turn of the loop.
type turn struct {
	interpreter.InterpretableV2
	steps int
}

func (t *turn) Eval(variables interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(variables, t.Exec)
}

func (t *turn) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	evaluationOf(frame).Spend(t.steps)
	return t.InterpretableV2.Exec(frame)
}

// call is a function or an operator that pays before it works.
type call struct {
	id       int64
	steps    int
	operands []interpreter.InterpretableV2
	function function
	standard standardFunction
}

func (c *call) ID() int64 { return c.id }

func (c *call) Eval(variables interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(variables, c.Exec)
}

func (c *call) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	e := evaluationOf(frame)
	e.Spend(c.steps)
	result := c.result(e, frame)
	if _, failed := result.(*types.Err); failed {
		e.Spend(stepsPerError) // the expression may go on, as with ||
	}
	return result
}

func (c *call) result(e *evaluation, frame *interpreter.ExecutionFrame) ref.Val {
	var values [2]ref.Val
	for i, operand := range c.operands {
		values[i] = operand.Exec(frame)
		if _, failed := values[i].(*types.Err); failed {
			return values[i]
		}
	}
	if e.transforms() {
		return c.applyInTransform(e, values[0], values[1])
	}
	return c.apply(e, values[0], values[1])
}

func (c *call) apply(e *evaluation, a, b ref.Val) ref.Val {
	if result := c.function(e, a, b); result != nil {
		return result
	}
	return e.callStandard(c.standard, a, b)
}

// standardFunction is cel-go's own, which picks an overload by the operands that it is given.
type standardFunction struct {
	name    string
	binding *functions.Overload
}

var standardFunctions = sync.OnceValues(func() (map[string]*functions.Overload, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	byName := map[string]*functions.Overload{}
	for _, declared := range env.Functions() {
		bindings, err := declared.Bindings()
		if err != nil {
			return nil, err
		}
		for _, binding := range bindings {
			byName[binding.Operator] = binding
		}
	}
	return byName, nil
})

// callStandard calls a function with one operand if b is nil.
func (e *evaluation) callStandard(f standardFunction, a, b ref.Val) ref.Val {
	e.Spend(stepsPerLibraryCall)
	var result ref.Val
	switch bound := f.binding; {
	case bound == nil, bound.OperandTrait != 0 && !a.Type().HasTrait(bound.OperandTrait):
		result = types.NewErr("no such overload: %s", f.name)
	case b == nil && bound.Unary != nil:
		result = bound.Unary(a)
	case b == nil:
		result = bound.Function(a)
	case bound.Binary != nil:
		result = bound.Binary(a, b)
	default:
		result = bound.Function(a, b)
	}
	if types.IsError(result) {
		e.Spend(2 * stepsPerError) // its message names the operands' types
	}
	return result
}
