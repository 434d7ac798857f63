package meter_test

import (
	"fmt"
	"testing"

	"example.com/postrider/internal/share/program/meter"
)

func TestLimitsAreExactAndNamed(t *testing.T) {
	m := meter.New(10)
	if err := m.Run(func() { m.Spend(10) }); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if got := fmt.Sprint(m.Run(func() { m.Spend(1); t.Error("it went on") })); got != "the limit of 10 steps" {
		t.Errorf("past the limit: %s", got)
	}
	m = meter.ForPayload(16 << 20)
	if got := fmt.Sprint(m.Run(func() { m.Allocate(meter.MaxMemory + 1) })); got != "the limit of 128 MiB of memory" {
		t.Errorf("past the memory: %s", got)
	}
}

func TestOtherPanicsGoOn(t *testing.T) {
	defer func() {
		if recover() != "a bug" {
			t.Error("the panic was swallowed")
		}
	}()
	_ = meter.New(10).Run(func() { panic("a bug") })
}
