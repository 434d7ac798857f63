package testkit

import (
	"context"
	"os"
	"sync"
	"testing"

	"example.com/postrider/internal/test/rig"
)

var (
	buildDir string
	build    = sync.OnceValues(func() (path string, err error) {
		if buildDir, err = os.MkdirTemp("", "postrider-build-"); err != nil {
			return "", err
		}
		return rig.Build(context.Background(), buildDir)
	})
)

// Binary returns the path of the real program. The first test to ask builds
// it, and Main removes it.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	Must(t, err)
	return path
}
