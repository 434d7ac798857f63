package rig

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary be the child: it logs two settings, answers
// every request with 200, and leaves on SIGTERM.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "serve" {
		m.Run()
		return
	}
	fmt.Printf("namespace=%q allow_http=%q\n", os.Getenv("POSTRIDER_NAMESPACE"), os.Getenv("POSTRIDER_ALLOW_HTTP"))
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	go func() {
		fmt.Println(http.ListenAndServe(os.Getenv("POSTRIDER_LISTEN"), http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
		stop()
	}()
	<-ctx.Done()
}

func childOptions(t *testing.T) Options {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Options{Binary: self, LogFile: filepath.Join(t.TempDir(), "node.log")}
}

func mustStart(t *testing.T, options Options) *Node {
	t.Helper()
	node, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(node.Kill)
	return node
}

func TestChildGetsOnlyTheGivenSettings(t *testing.T) {
	t.Setenv("POSTRIDER_NAMESPACE", "inherited")
	options := childOptions(t)
	options.Settings = []string{"ALLOW_HTTP=false"}
	node := mustStart(t, options)
	if got, want := node.LogTail(), `namespace="" allow_http="false"`; got != want {
		t.Errorf("the child logged %s, want %s", got, want)
	}
	if err := node.Stop(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestKilledNodeComesBackAtItsAddress(t *testing.T) {
	options := childOptions(t)
	first := mustStart(t, options)
	first.Kill()
	if first.Stop(t.Context()) == nil {
		t.Error("a killed node counted as a clean stop")
	}
	options.Listen = first.Addr
	mustStart(t, options)
	if err := first.Client.Ready(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestFailedStartShowsTheLog(t *testing.T) {
	options := childOptions(t)
	options.Listen = "127.0.0.1:99999"
	_, err := Start(t.Context(), options)
	if err == nil || !strings.Contains(err.Error(), "ended before it was ready") || !strings.Contains(err.Error(), "invalid port") {
		t.Errorf("got %v, want the early end and the child's own complaint", err)
	}
}

func TestUsage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	node := mustStart(t, childOptions(t))
	if err := node.ResetPeakRSS(); err != nil {
		t.Fatal(err)
	}
	usage, err := node.Usage()
	if err != nil || usage.RSS < 1<<20 || usage.PeakRSS < usage.RSS {
		t.Errorf("got %+v, %v", usage, err)
	}
	path := filepath.Join(t.TempDir(), "stat")
	if err := os.WriteFile(path, []byte("7 (a) b) S 1 7 7 0 -1 4194304 80 0 0 0 120 30 5 5 20 0"), 0o600); err != nil {
		t.Fatal(err)
	}
	want := processStat{pid: 7, parent: 1, own: 1500 * time.Millisecond, endedChildren: 100 * time.Millisecond}
	if stat, err := readStat(path); err != nil || stat != want {
		t.Errorf("got %+v, %v, want %+v", stat, err, want)
	}
}
