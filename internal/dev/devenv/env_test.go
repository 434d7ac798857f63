package devenv

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/dev/localpg"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func execute(t *testing.T, e *Env, sql string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), e.DatabaseURL)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	must(t, err)
}

func TestKeysAndDataAreKept(t *testing.T) {
	t.Parallel()
	parent, err := localpg.TempDir()
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(parent) })
	dir := filepath.Join(parent, "my data")

	first, err := Open(t.Context(), dir)
	must(t, err)
	defer first.Close()
	execute(t, first, "CREATE TABLE kept ()")
	if !regexp.MustCompile(`^prk_\w{24,}$`).MatchString(first.AdminKey) {
		t.Errorf("admin key = %q", first.AdminKey)
	}
	if key, err := base64.StdEncoding.DecodeString(first.EncryptionKey); err != nil || len(key) != 32 {
		t.Errorf("encryption key = %q", first.EncryptionKey)
	}
	for _, name := range []string{adminKeyFile, encryptionKeyFile} {
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		if info.Mode() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	if _, err := Open(t.Context(), dir); !errors.Is(err, localpg.ErrInUse) {
		t.Errorf("second Open: %v, want ErrInUse", err)
	}
	must(t, first.Close())

	second, err := Open(t.Context(), dir)
	must(t, err)
	defer second.Close()
	execute(t, second, "TABLE kept")
	if second.AdminKey != first.AdminKey || second.EncryptionKey != first.EncryptionKey {
		t.Error("the keys changed between runs")
	}
}

func TestDamagedKeyIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	for _, name := range []string{adminKeyFile, encryptionKeyFile} {
		e := Env{Dir: t.TempDir()}
		path := filepath.Join(e.Dir, name)
		must(t, os.WriteFile(path, []byte("short"), 0o600))
		if err := e.loadKeys(); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("error = %v, want one that names %s", err, path)
		}
		if text, _ := os.ReadFile(path); string(text) != "short" {
			t.Errorf("%s was replaced", name)
		}
	}
}

func TestDefaultFolderFollowsXDG(t *testing.T) {
	base := t.TempDir()
	t.Setenv("XDG_DATA_HOME", base)
	if dir, err := resolveDir(""); err != nil || dir != filepath.Join(base, "postrider") {
		t.Errorf("default folder = %q, %v", dir, err)
	}
}
