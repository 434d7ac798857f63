// Package repeat runs a node's own background steps: the ones that every node
// must take for itself, and that River therefore cannot run.
package repeat

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"example.com/postrider/internal/share/turns"
)

const stepTimeout = 10 * time.Second

// Group is a set of repeating steps that stop together.
type Group struct {
	ctx   context.Context
	stop  context.CancelFunc
	loops sync.WaitGroup
	log   *slog.Logger
}

// NewGroup returns an empty group.
func NewGroup(log *slog.Logger) *Group {
	ctx, stop := context.WithCancel(context.Background())
	return &Group{ctx: ctx, stop: stop, log: log}
}

// Every runs a short step now, and again each interval.
func (g *Group) Every(interval time.Duration, what string, step func(context.Context) error) {
	g.loop(interval, what, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, stepTimeout)
		defer cancel()
		return step(ctx)
	})
}

// Drain is Every for a step that does part of the work, and reports whether it
// found any. After a minute with none, it looks only at every fifth interval.
func (g *Group) Drain(interval time.Duration, what string, step func(context.Context) (found bool, err error)) {
	var lastFound time.Time
	g.loop(interval, what, func(ctx context.Context) error {
		for {
			bounded, cancel := context.WithTimeout(ctx, time.Minute)
			found, err := step(bounded)
			if cancel(); err != nil {
				return err
			}
			if !found {
				break
			}
			lastFound = time.Now()
		}
		if time.Since(lastFound) > time.Minute {
			select {
			case <-time.After(5 * interval):
			case <-ctx.Done():
			}
		}
		return nil
	})
}

// Keep runs something that is not meant to end, and starts it again if it does.
func (g *Group) Keep(what string, run func(context.Context) error) { g.loop(time.Second, what, run) }

func (g *Group) loop(interval time.Duration, what string, step func(context.Context) error) {
	g.loops.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		var warned time.Time // an outage is worth a line now and then, not one a second
		for {
			if err := step(turns.For(g.ctx, what)); err != nil && g.ctx.Err() == nil && time.Since(warned) > 30*time.Second {
				g.log.Warn("cannot "+what, "error", err)
				warned = time.Now()
			}
			select {
			case <-ticker.C:
			case <-g.ctx.Done():
				return
			}
		}
	})
}

// Stop ends the steps and waits for them.
func (g *Group) Stop() {
	g.stop()
	g.loops.Wait()
}
