package localpg

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const parentDirVariable = "LOCALPG_TEST_PARENT_DIR"

func TestMain(m *testing.M) {
	dir := os.Getenv(parentDirVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	if err := actAsParent(dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// actAsParent stands in for `postrider dev`: it writes to the database while it stops.
func actAsParent(dir string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // ends with the test
		stop()
	}()
	s, err := Start(ctx, Options{Dir: dir})
	if err != nil {
		return err
	}
	fmt.Println(s.URL("postgres"))
	<-ctx.Done()

	conn, err := pgx.Connect(context.Background(), s.URL("postgres"))
	if err != nil {
		return err
	}
	if _, err := conn.Exec(context.Background(), keepRow); err != nil {
		return err
	}
	return s.Stop()
}

// startParent runs it in a process group of its own, as a shell would. ready
// waits for the database's URL.
func startParent(t *testing.T, dir string) (parent *exec.Cmd, ready func() string) {
	t.Helper()
	parent = exec.CommandContext(t.Context(), os.Args[0])
	parent.Env = append(os.Environ(), parentDirVariable+"="+dir)
	parent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	parent.Stderr = os.Stderr
	_, err := parent.StdinPipe()
	must(t, err)
	out, err := parent.StdoutPipe()
	must(t, err)
	must(t, parent.Start())
	t.Cleanup(func() { _ = parent.Wait() })
	return parent, func() string {
		line, err := bufio.NewReader(out).ReadString('\n')
		must(t, err)
		return strings.TrimSpace(line)
	}
}

func awaitFile(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
	}
	t.Fatalf("%s never appeared", path)
}

func TestCtrlCLeavesPostgresToItsParent(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	parent, ready := startParent(t, dir)
	ready()
	must(t, syscall.Kill(-parent.Process.Pid, syscall.SIGINT))
	must(t, parent.Wait())
	expect(t, start(t, Options{Dir: dir}).URL("postgres"), "TABLE kept", "still here")
}

func TestKilledParentLeavesNoOrphan(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	parent, ready := startParent(t, dir)
	execute(t, ready(), keepRow)
	must(t, syscall.Kill(-parent.Process.Pid, syscall.SIGKILL))

	// The locks come free only when every Postgres process has ended.
	l, err := lockFolder(t.Context(), dir)
	must(t, err)
	l.release()
	if _, err := os.Stat(filepath.Join(dir, clusterDir, "postmaster.pid")); err == nil {
		t.Error("Postgres did not shut down cleanly")
	}
	expect(t, start(t, Options{Dir: dir}).URL("postgres"), "TABLE kept", "still here")
}

func TestStartWorksAfterAKillDuringStart(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	for _, moment := range []string{
		filepath.Join(stagingDir, clusterDir, "global", "pg_control"), // inside initdb
		filepath.Join(clusterDir, "postmaster.pid"),                   // while Postgres starts
	} {
		parent, _ := startParent(t, dir)
		awaitFile(t, filepath.Join(dir, moment))
		must(t, parent.Process.Kill())
	}
	expect(t, start(t, Options{Dir: dir}).URL("postgres"), "SELECT 'up'", "up")
}
