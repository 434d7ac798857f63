package redisstore

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/postrider/receiver"
)

const (
	frontPatience = 250 * time.Millisecond // the most that Redis may delay a step
	frontRest     = time.Second            // how long it is left alone after a failure
)

// InFrontOf returns a store in which Redis answers for finished keys, and the
// record does all else. Redis learns of a key only after the record has it, so
// it may be emptied, full, slow or down. With a pgstore as the record,
// pgstore.Tx works as it does without Redis.
func InFrontOf(client redis.UniversalClient, record receiver.Store) receiver.Store {
	return &front{client: client, record: record}
}

type front struct {
	client   redis.UniversalClient
	record   receiver.Store
	failedAt atomic.Pointer[time.Time]
}

func (f *front) Claim(ctx context.Context, key string, lease time.Duration) (receiver.Claim, error) {
	value := f.ask(ctx, func(ctx context.Context) (string, error) { return f.client.Get(ctx, prefix+key).Result() })
	if isDone(value) {
		return nil, receiver.ErrDone
	}
	claim, err := f.record.Claim(ctx, key, lease)
	if err != nil {
		return nil, err
	}
	return &frontClaim{Claim: claim, front: f, key: prefix + key}, nil
}

type frontClaim struct {
	receiver.Claim
	front *front
	key   string
}

func (c *frontClaim) Done(ctx context.Context, retention time.Duration) error {
	if err := c.Claim.Done(ctx, retention); err != nil {
		return err
	}
	c.front.ask(ctx, func(ctx context.Context) (string, error) {
		return c.front.client.Set(ctx, c.key, done, max(time.Millisecond, retention)).Result()
	})
	return nil
}

// ask returns Redis's reply, or "" if there is none in time.
func (f *front) ask(ctx context.Context, command func(context.Context) (string, error)) string {
	if failed := f.failedAt.Load(); failed != nil && time.Since(*failed) < frontRest {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, frontPatience)
	defer cancel()
	replies := make(chan string, 1)
	go func() { // by default, the client does not heed a context while it reads
		reply, err := command(ctx)
		if err != nil && !errors.Is(err, redis.Nil) {
			f.failedAt.Store(new(time.Now()))
		}
		replies <- reply
	}()
	select {
	case reply := <-replies:
		return reply
	case <-ctx.Done():
		f.failedAt.Store(new(time.Now()))
		return ""
	}
}
