package client_test

import (
	"testing"

	"example.com/postrider/client"
)

func TestADurationIsWrittenAsTheAPIWritesIt(t *testing.T) {
	for _, text := range []string{"0s", "10ms", "10s", "1m", "10m", "1m10s", "6h", "1h10m", "1h0m10s", "72h"} {
		var d client.Duration
		if err := d.UnmarshalText([]byte(text)); err != nil || d.String() != text {
			t.Errorf("%s came back as %s: %v", text, d, err)
		}
	}
}
