package queue_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyThisPackageWritesDeliveriesAndLanes(t *testing.T) {
	write := regexp.MustCompile(`(?i)(UPDATE|INTO|DELETE\s+FROM|TRUNCATE)\s+postrider\.(deliveries|lanes)\b`)
	module, writers := os.DirFS("../.."), 0
	err := fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "internal/test/") {
			return err
		}
		source, err := fs.ReadFile(module, path)
		if found := write.Find(source); found != nil {
			if writers++; !strings.HasPrefix(path, "internal/queue/") {
				t.Errorf("%s has %q: make that a step in internal/queue", path, found)
			}
		}
		return err
	})
	if err != nil || writers == 0 {
		t.Fatalf("found %d files that write: %v", writers, err)
	}
}
