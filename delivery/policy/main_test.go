package policy_test

import (
	"flag"
	"testing"
	"time"
)

// TestMain fixes the seed. Give -rapid.seed=0 to try random ones.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
