package main

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/test/rig"
)

const removalEvents = 100_000

// removal publishes as fast as it can, then restarts the node with a retention
// of a second, and times it until no event is left.
func (b *bench) removal(ctx context.Context) error {
	w := b.throughputWorkload()
	w.events = b.scaled(removalEvents)
	b.printf("\nRemoval: %d events of %d bytes, published and delivered at full speed, then removed\n\n", w.events, w.payloadSize)
	options, err := b.onNewDatabase(ctx, product)
	if err != nil {
		return err
	}
	node, err := rig.Start(ctx, options)
	if err != nil {
		return err
	}
	published := entry{sender: product, workload: w}
	if err := errors.Join(b.measure(ctx, node, &published), node.Stop(ctx)); err != nil {
		return err
	}

	conn, err := pgx.Connect(ctx, options.DatabaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	options.Settings = append(options.Settings, "RETENTION=1s")
	if node, err = rig.Start(ctx, options); err != nil {
		return err
	}
	defer node.Kill()
	started := time.Now()
	for left := true; left; {
		if time.Since(started) > 10*time.Minute {
			return errors.New("gave up waiting for the events to be removed")
		}
		if err := errors.Join(sleep(ctx, 100*time.Millisecond), conn.QueryRow(ctx, `SELECT (SELECT id FROM postrider.events ORDER BY id DESC LIMIT 1) IS NOT NULL`).Scan(&left)); err != nil {
			return err
		}
	}
	removed := float64(w.events) / time.Since(started).Seconds()
	b.check(removed >= published.rate(), "removal is at least as fast as peak publishing: %.0f and %.0f events/s", removed, published.rate())
	return nil
}
