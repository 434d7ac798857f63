// Package localpg runs a private Postgres for `postrider dev`, the tests and
// the benchmark. It listens on loopback only, keeps Postgres's default
// durability, and never outlives the process that started it.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	host      = "127.0.0.1"
	superuser = "postgres"
)

// Options says where a server keeps its data and how it is tuned.
type Options struct {
	// Dir is the kept data folder. It is created if missing and never erased.
	Dir string
	// Settings are Postgres settings, each "name=value".
	Settings []string
}

// Server is one private Postgres. Its methods are safe for concurrent use.
type Server struct {
	dir      string
	settings []string
	account  account
	binDir   string
	password string
	port     int

	mu         sync.Mutex
	locks      *locks   // nil while stopped
	postmaster *process // nil while stopped
}

// TempDir makes a fresh folder that the Postgres user can reach, also when the
// caller is root. The caller removes it.
func TempDir() (string, error) {
	if os.Geteuid() != 0 {
		return os.MkdirTemp("", "postrider-pg-")
	}
	// Root's own TMPDIR is often closed to other users.
	dir, err := os.MkdirTemp("/tmp", "postrider-pg-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o711)
}

// Start runs Postgres on o.Dir, creating the cluster on first use, and returns
// once it accepts connections. ctx bounds only the start: the server runs until
// Stop, Crash or the end of this process.
func Start(ctx context.Context, o Options) (*Server, error) {
	if o.Dir == "" {
		return nil, errors.New("local Postgres needs a data folder")
	}
	for _, setting := range o.Settings {
		if name, _, ok := strings.Cut(setting, "="); !ok || name == "" {
			return nil, fmt.Errorf("the Postgres setting %q is not of the form name=value", setting)
		}
	}
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o711); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}

	s := &Server{dir: dir, settings: o.Settings}
	if s.locks, err = lockFolder(ctx, dir); err != nil {
		return nil, err
	}
	if err = s.prepare(ctx); err == nil {
		err = s.launchOnFreePort(ctx)
	}
	if err != nil {
		s.locks.release()
		return nil, err
	}
	return s, nil
}

// URL connects to a database as the superuser. "postgres" always exists.
func (s *Server) URL(database string) string {
	u := url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(superuser, s.password),
		Host:     net.JoinHostPort(host, strconv.Itoa(s.port)),
		Path:     "/" + database,
		RawQuery: "sslmode=disable",
	}
	return u.String()
}

// EnsureDatabase creates the database unless it exists.
func (s *Server) EnsureDatabase(ctx context.Context, name string) error {
	conn, err := pgx.Connect(ctx, s.URL("postgres"))
	if err != nil {
		return fmt.Errorf("connect to the local Postgres: %w", err)
	}
	defer conn.Close(ctx)

	_, err = conn.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
	// A creator that loses a race gets the second code, not the first.
	const duplicateDatabase, uniqueViolation = "42P04", "23505"
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && (pgErr.Code == duplicateDatabase || pgErr.Code == uniqueViolation) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("create database %q: %w", name, err)
	}
	return nil
}

// Stop is a fast shutdown. It frees the folder, and does nothing on a stopped server.
func (s *Server) Stop() error { return s.halt(syscall.SIGINT) }

// Crash ends Postgres with no checkpoint, like `pg_ctl stop -m immediate`, so
// the next start has to recover.
func (s *Server) Crash() error { return s.halt(syscall.SIGQUIT) }

func (s *Server) halt(signal syscall.Signal) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.postmaster == nil {
		return nil
	}
	err := s.postmaster.stop(signal)
	s.locks.release()
	s.postmaster, s.locks = nil, nil
	if err != nil {
		return fmt.Errorf("stop Postgres (its log is %s): %w", s.path(logFile), err)
	}
	return nil
}

// Restart starts the server again on the same port, after Stop or Crash.
func (s *Server) Restart(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.postmaster != nil {
		return errors.New("the local Postgres is running: call Stop or Crash before Restart")
	}
	var err error
	if s.locks, err = lockFolder(ctx, s.dir); err != nil {
		return err
	}
	if err := s.launch(ctx); err != nil {
		s.locks.release()
		s.locks = nil
		return err
	}
	return nil
}

// PID is the postmaster's process id, or 0 while the server is stopped.
func (s *Server) PID() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.postmaster == nil {
		return 0
	}
	return s.postmaster.pid()
}

// BinDir is the folder of the Postgres programs in use.
func (s *Server) BinDir() string { return s.binDir }
