package upgradetest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/postrider/internal/localpg"
	"example.com/postrider/internal/rig"
	"example.com/postrider/internal/testkit"
)

// Every test shares one build and one Postgres.
var (
	binary   string
	postgres *localpg.Server
)

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	ctx := context.Background()
	dir, err := localpg.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if binary, err = rig.Build(ctx, dir); err != nil {
		return err
	}
	if postgres, err = localpg.Start(ctx, localpg.Options{Dir: dir, Settings: []string{"fsync=off", "max_connections=500"}}); err != nil {
		return err
	}
	m.Run()
	return postgres.Crash() // the quickest stop
}

func emptyDatabase(t *testing.T) (url string) {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	testkit.Must(t, postgres.EnsureDatabase(t.Context(), name))
	return postgres.URL(name)
}

// runClient runs one of Postgres's programs, by preference of the server's own version.
func runClient(t *testing.T, name string, args ...string) []byte {
	t.Helper()
	var complaint strings.Builder
	cmd := exec.CommandContext(t.Context(), testkit.Program(t, filepath.Join(postgres.BinDir(), name), name), args...)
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
	options := rig.Options{Binary: binary, DatabaseURL: database, Settings: settings, LogFile: filepath.Join(t.TempDir(), "node.log")}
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
