package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// StartStandby copies s into o.Dir, which must exist and be empty, and runs the
// copy as a streaming standby. It needs pg_basebackup in BinDir.
func (s *Server) StartStandby(ctx context.Context, o Options) (*Server, error) {
	cluster := filepath.Join(o.Dir, clusterDir)
	if err := os.Mkdir(cluster, 0o700); err != nil {
		return nil, err
	}
	if err := errors.Join(s.account.own(cluster), writeSynced(filepath.Join(o.Dir, passwordFile), s.password)); err != nil {
		return nil, err
	}
	backup, err := s.spawn("pg_basebackup", cluster, func(dir string) []string {
		return []string{"--pgdata", dir, "--dbname", s.URL("postgres"), "--write-recovery-conf", "--checkpoint", "fast", "--no-sync"}
	})
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, errors.Join(ctx.Err(), backup.stop(syscall.SIGTERM))
	case <-backup.done:
	}
	if backup.err != nil {
		return nil, fmt.Errorf("copy the primary: %w", backup.failure())
	}
	return Start(ctx, o)
}
