package migrations

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"
)

// NewerError says that the schema has moved past what this binary can serve.
type NewerError struct{ Found, Known int64 }

func (e *NewerError) Error() string {
	return fmt.Sprintf("the database has schema version %d, which is newer than this binary can serve (it knows up to %d): "+
		"run the newer Postrider, or restore a backup from before the upgrade", e.Found, e.Known)
}

// Check returns a *NewerError if a migrated database has had a migration that
// this binary does not know, and that is not listed as compatible.
func Check(ctx context.Context, pool *pgxpool.Pool) error {
	names, _ := fs.Glob(files, "*.sql") // only a bad pattern fails
	known, err := goose.NumericComponent(names[len(names)-1])
	if err != nil {
		return err
	}
	var newer *int64
	if err := pool.QueryRow(ctx, `
		SELECT max(version_id) FROM postrider.migrations
		WHERE version_id > $1 AND version_id NOT IN (SELECT version FROM postrider.compatible_migrations)`, known).Scan(&newer); err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if newer != nil {
		return &NewerError{Found: *newer, Known: known}
	}
	return nil
}

// refuseNewer is Check for a database that may be empty.
func refuseNewer(ctx context.Context, pool *pgxpool.Pool) error {
	if present, err := hasTable(ctx, pool, "postrider.compatible_migrations"); err != nil || !present {
		return err
	}
	return Check(ctx, pool)
}

func hasTable(ctx context.Context, pool *pgxpool.Pool, name string) (present bool, err error) {
	err = pool.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, name).Scan(&present)
	return present, err
}
