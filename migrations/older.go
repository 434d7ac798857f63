package migrations

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/pg/db"
)

const (
	// lastUnwatchedVersion is 0.1.0's schema. Its nodes check the version only as they start.
	lastUnwatchedVersion = 5
	// oldLeaseTime is how long a lease of 0.1.0 lasts. A worker renews it every second.
	oldLeaseTime = 10 * time.Second
)

var errOldWorker = errors.New("a worker of Postrider 0.1.0 is still running on this database, and would misread the new schema: " +
	"stop every 0.1.0 node, then start this one again (nothing was changed)")

// refuseOldWorkers keeps the schema from moving under a running 0.1.0 worker.
// Only a renewal proves that one runs: a killed node, or a restored dump,
// leaves a lease that has yet to lapse.
func refuseOldWorkers(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) error {
	if present, err := hasTable(ctx, pool, "postrider.nodes"); err != nil || !present {
		return err
	}
	first, err := oldLeases(ctx, pool)
	if err != nil || len(first) == 0 {
		return err
	}
	log.InfoContext(ctx, "waiting to see whether a 0.1.0 worker still runs", "at_most", oldLeaseTime.String())
	for deadline := time.Now().Add(oldLeaseTime); time.Now().Before(deadline); {
		if err := pause(ctx); err != nil {
			return err
		}
		leases, err := oldLeases(ctx, pool)
		if err != nil || len(leases) == 0 {
			return err
		}
		for _, expiry := range leases {
			if !slices.ContainsFunc(first, expiry.Equal) {
				return errOldWorker
			}
		}
	}
	return nil
}

// oldLeases returns when each live lease ends, if the schema is still 0.1.0's.
func oldLeases(ctx context.Context, pool *pgxpool.Pool) ([]time.Time, error) {
	leases, err := db.Collect(ctx, pool, pgx.RowTo[time.Time], `
		SELECT expires_at FROM postrider.nodes
		WHERE expires_at > now() AND (SELECT max(version_id) FROM postrider.migrations) <= $1`, lastUnwatchedVersion)
	if err != nil {
		return nil, fmt.Errorf("look for running 0.1.0 workers: %w", err)
	}
	return leases, nil
}
