package faulttest

import (
	"bytes"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/test/testkit"
)

// startPgBouncer puts a pooler in transaction mode before the database, and
// returns the URL that leads through it.
func startPgBouncer(t *testing.T, databaseURL string, poolSize int) string {
	t.Helper()
	program := testkit.Program(t, "pgbouncer", "/usr/sbin/pgbouncer")
	target, err := url.Parse(databaseURL)
	testkit.Must(t, err)
	password, _ := target.User.Password()
	dir, port := openDir(t), freePort(t)

	// Few server connections, taken in turn, so that no client keeps the same one.
	config := fmt.Sprintf(`
[databases]
* = host=%s port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = %s
pool_mode = transaction
default_pool_size = %d
server_round_robin = 1
server_login_retry = 1
`, target.Hostname(), target.Port(), port, filepath.Join(dir, "users"), poolSize)
	owner := os.Geteuid()
	if owner == 0 { // PgBouncer refuses to run as root
		nobody, err := user.Lookup("nobody")
		testkit.Must(t, err)
		owner, err = strconv.Atoi(nobody.Uid)
		testkit.Must(t, err)
		config += "user = nobody\n"
	}
	for name, content := range map[string]string{"config": config, "users": fmt.Sprintf("%q %q\n", target.User.Username(), password)} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		testkit.Must(t, os.Chown(filepath.Join(dir, name), owner, -1))
	}

	// The shell ends the pooler when its input closes, also if this process is killed.
	var log bytes.Buffer
	cmd := exec.Command("/bin/sh", "-c", `"$0" "$1" & read -r _; kill -9 $!; wait`, program, filepath.Join(dir, "config"))
	cmd.Stderr = &log
	input, err := cmd.StdinPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("PgBouncer's log:\n%s", &log)
		}
	})

	target.Host = fmt.Sprint("127.0.0.1:", port)
	testkit.Eventually(t, "PgBouncer to accept connections", func() bool {
		conn, err := pgx.Connect(t.Context(), target.String())
		return err == nil && conn.Close(t.Context()) == nil
	})
	return target.String()
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
