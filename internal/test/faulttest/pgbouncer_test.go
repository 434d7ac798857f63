package faulttest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func TestBehindPgBouncer(t *testing.T) {
	t.Parallel()
	postgres := startPostgres(t)
	pooled := func(t *testing.T, database string) string {
		testkit.Must(t, postgres.EnsureDatabase(t.Context(), database))
		return startPgBouncer(t, postgres.URL(database), 6)
	}

	t.Run("DIRECT_DATABASE_URL", func(t *testing.T) {
		exercise(t, pooled(t, "direct"), "DIRECT_DATABASE_URL="+postgres.URL("direct"))
	})
	t.Run("POLL_ONLY", func(t *testing.T) {
		exercise(t, pooled(t, "polled"), "POLL_ONLY=true")
	})
	t.Run("neither", func(t *testing.T) {
		node := spawn(t, pooled(t, "neither"))
		testkit.Eventually(t, "the node to end", func() bool { return ended(node) })
		testkit.Equal(t, "exit code", node.ExitCode(), 1)
		const want = "it is a connection pooler, so set POSTRIDER_DIRECT_DATABASE_URL or POSTRIDER_POLL_ONLY"
		if log := strings.TrimSpace(node.Log()); !strings.Contains(log, want) || strings.Contains(log, "\n") {
			t.Errorf("the node said %q, want one line with %q", log, want)
		}
	})
}

// exercise starts two nodes at once on an empty database, and takes events
// through retries, edits and pulls.
func exercise(t *testing.T, databaseURL, setting string) {
	nodes := []*rig.Node{spawn(t, databaseURL, setting, "ROLES=api"), spawn(t, databaseURL, setting)}
	awaitReady(t, nodes...)

	var mu sync.Mutex
	requests := map[string]int{} // by path
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if requests[r.URL.Path]++; r.URL.Path == "/shaky" && r.Header.Get("X-Delivery-Attempt") == "1" {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	defer receiver.Close()

	// Fewer events than it takes to open the breaker.
	const events = 15
	ctx, client, published := t.Context(), nodes[0].Client, 0
	created, err := client.CreateEndpoint(ctx, rig.EndpointFields{Tenant: "acme", URL: receiver.URL + "/shaky", Retry: quickRetry})
	testkit.Must(t, err)
	publish := func() {
		for i := range events {
			published++
			_, err := nodes[i%2].Client.Publish(ctx, rig.Event{Tenant: "acme", Type: "a.b", IdempotencyKey: fmt.Sprint(published), Payload: []byte(`{}`)})
			testkit.Must(t, err)
		}
	}

	publish()
	awaitDeliveries(t, client, "delivered", events)

	testkit.Must(t, client.PatchEndpoint(ctx, created.ID, rig.EndpointFields{State: "paused"}))
	publish()
	testkit.Must(t, nodes[1].Client.PatchEndpoint(ctx, created.ID, rig.EndpointFields{State: "active", URL: receiver.URL + "/moved"}))
	awaitDeliveries(t, client, "delivered", 2*events)

	testkit.Must(t, client.PatchEndpoint(ctx, created.ID, rig.EndpointFields{State: "paused"}))
	publish()
	testkit.Must(t, client.DeleteEndpoint(ctx, created.ID))
	awaitDeliveries(t, client, "dead", events)

	pullAcross(t, nodes[0].Client, nodes[1].Client)

	mu.Lock()
	defer mu.Unlock()
	testkit.Equal(t, "requests", requests, map[string]int{"/shaky": 2 * events, "/moved": events})
	for _, node := range nodes {
		// Background work that a pooler breaks shows only in the log.
		if log := node.Log(); log != "" {
			t.Errorf("a node warned:\n%s", log)
		}
		testkit.Must(t, node.Stop(ctx))
	}
}

func spawn(t *testing.T, databaseURL string, settings ...string) *rig.Node {
	t.Helper()
	node, err := rig.Spawn(rig.Options{
		Binary: binary(t), DatabaseURL: databaseURL, Settings: append(settings, "LOG_LEVEL=warn"),
		LogFile: filepath.Join(t.TempDir(), "node.log"),
	})
	testkit.Must(t, err)
	t.Cleanup(node.Kill)
	return node
}

func ended(node *rig.Node) bool {
	select {
	case <-node.Exited():
		return true
	default:
		return false
	}
}

func awaitReady(t *testing.T, nodes ...*rig.Node) {
	t.Helper()
	for _, node := range nodes {
		testkit.Eventually(t, "a node to be ready", func() bool {
			if ended(node) {
				t.Fatalf("a node ended:\n%s", node.LogTail())
			}
			return node.Client.Ready(t.Context()) == nil
		})
	}
}

func awaitDeliveries(t *testing.T, client *rig.Client, status string, count int) {
	t.Helper()
	testkit.Eventually(t, fmt.Sprintf("%d %s deliveries", count, status), func() bool {
		listed, err := client.Deliveries(t.Context(), rig.DeliveryFilter{Status: status})
		testkit.Must(t, err)
		return len(listed) == count
	})
}

var quickRetry = client.Schedule{InitialDelay: client.Duration(20 * time.Millisecond)}
