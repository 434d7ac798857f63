package receiver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"
)

// storeTimeout bounds a call to the store.
const storeTimeout = 10 * time.Second

// forStore outlives the request: a write that a hang-up cut short would leave
// the key claimed by nobody, or a success unrecorded.
func forStore(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
}

// once runs the handler, unless the key is done or stays held.
func (rc *Receiver) once(key string, r *http.Request, next http.Handler) (Result, *answer) {
	waiting, cancel := context.WithTimeout(r.Context(), rc.config.Wait)
	defer cancel()
	busy := Result{Outcome: Busy, Status: http.StatusServiceUnavailable}
	if !rc.gate.enter(waiting, key) {
		return busy, nil
	}
	defer rc.gate.leave(key)

	held, err := rc.claim(waiting, key)
	switch {
	case errors.Is(err, ErrDone):
		return Result{Outcome: Duplicate, Status: rc.config.DuplicateStatus}, nil
	case errors.Is(err, ErrBusy):
		return busy, nil
	case err != nil:
		return Result{Outcome: Unavailable, Status: http.StatusServiceUnavailable, Err: fmt.Errorf("claim the key: %w", err)}, nil
	}
	return rc.process(held, r, next)
}

// claim asks again while another process holds the key, until waiting ends.
func (rc *Receiver) claim(waiting context.Context, key string) (lease, error) {
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		asked := time.Now()
		ctx, cancel := forStore(waiting)
		claim, err := rc.config.Store.Claim(ctx, key, rc.config.Lease)
		cancel()
		if !errors.Is(err, ErrBusy) {
			return lease{Claim: claim, start: asked, length: rc.config.Lease}, err
		}
		select {
		case <-waiting.Done():
			return lease{}, err
		case <-time.After(pause):
		}
	}
}

// process runs the handler under the claim, and then records or releases it.
func (rc *Receiver) process(held lease, r *http.Request, next http.Handler) (result Result, handlers *answer) {
	defer func() {
		if result.Outcome == Processed {
			return
		}
		ctx, cancel := forStore(r.Context())
		defer cancel()
		if err := held.Release(ctx); err != nil {
			rc.config.Log.WarnContext(ctx, "webhook key not released; it is free when its lease ends", "error", err)
		}
	}()

	handlers = &answer{header: http.Header{}}
	if status, err := rc.run(held, handlers, r, next); err != nil {
		return Result{Outcome: Failed, Status: status, Err: err}, nil
	}
	if handlers.code() >= http.StatusMultipleChoices {
		return Result{Outcome: Failed, Status: handlers.code()}, handlers
	}
	ctx, cancel := forStore(r.Context())
	defer cancel()
	if err := held.Done(ctx, rc.config.Retention); err != nil {
		return Result{Outcome: Unavailable, Status: http.StatusServiceUnavailable, Err: fmt.Errorf("record the success: %w", err)}, nil
	}
	return Result{Outcome: Processed, Status: handlers.code()}, handlers
}

// run returns an error, with the status for it, if the handler gave no answer.
func (rc *Receiver) run(held lease, handlers *answer, r *http.Request, next http.Handler) (status int, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), rc.config.Timeout)
	defer cancel()
	ctx = held.Context(ctx)
	ctx, stop, err := held.keep(ctx)
	if err != nil {
		return http.StatusServiceUnavailable, err
	}
	defer stop()
	defer func() {
		if value := recover(); value != nil {
			status, err = http.StatusInternalServerError, fmt.Errorf("the handler panicked: %v\n%s", value, debug.Stack())
		}
	}()

	next.ServeHTTP(handlers, r.WithContext(ctx))
	// A bare return means 200 to net/http, but here it is how a handler gives up.
	if handlers.status == 0 && ctx.Err() != nil {
		return http.StatusServiceUnavailable, fmt.Errorf("the handler was stopped: %w", context.Cause(ctx))
	}
	return 0, nil
}
