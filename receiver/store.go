package receiver

import (
	"context"
	"errors"
	"time"
)

// What a store says about a key. Any other error means that it does not know.
var (
	ErrDone      = errors.New("the key is done")
	ErrBusy      = errors.New("another request holds the key")
	ErrLeaseLost = errors.New("the lease on the key is lost")
)

// Store remembers keys. It must be safe for concurrent use.
type Store interface {
	// Claim takes the key for the length of the lease, in one atomic step, or
	// returns ErrDone or ErrBusy without waiting. A key whose lease or retention
	// has run out is free. Keys are printable ASCII, of 255 bytes at most.
	Claim(ctx context.Context, key string, lease time.Duration) (Claim, error)
}

// Claim is one request's hold on a key. Its methods are called one at a time,
// and must never disturb a later claim on the same key.
type Claim interface {
	// Context adds what the store offers the handler, such as a transaction.
	Context(ctx context.Context) context.Context
	// Renew makes the lease end that long from now, or returns ErrLeaseLost.
	// It is called while the handler runs.
	Renew(ctx context.Context, lease time.Duration) error
	// Done records success for that long, or returns ErrLeaseLost.
	Done(ctx context.Context, retention time.Duration) error
	// Release frees the key, unless it is done. It also follows a failed Done.
	Release(ctx context.Context) error
}
