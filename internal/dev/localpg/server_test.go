package localpg

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

func tempDir(t *testing.T) string {
	t.Helper()
	dir, err := TempDir()
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func start(t *testing.T, o Options) *Server {
	t.Helper()
	s, err := Start(t.Context(), o)
	must(t, err)
	t.Cleanup(func() { must(t, s.Stop()) })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func execute(t *testing.T, databaseURL, sql string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	must(t, err)
}

func expect(t *testing.T, databaseURL, sql, want string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	must(t, err)
	defer conn.Close(t.Context())
	var got string
	must(t, conn.QueryRow(t.Context(), sql).Scan(&got))
	if got != want {
		t.Errorf("%s = %q, want %q", sql, got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error = %v, want one that says %q", err, want)
	}
}

const keepRow = "CREATE TABLE kept AS SELECT 'still here' AS word"

func TestServerIsPrivateAndDurable(t *testing.T) {
	t.Parallel()
	s := start(t, Options{Dir: tempDir(t), Settings: []string{"work_mem=7MB", "listen_addresses=localhost"}})
	for setting, want := range map[string]string{
		"work_mem": "7MB", "listen_addresses": "127.0.0.1", "unix_socket_directories": "",
		"fsync": "on", "synchronous_commit": "on", "full_page_writes": "on", "server_encoding": "UTF8",
	} {
		expect(t, s.URL("postgres"), "SHOW "+setting, want)
	}

	wrong, err := url.Parse(s.URL("postgres"))
	must(t, err)
	wrong.User = url.UserPassword(superuser, "wrong")
	_, err = pgconn.Connect(t.Context(), wrong.String())
	expectError(t, err, "password authentication failed")

	const name = `odd "name" here`
	var creators sync.WaitGroup
	for range 4 {
		creators.Go(func() {
			if err := s.EnsureDatabase(t.Context(), name); err != nil {
				t.Error(err)
			}
		})
	}
	creators.Wait()
	must(t, s.EnsureDatabase(t.Context(), name))
	expect(t, s.URL(name), "SELECT current_database()", name)

	if _, err := Start(t.Context(), Options{Dir: s.dir}); !errors.Is(err, ErrInUse) {
		t.Errorf("second Start: %v, want ErrInUse", err)
	}
	expect(t, s.URL("postgres"), "SELECT 'unharmed'", "unharmed")
}

func TestDataSurvivesEveryKindOfStop(t *testing.T) {
	t.Parallel()
	s := start(t, Options{Dir: tempDir(t)})
	address := s.URL("postgres")
	execute(t, address, keepRow)
	expectError(t, s.Restart(t.Context()), "is running")

	kill := func() error { return errors.Join(syscall.Kill(s.PID(), syscall.SIGKILL), s.Stop()) }
	for _, stop := range []func() error{s.Crash, s.Stop, kill} {
		must(t, stop())
		if pid := s.PID(); pid != 0 {
			t.Errorf("PID of a stopped server = %d", pid)
		}
		must(t, s.Restart(t.Context()))
		expect(t, address, "TABLE kept", "still here")
	}
	log, err := os.ReadFile(s.path(logFile))
	must(t, err)
	if n := strings.Count(string(log), "automatic recovery in progress"); n != 2 {
		t.Errorf("%d recoveries, want one after Crash and one after the kill:\n%s", n, log)
	}

	// After a reboot the last postmaster's id may belong to anybody.
	must(t, s.Stop())
	stranger := s.account.command("sleep", "600")
	must(t, stranger.Start())
	defer func() { _, _ = stranger.Process.Kill(), stranger.Wait() }()
	for _, path := range []string{s.path(clusterDir, "postmaster.pid"), s.path(processLock)} {
		must(t, os.WriteFile(path, fmt.Append(nil, stranger.Process.Pid), 0o644))
	}
	expect(t, start(t, Options{Dir: s.dir}).URL("postgres"), "TABLE kept", "still here")
}

func TestAwkwardFolders(t *testing.T) {
	t.Parallel()
	for name, below := range map[string]string{
		"closed parent": "",
		"odd letters":   `it's a "földer" $HOME`,
		"long path":     strings.Repeat(strings.Repeat("x", 99)+"/", 12),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if runtime.GOOS != "linux" && (name == "long path" || os.Geteuid() == 0) {
				t.Skip("needs /proc")
			}
			parent, mode := tempDir(t), os.FileMode(0o711)
			if name == "closed parent" {
				mode = 0o700
			}
			must(t, os.Chmod(parent, mode))

			s := start(t, Options{Dir: filepath.Join(parent, below)})
			execute(t, s.URL("postgres"), keepRow)
			must(t, s.Crash())
			must(t, s.Restart(t.Context()))
			expect(t, s.URL("postgres"), "TABLE kept", "still here")

			info, err := os.Stat(parent)
			must(t, err)
			if info.Mode().Perm() != mode {
				t.Errorf("the parent's mode became %v", info.Mode())
			}
		})
	}
}

func TestUnusableDataIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, text, want string }{
		{"PG_VERSION", "12\n", "15 or newer"},
		{"PG_VERSION", "99\n", "Postgres 99, which made this data folder"},
		{"notes.txt", "mine", "not a Postgres cluster"},
	} {
		dir := tempDir(t)
		cluster := filepath.Join(dir, clusterDir)
		a, err := accountFor(cluster)
		must(t, err)
		must(t, os.Mkdir(cluster, 0o700))
		must(t, a.own(cluster))
		must(t, os.WriteFile(filepath.Join(cluster, c.file), []byte(c.text), 0o600))

		_, err = Start(t.Context(), Options{Dir: dir})
		expectError(t, err, c.want)
		if text, _ := os.ReadFile(filepath.Join(cluster, c.file)); string(text) != c.text {
			t.Errorf("%s now holds %q", c.file, text)
		}
	}
}

func TestFailedStartSaysWhyAndFreesTheFolder(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	_, err := Start(t.Context(), Options{})
	expectError(t, err, "needs a data folder")
	_, err = Start(t.Context(), Options{Dir: dir, Settings: []string{"fsync"}})
	expectError(t, err, "name=value")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err = Start(cancelled, Options{Dir: dir}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled Start: %v", err)
	}
	_, err = Start(t.Context(), Options{Dir: dir, Settings: []string{"no_such_setting=1"}})
	expectError(t, err, `unrecognized configuration parameter "no_such_setting"`)

	expect(t, start(t, Options{Dir: dir}).URL("postgres"), "SELECT 'up'", "up")
}
