package main

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// A behaviour is how endpoints treat a request: it returns the status, when it
// pleases. The context ends when the sender gives up. Only 204 is an arrival.
type behaviour func(ctx context.Context, endpoint int) int

func answerAtOnce(context.Context, int) int { return http.StatusNoContent }

func answerAfter(delay time.Duration) behaviour {
	return func(ctx context.Context, _ int) int {
		select {
		case <-time.After(delay):
			return http.StatusNoContent
		case <-ctx.Done():
			return http.StatusInternalServerError
		}
	}
}

// failUntil answers 500, which unlike 503 does not ask the sender to slow down.
func failUntil(mended <-chan struct{}) behaviour {
	return func(context.Context, int) int {
		if isClosed(mended) {
			return http.StatusNoContent
		}
		return http.StatusInternalServerError
	}
}

// hangUntil answers nothing until mended is closed; nil means never. Requests
// that are hanging then fail, so that they too must be sent again.
func hangUntil(mended <-chan struct{}) behaviour {
	return func(ctx context.Context, _ int) int {
		if isClosed(mended) {
			return http.StatusNoContent
		}
		select {
		case <-mended:
		case <-ctx.Done():
		}
		return http.StatusInternalServerError
	}
}

// answerFirst has each endpoint answer its first n requests at once.
func answerFirst(n int, then behaviour) behaviour {
	var mu sync.Mutex
	seen := map[int]int{}
	return func(ctx context.Context, endpoint int) int {
		mu.Lock()
		seen[endpoint]++
		early := seen[endpoint] <= n
		mu.Unlock()
		if early {
			return http.StatusNoContent
		}
		return then(ctx, endpoint)
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
