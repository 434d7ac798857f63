package localpg

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// What a data folder holds. Only the cluster belongs to the Postgres user.
const (
	clusterDir   = "pgdata"
	stagingDir   = "pgdata.unfinished"
	passwordFile = "postgres.password"
	logFile      = "postgres.log"
	ownerLock    = "owner.lock"
	processLock  = "processes.lock"
)

func (s *Server) path(names ...string) string {
	return filepath.Join(s.dir, filepath.Join(names...))
}

// prepare finds the account, the programs and the password, and creates the
// cluster if the folder has none.
func (s *Server) prepare(ctx context.Context) error {
	major, err := clusterVersion(s.path(clusterDir))
	if err != nil {
		return err
	}
	if s.account, err = accountFor(s.path(clusterDir)); err != nil {
		return err
	}
	if s.binDir, err = findBinaries(ctx, s.account, major); err != nil {
		return err
	}
	// The log holds one run, so that it cannot grow for ever.
	if err := os.WriteFile(s.path(logFile), nil, 0o600); err != nil {
		return err
	}
	if major == anyVersion {
		if err := s.createCluster(ctx); err != nil {
			return fmt.Errorf("create a Postgres cluster in %s: %w", s.dir, err)
		}
	}
	password, err := os.ReadFile(s.path(passwordFile))
	if err != nil {
		return fmt.Errorf("read the kept Postgres password (restore the file, or name another data folder): %w", err)
	}
	s.password = strings.TrimSpace(string(password))
	return nil
}

// clusterVersion is the cluster's major version, or anyVersion when there is no cluster yet.
func clusterVersion(cluster string) (int, error) {
	if _, err := os.Lstat(cluster); errors.Is(err, fs.ErrNotExist) {
		return anyVersion, nil
	}
	text, err := os.ReadFile(filepath.Join(cluster, "PG_VERSION"))
	if err != nil {
		return 0, fmt.Errorf("%s is not a Postgres cluster that this user can read; name another data folder: %w", cluster, err)
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || major < oldestVersion {
		return 0, fmt.Errorf("%s holds data of Postgres %q, and %d or newer is needed; name another data folder",
			cluster, strings.TrimSpace(string(text)), oldestVersion)
	}
	return major, nil
}

// createCluster runs initdb in a staging folder and renames the result, so a
// kill at any moment leaves either a whole cluster or none.
func (s *Server) createCluster(ctx context.Context) error {
	staging := s.path(stagingDir)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	if err := os.Mkdir(staging, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(staging)

	password := rand.Text() + "\n"
	passwordCopy := filepath.Join(staging, passwordFile)
	for _, path := range []string{s.path(passwordFile), passwordCopy} {
		if err := writeSynced(path, password); err != nil {
			return err
		}
	}
	if err := errors.Join(s.account.own(passwordCopy), s.account.own(staging)); err != nil {
		return err
	}

	initdb, err := s.spawn("initdb", staging, func(dir string) []string {
		return []string{
			"--pgdata", filepath.Join(dir, clusterDir), "--pwfile", filepath.Join(dir, passwordFile),
			"--username", superuser, "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C",
		}
	})
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return errors.Join(ctx.Err(), initdb.stop(syscall.SIGTERM))
	case <-initdb.done:
	}
	if initdb.err != nil {
		return initdb.failure()
	}
	if err := os.Rename(filepath.Join(staging, clusterDir), s.path(clusterDir)); err != nil {
		return err
	}
	return syncFolder(s.dir)
}

func writeSynced(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Sync(), f.Close())
}

func syncFolder(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
