package drill

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

// listing returns the manual's only block of code in the language.
func listing(t *testing.T, language string) string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/receivers.md")
	kit.Must(t, err)
	blocks := regexp.MustCompile("(?s)\n```"+language+"\n(.*?)```").FindAllSubmatch(page, -1)
	if len(blocks) != 1 {
		t.Fatalf("the page has %d blocks of %s, want 1", len(blocks), language)
	}
	return string(blocks[0][1])
}

func save(t *testing.T, language, name string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	kit.Must(t, os.WriteFile(path, []byte(listing(t, language)), 0o600))
	return path
}

// drillProgram runs a receiver in dir, and drills it while counting its effects.
func drillProgram(t *testing.T, command *exec.Cmd, dir string, config Config, effects func() (int, error)) {
	t.Helper()
	output, err := os.Create(filepath.Join(dir, "output"))
	kit.Must(t, err)
	defer output.Close()
	command.Dir, command.Stdout, command.Stderr = dir, output, output
	command.Env = append(command.Environ(), "PORT=0", "WEBHOOK_SECRET="+secret.Reveal(), "WEBHOOK_PUBLIC_KEY="+key.Public().String(), "WEBHOOK_ENDPOINT=ep_1")
	kit.Must(t, command.Start())
	defer func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		if printed, _ := os.ReadFile(output.Name()); t.Failed() {
			t.Logf("the receiver printed:\n%s", printed)
		}
	}()
	var address [][]byte
	listening := regexp.MustCompile(`listening on (127\.0\.0\.1:\d+)\n`)
	kit.Eventually(t, "the receiver to listen", func() bool {
		printed, _ := os.ReadFile(output.Name())
		address = listening.FindSubmatch(printed)
		return address != nil
	})

	counter := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		n, err := effects()
		if err != nil {
			t.Error(err)
		}
		fmt.Fprint(w, n)
	}))
	config.URL, config.CountURL, config.Timeout = "http://"+string(address[1]), counter, time.Minute
	report, err := Run(t.Context(), config)
	kit.Must(t, err)
	expect(t, report, mends{})
}

// missing treats a package as kit.Program treats a program.
func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI is set", what)
	}
	t.Skipf("%s is not installed; .ci/run installs it", what)
}

func TestTheManualsGoReceiver(t *testing.T) {
	t.Parallel()
	source := save(t, "go", "main.go")
	dir := filepath.Dir(source)
	// Built from here, it gets this module's packages and versions.
	if output, err := exec.Command(kit.Program(t, "go"), "build", "-o", filepath.Join(dir, "receiver"), source).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	database := kit.EmptyDatabase(t)
	pool := kit.Connect(t, database)
	_, err := pool.Exec(t.Context(), listing(t, "sql"))
	kit.Must(t, err)

	command := exec.Command(filepath.Join(dir, "receiver"))
	command.Env = append(os.Environ(), "DATABASE_URL="+database)
	drillProgram(t, command, dir, Config{Secret: secret}, func() (n int, err error) {
		err = pool.QueryRow(t.Context(), `SELECT count(*) FROM inbox`).Scan(&n)
		return n, err
	})
}

func TestTheManualsNodeReceiver(t *testing.T) {
	t.Parallel()
	node, cache := kit.Program(t, "node"), os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(os.Getenv("HOME"), ".cache")
	}
	modules := filepath.Join(cache, "postrider-ci", "node", "node_modules")
	if _, err := os.Stat(filepath.Join(modules, "standardwebhooks")); err != nil {
		missing(t, "the npm package standardwebhooks")
	}
	drillSource := func(source string, config Config) {
		dir := t.TempDir()
		command := exec.Command(node, "-e", source)
		command.Env = append(os.Environ(), "NODE_PATH="+modules)
		drillProgram(t, command, dir, config, func() (int, error) {
			files, err := filepath.Glob(filepath.Join(dir, "inbox", "*"))
			return len(files), err
		})
	}
	source := listing(t, "js")
	drillSource(source, Config{Secret: secret})

	// The page gives v2a as a change to two lines.
	for line := range strings.Lines(listing(t, "diff")) {
		if removed, ok := strings.CutPrefix(line, "-"); ok {
			source = strings.Replace(source, removed, "\x00", 1)
		} else {
			source = strings.Replace(source, "\x00", line[1:], 1)
		}
	}
	drillSource(source, Config{PrivateKey: key, EndpointID: "ep_1"})
}

func TestTheManualsPythonReceiver(t *testing.T) {
	t.Parallel()
	// A version manager's wrapper is slow, so ask it once for the real program.
	python, err := exec.Command(kit.Program(t, "python3"), "-c", "import sqlite3, sys; print(sys.executable, end='')").Output()
	if err != nil {
		missing(t, "Python's sqlite3 module")
	}
	source := save(t, "python", "receiver.py")
	dir := filepath.Dir(source)

	const count = `import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute("SELECT count(*) FROM inbox").fetchone())`
	drillProgram(t, exec.Command(string(python), source), dir, Config{Secret: secret}, func() (int, error) {
		output, err := exec.Command(string(python), "-S", "-c", count, filepath.Join(dir, "webhooks.db")).Output()
		if err != nil {
			return 0, err
		}
		return parseCount(output)
	})
}
