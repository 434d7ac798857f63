package localpg

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
)

const (
	anyVersion     = 0
	oldestVersion  = 15
	defaultVersion = 18

	// rootCache is where root keeps a download: its own cache folder is closed
	// to the Postgres user.
	rootCache = "/var/cache/postrider"
)

var (
	usualPlaces = []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/usr/libexec/postgresql*",
		"/usr/local/pgsql/bin",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
	}
	downloads = map[int]embeddedpostgres.PostgresVersion{
		15: embeddedpostgres.V15,
		16: embeddedpostgres.V16,
		17: embeddedpostgres.V17,
		18: embeddedpostgres.V18,
	}
	versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)
)

// findBinaries prefers what is installed, and downloads only when nothing fits.
func findBinaries(ctx context.Context, a account, major int) (string, error) {
	for _, dir := range installedFolders(ctx) {
		found, err := versionIn(a, dir)
		if err == nil && found >= oldestVersion && (major == anyVersion || major == found) {
			return dir, nil
		}
	}
	wanted := fmt.Sprintf("Postgres %d, which made this data folder,", major)
	if major == anyVersion {
		wanted, major = fmt.Sprintf("Postgres %d or newer", oldestVersion), defaultVersion
	}
	dir, err := download(ctx, a, major)
	if err != nil {
		return "", fmt.Errorf("%s is not installed and could not be fetched; "+
			"install it (`apt install postgresql`, `brew install postgresql@%d`) or put its bin folder on PATH: %w", wanted, major, err)
	}
	return dir, nil
}

// installedFolders lists where Postgres may be, the user's own choice first.
func installedFolders(ctx context.Context) []string {
	var dirs []string
	if program, err := exec.LookPath("postgres"); err == nil {
		if program, err = filepath.EvalSymlinks(program); err == nil {
			dirs = append(dirs, filepath.Dir(program))
		}
	}
	if out, err := exec.CommandContext(ctx, "pg_config", "--bindir").Output(); err == nil {
		dirs = append(dirs, strings.TrimSpace(string(out)))
	}
	for _, pattern := range usualPlaces {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches) // newest first
		dirs = append(dirs, matches...)
	}
	return dirs
}

// versionIn runs the server as the account, which also proves that it can.
func versionIn(a account, dir string) (int, error) {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return 0, err
	}
	program := filepath.Join(dir, "postgres")
	out, err := a.command(program, "--version").CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("run %s: %w: %s", program, err, strings.TrimSpace(string(out)))
	}
	match := versionLine.FindSubmatch(out)
	if match == nil {
		return 0, fmt.Errorf("%s gives its version as %q", program, out)
	}
	return strconv.Atoi(string(match[1]))
}

// download fetches a build that the library pins by checksum, once for each user.
func download(ctx context.Context, a account, major int) (string, error) {
	version, ok := downloads[major]
	if !ok {
		return "", fmt.Errorf("there is no download of version %d", major)
	}
	var provider embeddedpostgres.DownloadProvider
	if a.credential != nil {
		provider.CacheDir = rootCache
		if err := os.MkdirAll(rootCache, 0o755); err != nil {
			return "", err
		}
	}
	installation, err := provider.Acquire(ctx, embeddedpostgres.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", err
	}
	// The lease guards only against pruning the cache, which Postrider never does.
	if err := installation.Release(); err != nil {
		return "", err
	}
	if a.credential != nil {
		// The library unpacks into a folder that only its maker can enter.
		if err := os.Chmod(filepath.Dir(installation.Dir), 0o755); err != nil {
			return "", err
		}
	}
	dir := filepath.Join(installation.Dir, "bin")
	_, err = versionIn(a, dir)
	return dir, err
}
