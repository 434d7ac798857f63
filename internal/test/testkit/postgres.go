// Package testkit gives tests the real thing: a database of their own on a
// private Postgres, a whole node in process, and receivers on loopback.
package testkit

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/dev/localpg"
	"example.com/postrider/migrations"
)

const template = "migrated"

// The test binary's one Postgres, started by the first test that needs it.
var (
	server      *localpg.Server
	serverDir   string
	startServer = sync.OnceValue(func() (err error) {
		ctx := context.Background()
		if serverDir, err = newServerDir(); err != nil {
			return err
		}
		if server, err = localpg.Start(ctx, localpg.Options{Dir: serverDir, Settings: []string{
			"fsync=off", "full_page_writes=off", "max_connections=800",
		}}); err != nil {
			return err
		}
		if err := server.EnsureDatabase(ctx, template); err != nil {
			return err
		}
		pool, err := pgxpool.New(ctx, server.URL(template))
		if err != nil {
			return err
		}
		defer pool.Close()
		return migrations.Apply(ctx, pool, slog.New(slog.DiscardHandler))
	})
)

// newServerDir makes the server's folder, inside TEST_POSTGRES_DIR if that is set. CI names a folder in memory.
func newServerDir() (string, error) {
	parent := os.Getenv("TEST_POSTGRES_DIR")
	if parent == "" {
		return localpg.TempDir()
	}
	dir := filepath.Join(parent, rand.Text())
	return dir, os.Mkdir(dir, 0o711) // under root, Postgres runs as another user
}

// Main runs a package's tests, then stops Postgres and removes the build. Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	if server != nil {
		if err := server.Crash(); err != nil { // the quickest stop, and nothing is kept
			fmt.Fprintln(os.Stderr, "stop Postgres:", err)
		}
	}
	_ = os.RemoveAll(serverDir)
	_ = os.RemoveAll(buildDir)
	os.Exit(code)
}

// Database returns the URL of a new, migrated database.
func Database(t testing.TB) string { return clone(t, template) }

// EmptyDatabase returns the URL of a new database with nothing in it.
func EmptyDatabase(t testing.TB) string { return clone(t, "template0") }

func clone(t testing.TB, from string) string {
	t.Helper()
	Must(t, startServer())
	name := "test_" + strings.ToLower(rand.Text())
	Must(t, administer("CREATE DATABASE "+name+" STRATEGY file_copy TEMPLATE "+from))
	return server.URL(name)
}

func administer(sql string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}

// PostgresProgram is Program for one such as pg_dump, by preference of the server's own version.
func PostgresProgram(t testing.TB, name string) string {
	t.Helper()
	Must(t, startServer())
	return Program(t, filepath.Join(server.BinDir(), name), name)
}

// Connect opens a pool that closes with the test.
func Connect(t testing.TB, url string) *pgxpool.Pool {
	t.Helper()
	pool, err := pgxpool.New(context.Background(), url)
	Must(t, err)
	t.Cleanup(pool.Close)
	return pool
}
