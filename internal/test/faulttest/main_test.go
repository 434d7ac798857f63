package faulttest

import (
	"flag"
	"os"
	"testing"

	"example.com/postrider/internal/dev/localpg"
	"example.com/postrider/internal/test/testkit"
)

var (
	seedFlag   = flag.Uint64("seed", 1, "chooses the load and the faults")
	faultsFlag = flag.Int("faults", 0, "the least number of faults in TestFaults; 0 is each kind once")
	eventsFlag = flag.Int("events", 5000, "the least number of events in TestFaults")
	binaryFlag = flag.String("binary", "", "a postrider program to test instead of building this tree")
)

func TestMain(m *testing.M) { testkit.Main(m) }

func binary(t *testing.T) string {
	t.Helper()
	if *binaryFlag != "" {
		return *binaryFlag
	}
	return testkit.Binary(t)
}

// startPostgres gives the test a server of its own, with Postgres's default
// durability. Its database "postgres" is empty.
func startPostgres(t *testing.T) *localpg.Server {
	t.Helper()
	server, err := localpg.Start(t.Context(), localpg.Options{Dir: openDir(t), Settings: []string{"max_connections=200"}})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, server.Crash()) })
	return server
}

// openDir is a folder that a server can reach after it has dropped root.
func openDir(t *testing.T) string {
	t.Helper()
	dir, err := localpg.TempDir()
	testkit.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
