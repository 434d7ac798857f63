package filter

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"example.com/postrider/internal/share/program/cache"
	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/values/problem"
)

const (
	// maxTransformSteps takes about a third of a second. An attempt must start within two of being allowed.
	maxTransformSteps = 30_000_000
	// A result may have baseOutput bytes, and outputPerByte more for each byte of the payload.
	baseOutput    = 64 << 10
	outputPerByte = 4
)

var ofTransforms = language{
	environment: sync.OnceValues(func() (*cel.Env, error) {
		env, err := environment()
		if err != nil {
			return nil, err
		}
		return env.Extend(append(bodyDeclarations(),
			cel.Variable("id", cel.StringType), cel.Variable("tenant", cel.StringType), cel.Variable("time", cel.TimestampType))...)
	}),
	variables: []string{"id", "tenant", "time", "type", "tags", "payload"},
}

// Origin is what a transform sees of an event, and a filter does not.
type Origin struct {
	ID, Tenant string
	Time       time.Time
}

func (o *Origin) variable(name string) ref.Val {
	switch name {
	case "id":
		return types.String(o.ID)
	case "tenant":
		return types.String(o.Tenant)
	}
	return types.Timestamp{Time: o.Time.UTC()}
}

// NewTransformEvent is NewEvent for a transform.
func NewTransformEvent(origin Origin, eventType string, tags []string, payload []byte) Event {
	event := NewEvent(eventType, tags, payload)
	event.origin = &origin
	event.payload = sync.OnceValues(func() (*document.Document, error) { return document.ParseSpelled(payload) })
	return event
}

func (e *evaluation) transforms() bool { return e.event.origin != nil }

// CheckTransform refuses an expression that could never make a body.
func CheckTransform(source string) error {
	p, err := ofTransforms.compile(source)
	if err == nil {
		err = p.rehearse(NewTransformEvent(Origin{}, "", nil, []byte("{}")))
	}
	if err != nil {
		return problem.Invalid("transform", "%v", err)
	}
	return nil
}

// Transformer runs transforms, and keeps them compiled. The zero value is ready.
type Transformer struct{ programs cache.Cache[string, *program] }

// Output is what a transform gave.
type Output struct {
	Bytes []byte
	// IsText is set if it gave a string. Bytes are then that string, and otherwise JSON.
	IsText bool
}

// Run transforms an event from [NewTransformEvent]. The output or the error depends only on the two.
// An error reads on from "the transform".
func (t *Transformer) Run(source string, event Event) (Output, error) {
	p, err := t.programs.Get(source, maxCachedBytes, func(source string) (*program, int, error) {
		p, err := ofTransforms.compile(source)
		return p, weigh(source, p), err
	})
	if err != nil {
		return Output{}, storable(err)
	}
	e := newEvaluation(event, meter.New(min(meter.BaseSteps+meter.StepsPerByte*event.bytes, maxTransformSteps)))
	var output Output
	if limit := e.Run(func() { output, err = e.transform(p) }); limit != nil {
		return Output{}, fmt.Errorf("passed %w for a payload of %d bytes", limit, event.bytes)
	}
	if err != nil {
		return Output{}, storable(err)
	}
	return output, nil
}

func (e *evaluation) transform(p *program) (Output, error) {
	result, _, err := p.runnable.Eval(e)
	if err != nil {
		return Output{}, fmt.Errorf("failed%s: %w", p.placeOf(err), err)
	}
	if held, ok := result.(*types.Optional); ok && held.HasValue() {
		result = held.GetValue()
	}
	w := writer{e: e}
	text, isText := result.(types.String)
	if isText {
		w.write(string(text))
	} else if err := w.value(result); err != nil {
		return Output{}, fmt.Errorf("gave %w", err)
	}
	return Output{Bytes: w.bytes, IsText: isText}, nil
}

// placeOf says where in the expression an error arose, if that is known.
func (p *program) placeOf(err error) string {
	// All of cel-go's programs share one error for a missing overload, so its place may be another's.
	if failure, ok := errors.AsType[*types.Err](err); ok && ref.Val(failure) != types.NoSuchOverloadErr() {
		if at := p.ast.NativeRep().SourceInfo().GetStartLocation(failure.NodeID()); at.Line() > 0 {
			return fmt.Sprintf(" at line %d, column %d", at.Line(), at.Column()+1)
		}
	}
	return ""
}

// applyInTransform is apply that minds the spelling of numbers, and gives an error its place.
func (c *call) applyInTransform(e *evaluation, a, b ref.Val) ref.Val {
	if !passesNumbersOn(c.standard.name) {
		a, b = withoutSpelling(a), withoutSpelling(b)
	}
	result := c.apply(e, a, b)
	failure, failed := result.(*types.Err)
	if !failed {
		return result
	}
	e.Spend(2*stepsPerError + len(failure.Error()))
	if !strings.HasPrefix(failure.Error(), "no such overload") {
		return types.NewErrWithNodeID(c.id, "%v", failure)
	}
	name, operands := c.standard.name, a.Type().TypeName()
	if symbol, isOperator := operators.FindReverseBinaryOperator(name); isOperator {
		name = symbol
	}
	if b != nil {
		operands += " and " + b.Type().TypeName()
	}
	return types.NewErrWithNodeID(c.id, "%s cannot take %s", strings.TrimPrefix(name, "@"), operands)
}
