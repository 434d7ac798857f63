package main

import (
	"context"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/test/rig"
)

const (
	memoryCap  = 1 << 30
	guardEvery = 10 * time.Millisecond
)

// memoryGuard stands in for a container's limit, which would need privileges:
// it kills the node once its resident memory has passed the cap.
type memoryGuard struct {
	peak atomic.Int64
}

// guardMemory calls ended when the node has ended, for whatever reason.
func guardMemory(node *rig.Node, ended func()) *memoryGuard {
	g := &memoryGuard{}
	go func() {
		defer ended()
		for ; !isClosed(node.Exited()); time.Sleep(guardEvery) {
			if usage, err := node.Usage(); err == nil {
				g.peak.Store(usage.PeakRSS)
			}
			if g.peak.Load() > memoryCap {
				node.Kill()
			}
		}
	}()
	return g
}

// timeToIdle is how long it is until the start of a second in which the node
// takes under a tenth of a core. It looks no further than the limit.
func timeToIdle(ctx context.Context, node *rig.Node, limit time.Duration) (_ time.Duration, idle bool) {
	const window, step = time.Second, 500 * time.Millisecond
	const steps = int(window / step)
	var spent []time.Duration
	for waited := -window; waited <= limit; waited += step {
		usage, err := node.Usage()
		if err != nil {
			break
		}
		if spent = append(spent, usage.CPU); waited >= 0 && usage.CPU-spent[len(spent)-1-steps] < window/10 {
			return waited, true
		}
		if sleep(ctx, step) != nil {
			break
		}
	}
	return 0, false
}
