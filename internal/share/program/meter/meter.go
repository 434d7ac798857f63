// Package meter bounds the work of users' programs: filters, schemas and their patterns.
//
// Work is paid for in steps before it is done. Steps are counted, not timed,
// so a program ends the same way on every machine and under any load. Prices
// are set so that a step is at most about 10 ns of CPU, or 4 allocated bytes.
package meter

import (
	"fmt"

	"example.com/postrider/internal/values/bytesize"
)

const (
	// BaseSteps is what a program may spend on the smallest payload.
	BaseSteps = 1_000_000
	// StepsPerByte is what each byte of the payload adds, so that work in proportion to it fits.
	StepsPerByte = 10
	// BytesPerStep is how much memory a step buys.
	BytesPerStep = 4
	// MaxMemory is what a program may allocate, however many steps it has.
	MaxMemory = 128 << 20
)

// Meter counts one run of one program. It is not for concurrent use.
type Meter struct {
	limit, spent, allocated int
	exceeded                *LimitError
}

// New returns a meter that allows so many steps.
func New(steps int) *Meter { return &Meter{limit: steps} }

// ForPayload returns the meter for running a program on a payload of so many bytes.
func ForPayload(bytes int) *Meter { return New(BaseSteps + StepsPerByte*bytes) }

// LimitError says which limit a program reached.
type LimitError struct{ limit string }

func (e *LimitError) Error() string { return "the limit of " + e.limit }

// Run calls work, which ends at once if it passes a limit. The error is then a
// *LimitError, even if a library in between has recovered the meter's panic.
func (m *Meter) Run(work func()) (err error) {
	defer func() {
		if m.exceeded != nil {
			_ = recover()
			err = m.exceeded
		}
	}()
	work()
	return nil
}

// Spend pays for work that is about to be done. It may be called only within Run.
func (m *Meter) Spend(steps int) {
	if steps > m.limit-m.spent {
		m.outOfSteps()
	}
	m.spent += steps
}

func (m *Meter) outOfSteps() { m.Stop(fmt.Sprintf("%d steps", m.limit)) }

// Allocate pays for memory that is about to be taken, and may be held until the run ends.
func (m *Meter) Allocate(bytes int) {
	m.Spend(bytes / BytesPerStep)
	if m.allocated += bytes; m.allocated > MaxMemory {
		m.Stop(fmt.Sprintf("%v of memory", bytesize.Size(MaxMemory)))
	}
}

// Stop ends the run for passing a limit, which is named as in "100 levels".
func (m *Meter) Stop(limit string) {
	m.exceeded = &LimitError{limit}
	panic(m.exceeded)
}

// Spent returns the steps so far.
func (m *Meter) Spent() int { return m.spent }
