package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// LockPatience is how long work that others wait behind waits for a lock.
const LockPatience = 100 * time.Millisecond

const setLockTimeout = `SELECT set_config('lock_timeout', $1, true)`

type patienceKey struct{}

// Impatient makes each [Tx] and [Pipeline] under the context give up on a lock
// after so long. The error is then one that [Blocked] knows, and nothing is changed.
func Impatient(ctx context.Context, patience time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, patience.String())
}

func lockTimeout(ctx context.Context) (timeout string, set bool) {
	timeout, set = ctx.Value(patienceKey{}).(string)
	return timeout, set
}

// Blocked reports whether err says that a lock was not had in time.
func Blocked(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == lockNotAvailable
}
