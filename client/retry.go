package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// Retry says how long a call keeps trying. A zero field means its default, and
// the defaults ride out about half a minute. The call's context ends it sooner.
type Retry struct {
	// MaxTries counts the first request too, so 1 turns retries off. Default 10.
	MaxTries int
	// InitialDelay doubles with each retry, up to MaxDelay. A wait is a random
	// time between half and all of that, on top of the server's Retry-After.
	// Defaults 200ms and 10s.
	InitialDelay, MaxDelay time.Duration
	// MaxRetryAfter ends the call when the server asks for a longer wait than
	// this. Default 1m.
	MaxRetryAfter time.Duration
	// Notify, if set, is called before each wait, by the goroutine that made the call.
	Notify func(err error, wait time.Duration)
}

// do calls try until it succeeds, fails in a way that again rejects, or has used its tries.
func (r Retry) do(ctx context.Context, again func(error) bool, try func() error) error {
	maxDelay := cmp.Or(r.MaxDelay, 10*time.Second)
	delay := cmp.Or(r.InitialDelay, 200*time.Millisecond)
	for tries := 1; ; tries++ {
		err := try()
		if err == nil || !again(err) || ctx.Err() != nil {
			return err
		}
		asked := retryAfter(err)
		if tries >= cmp.Or(r.MaxTries, 10) || asked > cmp.Or(r.MaxRetryAfter, time.Minute) {
			return err
		}
		delay = max(0, min(delay, maxDelay))
		// Added to Retry-After, or all who were refused together would return together.
		wait := asked + delay - rand.N(delay/2+1)
		if r.Notify != nil {
			r.Notify(err, wait)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w, after: %w", ctx.Err(), err)
		case <-time.After(wait):
		}
		delay *= 2
	}
}

func temporary(err error) bool { return errors.Is(err, ErrUnavailable) }

// untouched reports a temporary failure in which the server cannot have acted.
// A 503 is none: the database may have gone away during the commit.
func untouched(err error) bool {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status == http.StatusTooManyRequests
	}
	network, ok := errors.AsType[*NetworkError](err)
	return ok && !network.MaybeReceived && temporary(err)
}

func retryAfter(err error) time.Duration {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.RetryAfter
	}
	return 0
}

// parseRetryAfter reads seconds or a date. Anything else asks for no wait.
func parseRetryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}
