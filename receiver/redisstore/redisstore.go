// Package redisstore keeps a receiver's keys in Redis, under "webhook:", either
// alone or in front of another store.
//
// Alone, Redis is the only record: a key that it evicts, or loses in a restart
// or a failover, lets a duplicate through. Run it with appendonly yes and
// maxmemory-policy noeviction, or use [InFrontOf], with which a loss costs nothing.
package redisstore

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/postrider/receiver"
)

// A key's value is its holder's token, led by "done:" once it is done. The
// client may send a script twice when an answer is lost, so each knows its own work.
const (
	prefix = "webhook:"
	done   = "done:"
)

var (
	// takeScript writes ARGV[2] unless the key is someone else's, and returns
	// what it then holds. So a claim puts back a key that Redis lost meanwhile.
	takeScript = redis.NewScript(`
		local value = redis.call('GET', KEYS[1])
		if value and value ~= ARGV[1] then return value end
		redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
		return ARGV[2]`)
	releaseScript = redis.NewScript(`
		if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
		return 0`)
)

// Store is a [receiver.Store]. Redis itself purges old keys.
type Store struct{ client redis.UniversalClient }

// New returns a store that has Redis as its only record.
func New(client redis.UniversalClient) *Store { return &Store{client: client} }

// Claim implements [receiver.Store].
func (s *Store) Claim(ctx context.Context, key string, lease time.Duration) (receiver.Claim, error) {
	c := &claim{client: s.client, key: prefix + key, token: rand.Text()}
	value, err := c.take(ctx, c.token, lease)
	switch {
	case err != nil:
		return nil, err
	case value == c.token:
		return c, nil
	case isDone(value):
		return nil, receiver.ErrDone
	}
	return nil, receiver.ErrBusy
}

func isDone(value string) bool { return strings.HasPrefix(value, done) }

type claim struct {
	client     redis.UniversalClient
	key, token string
}

func (c *claim) Context(ctx context.Context) context.Context { return ctx }

func (c *claim) Renew(ctx context.Context, lease time.Duration) error {
	return c.set(ctx, c.token, lease)
}

func (c *claim) Done(ctx context.Context, retention time.Duration) error {
	return c.set(ctx, done+c.token, retention)
}

func (c *claim) Release(ctx context.Context) error {
	if err := releaseScript.Run(ctx, c.client, []string{c.key}, c.token).Err(); err != nil {
		return fmt.Errorf("redisstore: %w", err)
	}
	return nil
}

func (c *claim) set(ctx context.Context, value string, length time.Duration) error {
	held, err := c.take(ctx, value, length)
	if err == nil && held != value {
		return receiver.ErrLeaseLost
	}
	return err
}

func (c *claim) take(ctx context.Context, value string, length time.Duration) (held string, err error) {
	held, err = takeScript.Run(ctx, c.client, []string{c.key}, c.token, value, max(1, length.Milliseconds())).Text()
	if err != nil {
		return "", fmt.Errorf("redisstore: %w", err)
	}
	return held, nil
}
