package main

import (
	"context"
	"path/filepath"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// An uncommitted object of the same name stops the first node at a known step,
// where it is killed. Its statement outlives it, and races the next node's.
func TestThreeNodesStartAndOneIsKilledWhileMigrating(t *testing.T) {
	t.Parallel()
	ours, err := filepath.Glob("../../migrations/*.sql")
	testkit.Must(t, err)
	for step, c := range map[string]struct{ before, obstacle string }{
		"the schema":     {"SELECT", "CREATE SCHEMA postrider"},
		"River's tables": {"CREATE SCHEMA postrider", "CREATE TABLE postrider.river_job ()"},
		"our tables":     {"CREATE SCHEMA postrider", "CREATE TABLE postrider.api_keys ()"},
	} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			options := rig.Options{DatabaseURL: testkit.EmptyDatabase(t)}
			ctx, pool := t.Context(), testkit.Connect(t, options.DatabaseURL)
			count := func(sql string, args ...any) (n int) {
				testkit.Must(t, pool.QueryRow(ctx, sql, args...).Scan(&n))
				return n
			}
			awaitWaiting := func(n int, lock string) {
				testkit.Eventually(t, "nodes to wait for a lock of type "+lock, func() bool {
					return count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = $1`, lock) >= n
				})
			}
			_, err := pool.Exec(ctx, c.before)
			testkit.Must(t, err)
			obstacle, err := pool.Begin(ctx)
			testkit.Must(t, err)
			t.Cleanup(func() { _ = obstacle.Rollback(context.Background()) })
			_, err = obstacle.Exec(ctx, c.obstacle)
			testkit.Must(t, err)

			victim := spawn(t, options)
			awaitWaiting(1, "transactionid")
			nodes := []process{spawn(t, options), spawn(t, options)}
			testkit.Eventually(t, "the others to wait for their turn", func() bool {
				return count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query = 'rollback'`) >= 2
			})
			victim.Kill()
			awaitWaiting(2, "transactionid")
			testkit.Must(t, obstacle.Rollback(ctx))

			for _, p := range append(nodes, spawn(t, options)) {
				p.awaitReady().Publish("acme", "invoice.paid", `{}`)
			}
			testkit.Equal(t, "our steps applied", count(`SELECT count(*) FROM postrider.migrations WHERE version_id > 0`), len(ours))
			testkit.Equal(t, "River's steps skipped or repeated", count(`SELECT max(version) - count(*) FROM postrider.river_migration`), 0)
		})
	}
}
