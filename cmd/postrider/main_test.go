package main

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// process is the real binary, run from a folder outside the repository.
type process struct {
	*rig.Node
	t *testing.T
}

func spawn(t *testing.T, options rig.Options) process {
	t.Helper()
	options.Binary, options.Dir = testkit.Binary(t), t.TempDir()
	options.LogFile = filepath.Join(options.Dir, "output")
	if options.Listen == "" {
		options.Listen = "127.0.0.1:0" // a port chosen beforehand could be taken meanwhile
	}
	node, err := rig.Spawn(options)
	testkit.Must(t, err)
	t.Cleanup(func() {
		node.Kill()
		if t.Failed() {
			t.Logf("the end of the output:\n%s", node.LogTail())
		}
	})
	return process{node, t}
}

func (p process) ended() bool {
	select {
	case <-p.Exited():
		return true
	default:
		return false
	}
}

// awaitOutput returns the first match of the pattern, and its groups.
func (p process) awaitOutput(pattern string) (match []string) {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	testkit.Eventually(p.t, "output that matches "+pattern, func() bool {
		ended := p.ended()
		if match = wanted.FindStringSubmatch(p.Log()); match == nil && ended {
			p.t.Fatalf("it ended with code %d, and never printed %s", p.ExitCode(), pattern)
		}
		return match != nil
	})
	return match
}

func (p process) awaitExit() (code int) {
	p.t.Helper()
	testkit.Eventually(p.t, "the process to end", p.ended)
	return p.ExitCode()
}

// awaitReady returns a client with the admin key.
func (p process) awaitReady() *testkit.Client {
	p.t.Helper()
	address := p.awaitOutput(`"msg":"ready","address":"([^"]+)"`)[1]
	return awaitClient(p.t, "http://"+address, rig.AdminKey)
}

func awaitClient(t *testing.T, baseURL, key string) *testkit.Client {
	t.Helper()
	transport := &http.Transport{DisableKeepAlives: true}
	api := &testkit.Client{T: t, BaseURL: baseURL, Key: key, HTTP: &http.Client{Transport: transport}}
	testkit.Eventually(t, "readiness", func() bool { return api.Do("GET", "/readyz", nil).Status == http.StatusOK })
	return api
}

func mentions(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func writeFile(t *testing.T, content string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "secret")
	testkit.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestHelp(t *testing.T) {
	t.Parallel()
	for args, want := range map[string][]string{
		"":             {"serve", "dev"},
		"--help":       {"serve", "dev"},
		"help":         {"serve", "dev"},
		"help dev":     {"--demo", "--data", "POSTRIDER_ADMIN_KEY_FILE"},
		"serve --help": {"--database-url", "POSTRIDER_DATABASE_URL", "POSTRIDER_ENCRYPTION_KEY_FILE", "127.0.0.1:8080"},
		"help users":   {"add", "sign-out", "POSTRIDER_DATABASE_URL"},
		"--version":    {"postrider "},
	} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			p := spawn(t, rig.Options{Args: strings.Fields(args), DatabaseURL: "postgres://me:hunter2@127.0.0.1/db"})
			testkit.Equal(t, "the exit code", p.awaitExit(), 0)
			mentions(t, p.Log(), want...)
			if strings.Contains(p.Log(), "hunter2") || strings.Contains(p.Log(), rig.AdminKey) {
				t.Error("the help shows a secret from the environment")
			}
		})
	}
}
