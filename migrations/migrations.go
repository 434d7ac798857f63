// Package migrations creates and upgrades the schema "postrider", which holds
// Postrider's tables and River's.
package migrations

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"example.com/postrider/internal/pg/db"
)

//go:embed *.sql
var files embed.FS

// Apply brings the schema up to date. Any number of nodes may call it at once:
// they take turns, and each step commits on its own, so a node killed midway
// leaves the rest to the next.
func Apply(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) error {
	turn, err := takeTurn(ctx, pool)
	if err != nil {
		return fmt.Errorf("wait for other nodes' migrations: %w", err)
	}
	defer turn.Rollback(context.WithoutCancel(ctx)) //nolint:errcheck // it only holds the lock

	if err := refuseNewer(ctx, pool); err != nil {
		return err
	}
	if err := refuseOldWorkers(ctx, pool, log); err != nil {
		return err
	}
	// A killed node's last statement can commit after its lock has gone. The
	// step is then done, and a second look finds it so.
	if err = applyAll(ctx, pool, log); mayBeDone(err) {
		err = applyAll(ctx, pool, log)
	}
	return err
}

func mayBeDone(err error) bool {
	const uniqueViolation, objectFaults = "23505", "42" // such as a table that exists
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (refusal.Code == uniqueViolation || strings.HasPrefix(refusal.Code, objectFaults))
}

func applyAll(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) error {
	// CREATE SCHEMA IF NOT EXISTS needs the right to create even when it exists.
	if _, err := pool.Exec(ctx, `
		DO $$ BEGIN
			IF to_regnamespace('postrider') IS NULL THEN CREATE SCHEMA postrider; END IF;
		END $$`); err != nil {
		return fmt.Errorf("create the schema postrider: %w", err)
	}
	if err := applyRivers(ctx, pool); err != nil {
		return fmt.Errorf("apply River's migrations: %w", err)
	}
	if err := applyOurs(ctx, pool, log); err != nil {
		return fmt.Errorf("apply migrations: %w", err)
	}
	return nil
}

func applyRivers(ctx context.Context, pool *pgxpool.Pool) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{
		Schema: db.Schema,
		Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func applyOurs(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) error {
	conn := stdlib.OpenDBFromPool(pool)
	defer conn.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, conn, files,
		goose.WithTableName(db.Schema+".migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	applied, err := provider.Up(ctx)
	for _, step := range applied {
		log.InfoContext(ctx, "migration applied", "file", step.Source.Path)
	}
	return err
}
