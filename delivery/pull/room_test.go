package pull

import (
	"testing"

	"example.com/postrider/internal/values/ids"
)

func TestAFullRoomKeepsOnlyItsOwnEndpointOut(t *testing.T) {
	all, full := rooms{of: map[ids.Endpoint]*room{}}, ids.New[ids.Endpoint]()
	for i := range maxPulls + 1 {
		if entered := all.enter(full) != nil; entered != (i < maxPulls) {
			t.Fatalf("pull %d entered: %t", i+1, entered)
		}
	}
	if all.enter(ids.New[ids.Endpoint]()) == nil {
		t.Error("another endpoint's pull was kept out")
	}
	for range maxPulls {
		all.leave(full)
	}
	if all.of[full] != nil {
		t.Error("an empty room is kept")
	}
}
