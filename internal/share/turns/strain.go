package turns

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// longQueue is how many goroutines may wait for each processor. At about a
// tenth of a millisecond each, a newcomer then waits a few milliseconds.
const longQueue = 32

var strain struct {
	readAt   atomic.Int64 // in milliseconds
	strained atomic.Bool
}

// Strained reports whether much work is waiting for the processors. Go serves
// it first come, first served, so any more would only delay everyone's.
func Strained() bool {
	if now := time.Now().UnixMilli(); strain.readAt.Swap(now) != now {
		waiting := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
		metrics.Read(waiting)
		strain.strained.Store(int(waiting[0].Value.Uint64()) > longQueue*runtime.GOMAXPROCS(0))
	}
	return strain.strained.Load()
}
