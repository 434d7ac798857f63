package upgradetest

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// runClient runs one of Postgres's programs.
func runClient(t *testing.T, name string, args ...string) []byte {
	t.Helper()
	var complaint strings.Builder
	cmd := exec.CommandContext(t.Context(), testkit.PostgresProgram(t, name), args...)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &complaint)
	}
	return output
}

type node struct {
	*testkit.Client
	process *rig.Node
	options rig.Options
}

func start(t *testing.T, database string, settings ...string) node {
	t.Helper()
	return startBinary(t, testkit.Binary(t), database, settings...)
}

// startBinary runs the node in an empty folder outside the checkout.
func startBinary(t *testing.T, binary, database string, settings ...string) node {
	t.Helper()
	dir := t.TempDir()
	options := rig.Options{Binary: binary, DatabaseURL: database, Settings: settings, Dir: dir, LogFile: filepath.Join(dir, "node.log")}
	process, err := rig.Start(t.Context(), options)
	testkit.Must(t, err)
	t.Cleanup(func() {
		if process.Kill(); t.Failed() {
			t.Logf("the end of the node's log:\n%s", process.LogTail())
		}
	})
	client := &testkit.Client{T: t, BaseURL: "http://" + process.Addr, Key: rig.AdminKey, HTTP: &http.Client{Transport: &http.Transport{}}}
	return node{client, process, options}
}
