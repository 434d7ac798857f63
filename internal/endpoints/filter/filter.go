// Package filter decides, by an endpoint's CEL expression, which events it gets, and runs
// the transforms that decide what it is sent of them.
//
// cel-go parses, checks and runs an expression. This package puts its own node
// in the place of each call, which pays a meter before the work is done, and
// which treats numbers by their value whatever their type.
package filter

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"

	"example.com/postrider/internal/share/program/cache"
	"example.com/postrider/internal/values/problem"
)

// MaxLength is the length in bytes of an expression.
const MaxLength = 4096

// Check refuses an expression that could never judge an event.
func Check(source string) error {
	p, err := compileFilter(source)
	if err == nil {
		err = p.rehearse(NewEvent("", nil, []byte("{}")))
	}
	if err != nil {
		return problem.Invalid("filter", "%v", err)
	}
	return nil
}

func compileFilter(source string) (*program, error) {
	p, err := ofFilters.compile(source)
	if err != nil {
		return nil, err
	}
	if result := p.ast.OutputType(); !result.IsExactType(cel.BoolType) && !result.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("gives a %s, and must give true or false, as payload.amount > 100 does", result)
	}
	return p, nil
}

// Judge evaluates filters, and keeps them compiled. The zero value is ready.
type Judge struct{ programs cache.Cache[string, *program] }

// maxCachedBytes holds about 7,000 filters of an ordinary length.
const maxCachedBytes = 64 << 20

func compileAndWeigh(source string) (*program, int, error) {
	p, err := compileFilter(source)
	return p, weigh(source, p), err
}

// weigh returns at least the memory that a program holds, or the error in its place.
func weigh(source string, p *program) int {
	const bytesPerProgram, bytesPerSourceByte = 3000, 60
	bytes := bytesPerProgram + bytesPerSourceByte*len(source)
	if p != nil {
		bytes += p.plan.bytes
	}
	return bytes
}

// Passes reports whether the filter lets the event through. An error says, in
// words for the event's page, why the filter could not tell.
//
// The answer depends only on the filter and the event. Counted steps end an
// evaluation, and the context does not: a deadline must not decide an event's fate.
func (j *Judge) Passes(_ context.Context, source string, event Event) (bool, error) {
	p, err := j.programs.Get(source, maxCachedBytes, compileAndWeigh)
	if err != nil {
		return false, storable(fmt.Errorf("it %w", err))
	}
	result, err := p.run(event, event.meter())
	if err != nil {
		return false, storable(err)
	}
	passes, ok := result.(types.Bool)
	if !ok {
		return false, fmt.Errorf("it gave a %s, not true or false", result.Type().TypeName())
	}
	return bool(passes), nil
}

// storable makes an error that may quote the payload fit a text column.
func storable(err error) error {
	text := err.Error()
	return errors.New(strings.Clone(strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), 200)], "\x00", ""), "")))
}
