// Package headroom spaces out garbage collections while the heap is small.
//
// A node keeps little in memory and allocates fast, so by default it would
// collect dozens of times a second. A fixed GOGC high enough to cure that would
// multiply a heap full of payloads as well.
package headroom

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const bytes = 64 << 20

// Keep lets the heap grow by 64 MiB between collections, or double if that is
// more. It does nothing when GOGC is set.
func Keep() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
}

// adjust runs again after each collection, which frees the object it watches.
func adjust(struct{}) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(samples)
	inUse := max(samples[0].Value.Uint64()+samples[1].Value.Uint64(), 8<<20)
	debug.SetGCPercent(int(max(100, 100*bytes/inUse)))
	runtime.AddCleanup(new(*byte), adjust, struct{}{})
}
