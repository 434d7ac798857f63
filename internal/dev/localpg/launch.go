package localpg

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const pollInterval = 10 * time.Millisecond

// launchOnFreePort tries again when another process takes the port between our
// look and Postgres's bind.
func (s *Server) launchOnFreePort(ctx context.Context) (err error) {
	for range 5 {
		if s.port, err = freePort(); err != nil {
			return err
		}
		if err = s.launch(ctx); err == nil || !strings.Contains(err.Error(), "could not bind") {
			break
		}
	}
	return err
}

// freePort looks below the range that the kernel hands out, so that no
// outgoing connection takes the port between Stop and Restart.
func freePort() (int, error) {
	const first, last = 15000, 32000
	var err error
	for range 100 {
		port := first + rand.IntN(last-first)
		var listener net.Listener
		if listener, err = net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port))); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("find a free port for Postgres: %w", err)
}

// launch starts the postmaster and waits until it accepts connections.
func (s *Server) launch(ctx context.Context) error {
	// Holding the locks proves that our last postmaster is gone. Postgres would
	// believe its pid file if a zombie or a stranger now had that id.
	if pid, _ := s.readPIDFile(); pid != "" && pid == s.locks.lastPostmaster() {
		if err := os.Remove(s.path(clusterDir, "postmaster.pid")); err != nil {
			return err
		}
	}

	postmaster, err := s.spawn("postgres", s.path(clusterDir), func(dir string) []string {
		args := []string{"-D", dir}
		for _, setting := range s.settings {
			args = append(args, "-c", setting)
		}
		// Last, so that they win. A Unix socket would limit the path to 107 bytes.
		return append(args, "-h", host, "-p", strconv.Itoa(s.port), "-c", "unix_socket_directories=")
	})
	if err != nil {
		return err
	}
	if err := s.awaitReady(ctx, postmaster); err != nil {
		return errors.Join(fmt.Errorf("start Postgres in %s: %w", s.dir, err), postmaster.stop(syscall.SIGQUIT))
	}
	s.postmaster = postmaster
	return nil
}

// awaitReady watches the pid file, as pg_ctl does. Dialling the port could
// reach somebody else's server.
func (s *Server) awaitReady(ctx context.Context, postmaster *process) error {
	want := strconv.Itoa(postmaster.pid())
	if err := s.locks.notePostmaster(want); err != nil {
		return err
	}
	for {
		if pid, status := s.readPIDFile(); pid == want && status == "ready" {
			return nil
		}
		select {
		case <-postmaster.done:
			return postmaster.failure()
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// readPIDFile gives empty strings for what Postgres has not written yet.
func (s *Server) readPIDFile() (pid, status string) {
	text, _ := os.ReadFile(s.path(clusterDir, "postmaster.pid"))
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	const statusLine = 7
	if len(lines) > statusLine {
		status = lines[len(lines)-1]
	}
	return lines[0], status
}
