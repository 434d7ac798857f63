package filter

import (
	"fmt"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/pattern"
)

// evaluationName is the variable by which a call finds its evaluation. No expression can spell it.
const evaluationName = "@"

// evaluation is one run of a program on an event. It gives cel-go the variables.
type evaluation struct {
	*meter.Meter
	event    Event
	payload  ref.Val
	matcher  pattern.Matcher
	patterns map[string]*pattern.Pattern // those that were not known when compiling
	zones    map[string]*time.Location
}

func newEvaluation(event Event, m *meter.Meter) *evaluation {
	return &evaluation{Meter: m, event: event, matcher: pattern.NewMatcher(m)}
}

func (e *evaluation) run(runnable cel.Program) (result ref.Val, err error) {
	if limit := e.Run(func() { result, _, err = runnable.Eval(e) }); limit != nil {
		return nil, fmt.Errorf("it passed %w for a payload of %d bytes", limit, e.event.bytes)
	}
	return result, err
}

func (e *evaluation) Parent() cel.Activation { return nil }

func (e *evaluation) ResolveName(name string) (any, bool) {
	switch name {
	case evaluationName:
		return e, true
	case "type":
		return e.event.eventType, true
	case "tags":
		return e.event.tags, true
	case "id", "tenant", "time":
		return e.event.origin.variable(name), true
	case "payload":
		if e.payload == nil {
			parsed, err := e.event.payload()
			if err != nil {
				return types.WrapErr(err), true
			}
			e.payload = e.valueOf(parsed.Root())
		}
		return e.payload, true
	}
	return nil, false
}
