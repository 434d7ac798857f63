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
		// A profile would have every package compiled again, and debugging data is much of the linker's work.
		return rig.Build(context.Background(), buildDir, "-pgo=off", "-ldflags=-s -w")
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
