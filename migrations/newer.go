package migrations

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"
)

// refuseNewer stops a binary from working on a schema that it does not know.
func refuseNewer(ctx context.Context, pool *pgxpool.Pool) error {
	names, _ := fs.Glob(files, "*.sql") // only a bad pattern fails
	known, err := goose.NumericComponent(names[len(names)-1])
	if err != nil {
		return err
	}
	var present bool
	if err := pool.QueryRow(ctx, `SELECT to_regclass('postrider.compatible_migrations') IS NOT NULL`).Scan(&present); err != nil || !present {
		return err
	}
	var newer *int64
	if err := pool.QueryRow(ctx, `
		SELECT max(version_id) FROM postrider.migrations
		WHERE version_id > $1 AND version_id NOT IN (SELECT version FROM postrider.compatible_migrations)`, known).Scan(&newer); err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if newer != nil {
		return fmt.Errorf("the database has schema version %d, which is newer than this binary can serve (it knows up to %d): run the newer Postrider, or restore a backup from before the upgrade", *newer, known)
	}
	return nil
}
