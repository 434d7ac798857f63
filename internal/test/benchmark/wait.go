package main

import (
	"context"
	"fmt"
	"time"
)

// patience is how long a sender may show no progress before it is given up on.
const patience = 30 * time.Second

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func waitFor(ctx context.Context, what string, happened func() bool) error {
	for deadline := time.Now().Add(2 * patience); !happened(); {
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up waiting for %s", what)
		}
		if err := sleep(ctx, 2*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// poll asks until the answer is yes or the context ends, and returns the last answer.
func poll(ctx context.Context, happened func() bool) bool {
	for !happened() {
		if sleep(ctx, 50*time.Millisecond) != nil {
			return false
		}
	}
	return true
}

// watch samples a gauge until the returned function is called for the samples.
func watch(gauge func() int64) (stop func() []int64) {
	done, result := make(chan struct{}), make(chan []int64)
	go func() {
		var samples []int64
		for {
			samples = append(samples, gauge())
			select {
			case <-time.After(100 * time.Millisecond):
			case <-done:
				result <- samples
				return
			}
		}
	}()
	return func() []int64 {
		close(done)
		return <-result
	}
}
