package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// ErrInUse means that another running program has started Postgres on the folder.
var ErrInUse = errors.New("in use by another running Postrider")

// locks tells a live owner from the leftovers of a dead one. The kernel frees
// both locks, so neither can go stale.
type locks struct {
	owner     *os.File // held by this process alone
	processes *os.File // inherited by initdb, the postmaster and every backend
}

func lockFolder(ctx context.Context, dir string) (*locks, error) {
	// An owner that was killed a moment ago may not have closed its files yet.
	owner, err := lockFile(ctx, filepath.Join(dir, ownerLock), time.Second)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, fmt.Errorf("the data folder %s is %w: stop that one, or name another folder", dir, ErrInUse)
	}
	if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	processes, err := lockFile(ctx, filepath.Join(dir, processLock), stopTimeout)
	if err != nil {
		owner.Close()
		return nil, fmt.Errorf("wait for the last run's Postgres in %s to stop: %w", dir, err)
	}
	return &locks{owner: owner, processes: processes}, nil
}

func lockFile(ctx context.Context, path string, patience time.Duration) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	deadline := time.Now().Add(patience)
	for {
		err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return f, nil
		}
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) || time.Now().After(deadline) {
			f.Close()
			return nil, err
		}
		time.Sleep(pollInterval)
	}
}

// release closes without unlocking, so a backend that lingers still holds its lock.
func (l *locks) release() {
	l.processes.Close()
	l.owner.Close()
}

// notePostmaster records which postmaster inherited the lock.
func (l *locks) notePostmaster(pid string) error {
	return os.WriteFile(l.processes.Name(), []byte(pid), 0o600)
}

// lastPostmaster is empty when none was recorded.
func (l *locks) lastPostmaster() string {
	pid, _ := os.ReadFile(l.processes.Name())
	return string(pid)
}
