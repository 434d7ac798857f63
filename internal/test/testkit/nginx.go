package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// RunNginx runs nginx on the nginx.conf in dir until the test ends, and waits until it listens.
// The file must say "daemon off" and "pid nginx.pid".
func RunNginx(t testing.TB, dir string) {
	t.Helper()
	nginx := exec.Command(Program(t, "nginx", "/usr/sbin/nginx"), "-p", dir, "-c", filepath.Join(dir, "nginx.conf"), "-e", "stderr") //nolint:gosec,noctx // the test's own, and it is stopped below
	nginx.Stderr = t.Output()
	Must(t, nginx.Start())
	t.Cleanup(func() {
		_ = nginx.Process.Signal(syscall.SIGTERM)
		_ = nginx.Wait()
	})
	// nginx writes the file once it has its port.
	Eventually(t, "nginx to listen", func() bool {
		_, err := os.Stat(filepath.Join(dir, "nginx.pid"))
		return err == nil
	})
}
