// Package devenv is what `postrider dev` keeps between runs: a private
// Postgres and its keys, all in one folder. It also writes the greeting.
package devenv

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"example.com/postrider/internal/dev/localpg"
)

const database = "postrider"

// Env is an open data folder whose Postgres is running.
type Env struct {
	Dir           string
	DatabaseURL   string
	AdminKey      string
	Password      string // of the dashboard's first account
	EncryptionKey string // base64 of 32 bytes

	postgres *localpg.Server
}

// Open starts the Postgres in dir and reads the keys, making both on first
// use. An empty dir means this user's default. ctx bounds only the start.
func Open(ctx context.Context, dir string) (*Env, error) {
	dir, err := resolveDir(dir)
	if err != nil {
		return nil, err
	}
	// Postgres comes first: its lock on the folder also guards the keys.
	postgres, err := localpg.Start(ctx, localpg.Options{Dir: dir})
	if err != nil {
		return nil, err
	}
	e := &Env{Dir: dir, DatabaseURL: postgres.URL(database), postgres: postgres}
	if err = e.loadKeys(); err == nil {
		err = postgres.EnsureDatabase(ctx, database)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// Close stops Postgres and keeps the folder.
func (e *Env) Close() error { return e.postgres.Stop() }

func resolveDir(dir string) (string, error) {
	if dir != "" {
		return filepath.Abs(dir)
	}
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "postrider"), nil
	}
	home := os.Getenv("HOME")
	switch {
	case os.Geteuid() == 0 && (home == "" || runtime.GOOS != "linux"):
		// Only on Linux can the Postgres user be let past root's closed home.
		return "/var/lib/postrider", nil
	case home == "":
		return "", errors.New("HOME is not set, so there is no default data folder: name one with --data")
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "postrider"), nil
	default:
		return filepath.Join(home, ".local", "share", "postrider"), nil
	}
}
