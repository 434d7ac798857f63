// Package rig drives real Postrider processes for the benchmark and for tests.
// It builds the binary, runs it as a child on a loopback port, signals it,
// reads what it uses of the machine, and calls its API. It imports nothing of
// the product, so it sees only what a user would.
package rig

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
)

const mainPackage = "example.com/postrider/cmd/postrider"

// Build compiles the product into dir and returns the binary's path. The
// working directory must be inside the module. Flags, such as -race, go to
// `go build`.
func Build(ctx context.Context, dir string, flags ...string) (string, error) {
	binary, err := filepath.Abs(filepath.Join(dir, "postrider"))
	if err != nil {
		return "", err
	}
	args := append([]string{"build", "-o", binary}, flags...)
	args = append(args, mainPackage)
	if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", mainPackage, err, output)
	}
	return binary, nil
}
