package helm

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"testing"
	"time"

	"example.com/postrider/internal/test/testkit"
)

// pod is the real binary, run as a Deployment says.
type pod struct {
	*testkit.Client
	object
	cmd     *exec.Cmd
	logFile string
	exited  chan struct{}
}

// image returns a directory with only the binary and the libraries that it is linked to.
// It is empty if this process may not make it another's root.
func image(t *testing.T) (root string) {
	t.Helper()
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		t.Log("not root on Linux, so the pods run as this user and can write")
		return ""
	}
	root = t.TempDir()
	testkit.Must(t, os.Chmod(root, 0o755))
	files := map[string]string{testkit.Binary(t): "/postrider"}
	libraries, _ := exec.CommandContext(t.Context(), "ldd", testkit.Binary(t)).Output() // It fails for a static binary.
	for _, library := range regexp.MustCompile(`/\S+`).FindAllString(string(libraries), -1) {
		files[library] = library
	}
	for from, to := range files {
		testkit.Must(t, exec.CommandContext(t.Context(), "install", "-D", from, filepath.Join(root, to)).Run())
	}
	return root
}

// startPod changes only the address to listen on, as the pods share one machine.
func startPod(t *testing.T, root string, deployment object, secrets map[secretKey]string) *pod {
	t.Helper()
	p := &pod{object: deployment, logFile: filepath.Join(t.TempDir(), "log"), exited: make(chan struct{})}
	p.cmd = exec.CommandContext(t.Context(), testkit.Binary(t), deployment.container().Args...)
	variables := deployment.environment(secrets)
	variables["POSTRIDER_LISTEN"] = "127.0.0.1:0"
	for name, value := range variables {
		p.cmd.Env = append(p.cmd.Env, name+"="+value)
	}
	if user := deployment.Spec.Template.Spec.Security; root != "" {
		p.cmd.Path, p.cmd.Dir = "/postrider", "/"
		p.cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Credential: &syscall.Credential{Uid: user.User, Gid: user.Group}}
	}
	log, err := os.Create(p.logFile)
	testkit.Must(t, err)
	p.cmd.Stderr = log
	testkit.Must(t, p.cmd.Start())
	testkit.Must(t, log.Close())
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() { <-p.exited })
	return p
}

var readyLine = regexp.MustCompile(`"msg":"ready","address":"([^"]+)"`)

func (p *pod) awaitReady(t *testing.T) {
	t.Helper()
	var line []string
	testkit.Eventually(t, p.Metadata.Name+" to listen", func() bool {
		select {
		case <-p.exited:
			t.Fatalf("%s ended: %s", p.Metadata.Name, read(t, p.logFile))
		default:
		}
		line = readyLine.FindStringSubmatch(read(t, p.logFile))
		return line != nil
	})
	p.Client = &testkit.Client{T: t, BaseURL: "http://" + line[1], Key: testkit.AdminKey, HTTP: &http.Client{}}
	testkit.Eventually(t, p.Metadata.Name+" to be ready", func() bool { return p.passes(p.container().Readiness) })
}

func (p *pod) passes(check probe) bool {
	return p.As("").Do(http.MethodGet, check.Get.Path, nil).Status == http.StatusOK
}

// stop gives the process what is left of the grace period after the pause.
func (p *pod) stop(t *testing.T) {
	t.Helper()
	testkit.Must(t, p.cmd.Process.Signal(syscall.SIGTERM))
	select {
	case <-p.exited:
		testkit.Equal(t, "the exit code of "+p.Metadata.Name, p.cmd.ProcessState.ExitCode(), 0)
	case <-time.After(time.Duration(p.Spec.Template.Spec.Grace-p.container().Lifecycle.PreStop.Sleep.Seconds) * time.Second):
		t.Errorf("%s outlasted its grace period", p.Metadata.Name)
	}
}
