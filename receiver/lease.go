package receiver

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// lease is a claim with its time. The start is when the store was asked, so the
// store's own lease never ends earlier, whatever its clock says.
type lease struct {
	Claim
	start  time.Time
	length time.Duration
}

// keep renews the lease until stop is called. The context that it returns ends
// once the lease is lost or has only a quarter left, which is the handler's time to stop.
func (l *lease) keep(ctx context.Context) (kept context.Context, stop func(), err error) {
	// After a slow claim, the key may be someone else's already.
	if time.Since(l.start) > l.length/4 {
		if err := l.renew(ctx); err != nil {
			return nil, nil, fmt.Errorf("renew the lease: %w", err)
		}
		if l.safeFor() <= 0 {
			return nil, nil, fmt.Errorf("the store is too slow: %w", ErrLeaseLost)
		}
	}
	kept, cancel := context.WithCancelCause(ctx)
	// On a timer of its own, since a renewal can hang.
	alarm := time.AfterFunc(l.safeFor(), func() { cancel(ErrLeaseLost) })
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(l.length / 5)
		defer ticker.Stop()
		// This goes on after a cancellation: the handler may not have heeded it.
		for {
			select {
			case <-stopping:
				return
			case <-ticker.C:
			}
			if err := l.renew(ctx); err == nil {
				alarm.Reset(l.safeFor())
			} else if errors.Is(err, ErrLeaseLost) {
				cancel(ErrLeaseLost)
			}
		}
	}()
	return kept, func() {
		close(stopping)
		<-stopped
		alarm.Stop()
		cancel(nil)
	}, nil
}

func (l *lease) renew(ctx context.Context) error {
	ctx, cancel := forStore(ctx)
	defer cancel()
	asked := time.Now()
	err := l.Renew(ctx, l.length)
	if err == nil {
		l.start = asked
	}
	return err
}

func (l *lease) safeFor() time.Duration { return l.length - l.length/4 - time.Since(l.start) }
