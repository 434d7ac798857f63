package delivery_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

// quickRetries keeps a retry schedule to milliseconds.
func quickRetries(attempts int) kit.Object {
	return kit.Object{"initial_delay": "10ms", "max_delay": "20ms", "max_attempts": attempts}
}
