// Package filter decides, by an endpoint's CEL expression, which events it gets.
package filter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"cel.dev/cel-go/cel"

	"example.com/postrider/internal/problem"
)

// MaxLength is the length in bytes of an expression.
const MaxLength = 4096

const (
	// maxCost is in CEL's own units, about one for each comparison. It counts
	// the same on every machine, so an event's fate does not depend on load.
	maxCost = 100_000
	// maxTime is a backstop for work that the cost misses.
	maxTime   = 2 * time.Second
	maxCached = 10_000
)

var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable("type", cel.StringType),
		cel.Variable("tags", cel.ListType(cel.StringType)),
		cel.Variable("payload", cel.DynType),
		cel.CrossTypeNumericComparisons(true),
		cel.OptionalTypes(),
		cel.ExtendedValidations(),
	)
})

// Check refuses an expression that could never judge an event.
func Check(source string) error {
	if _, err := compile(source); err != nil {
		return problem.Invalid("filter", "%v", err)
	}
	return nil
}

func compile(source string) (cel.Program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(source)
	if faults := issues.Errors(); len(faults) > 0 {
		at := faults[0].Location
		return nil, fmt.Errorf("is not valid CEL over type, tags and payload, at line %d, column %d: %s", at.Line(), at.Column()+1, faults[0].Message)
	}
	if result := ast.OutputType(); !result.IsExactType(cel.BoolType) && !result.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("gives a %s, and must give true or false, as payload.amount > 100 does", result)
	}
	return env.Program(ast, cel.CostLimit(maxCost), cel.InterruptCheckFrequency(100))
}

// Judge evaluates filters, and keeps them compiled. The zero value is ready.
type Judge struct {
	mu       sync.Mutex
	programs map[string]cel.Program
}

// Event is what a filter sees.
type Event struct{ variables map[string]any }

// NewEvent parses the payload only if a filter comes to look at it, and then once.
func NewEvent(eventType string, tags []string, payload []byte) Event {
	return Event{variables: map[string]any{"type": eventType, "tags": tags, "payload": sync.OnceValue(func() (parsed any) {
		decoder := json.NewDecoder(bytes.NewReader(payload))
		decoder.UseNumber()         // so that a 64-bit id compares exactly
		_ = decoder.Decode(&parsed) // it was checked when published
		return withUnsigned(parsed)
	})}}
}

// withUnsigned keeps the integers between 2^63 and 2^64 exact. CEL would round them to doubles.
func withUnsigned(value any) any {
	switch value := value.(type) {
	case json.Number:
		if len(value) >= len("9223372036854775808") {
			if n, err := strconv.ParseUint(string(value), 10, 64); err == nil && n > math.MaxInt64 {
				return n
			}
		}
	case []any:
		for i, item := range value {
			value[i] = withUnsigned(item)
		}
	case map[string]any:
		for name, item := range value {
			value[name] = withUnsigned(item)
		}
	}
	return value
}

// Passes reports whether the filter lets the event through. An error says, in
// words for the event's page, why the filter could not tell.
func (j *Judge) Passes(ctx context.Context, source string, event Event) (bool, error) {
	program, err := j.program(source)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	result, _, err := program.ContextEval(ctx, event.variables)
	if err != nil {
		// It may quote the payload, and is stored as text.
		text := strings.ReplaceAll(err.Error(), "\x00", "")
		return false, errors.New(strings.ToValidUTF8(text[:min(len(text), 200)], ""))
	}
	passes, ok := result.Value().(bool)
	if !ok {
		return false, fmt.Errorf("it gave a %s, not true or false", result.Type().TypeName())
	}
	return passes, nil
}

func (j *Judge) program(source string) (cel.Program, error) {
	j.mu.Lock()
	program := j.programs[source]
	j.mu.Unlock()
	if program != nil {
		return program, nil
	}
	program, err := compile(source)
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.programs == nil || len(j.programs) >= maxCached {
		j.programs = map[string]cel.Program{}
	}
	j.programs[source] = program
	return program, err
}
