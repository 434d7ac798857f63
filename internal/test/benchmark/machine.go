package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
)

// describeMachine prints what the figures depend on, and refuses a Postgres
// that does not wait for the disk.
func (b *bench) describeMachine(ctx context.Context) error {
	var version, fsync, synchronousCommit string
	err := b.admin.QueryRow(ctx, `
		SELECT split_part(current_setting('server_version'), ' ', 1),
		       current_setting('fsync'), current_setting('synchronous_commit')`).
		Scan(&version, &fsync, &synchronousCommit)
	if err != nil {
		return err
	}
	durability := fmt.Sprintf("fsync %s, synchronous_commit %s", fsync, synchronousCommit)
	if fsync != "on" || synchronousCommit != "on" {
		return fmt.Errorf("the database is not durable: %s", durability)
	}

	hardware := []string{fmt.Sprintf("%d cores", runtime.NumCPU())}
	if model := procField("/proc/cpuinfo", "model name"); model != "" {
		hardware = append(hardware, model)
	}
	if kib, err := strconv.Atoi(strings.TrimSuffix(procField("/proc/meminfo", "MemTotal"), " kB")); err == nil {
		hardware = append(hardware, fmt.Sprintf("%.0f GiB", float64(kib)/(1<<20)))
	}
	b.printf("Hardware: %s, shared by the sender, Postgres, the publishers and the receivers\n", strings.Join(hardware, ", "))
	b.printf("Software: %s %s/%s, Postgres %s (%s)\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, version, durability)
	if b.Scale != 1 {
		b.printf("Trial run at scale %g: the targets are set for scale 1.\n", b.Scale)
	}
	return nil
}

// procField returns the first "name: value" in a file, or "" where there is none.
func procField(path, name string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	for line := range strings.Lines(string(content)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
