package pgstore

import (
	"context"
	"fmt"
	"log/slog"
	"time"
)

const (
	purgeEvery = time.Hour
	purgeChunk = 5000
)

// purge deletes the keys whose retention has ended, and those that a dead process
// left a day ago. The store calls it at its start and hourly.
func (s *Store) purge(ctx context.Context) error {
	for {
		tag, err := s.own.Exec(ctx, `
			DELETE FROM webhook_keys WHERE key = ANY (ARRAY(
				SELECT key FROM webhook_keys
				WHERE expires_at < now() AND (holder IS NULL OR expires_at < now() - interval '1 day')
				LIMIT $1 FOR UPDATE SKIP LOCKED))`, purgeChunk)
		if err != nil {
			return fmt.Errorf("pgstore: purge: %w", err)
		}
		if tag.RowsAffected() < purgeChunk {
			return nil
		}
	}
}

func (s *Store) startPurging(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			if err := s.purge(ctx); err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "old webhook keys not purged", "error", err)
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(purgeEvery):
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}
