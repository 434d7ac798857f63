// Package headroom spaces out garbage collections while the heap is small, and
// gives the memory back when the process has little to do.
//
// A node keeps little in memory and allocates fast, so by default it would
// collect dozens of times a second. A fixed GOGC high enough to cure that would
// multiply a heap full of payloads as well. This is worth about 6% of the throughput.
package headroom

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const bytes = 64 << 20

// Keep lets the heap grow by 64 MiB between collections, or by half if that is
// more. It does nothing when GOGC is set.
func Keep() {
	runtime.MemProfileRate = 0 // nothing reads the profile, and its table takes over a megabyte
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
		go releaseWhenQuiet()
	}
}

// releaseWhenQuiet collects early, as an idle node would take many minutes to
// fill its headroom, and would hold all of it meanwhile.
func releaseWhenQuiet() {
	const span, quiet, worthReleasing = 5 * time.Second, 2 << 20, 2 << 20
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var atLastLook, atLastRelease uint64
	for range time.Tick(span) {
		metrics.Read(allocated)
		total := allocated[0].Value.Uint64()
		if total-atLastLook < quiet && total-atLastRelease > worthReleasing {
			runtime.GC() // pools and stacks let go only at a second collection
			debug.FreeOSMemory()
			atLastRelease = total
		}
		atLastLook = total
	}
}

// adjust runs again after each collection, which frees the object it watches.
func adjust(struct{}) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(samples)
	inUse := max(samples[0].Value.Uint64()+samples[1].Value.Uint64(), 8<<20)
	debug.SetGCPercent(int(max(50, 100*bytes/inUse)))
	runtime.AddCleanup(new(*byte), adjust, struct{}{})
}
