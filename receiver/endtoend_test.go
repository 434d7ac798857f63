package receiver_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/receiver"
	"example.com/postrider/receiver/pgstore"
)

// subscriberDatabase makes the test binary a subscriber, which can be killed.
const subscriberDatabase = "TEST_SUBSCRIBER_DATABASE"

type hangUpKey struct{}

// runSubscriber serves on the listener that it inherits. Its trouble comes after
// the effect is written, which is when it could do harm.
func runSubscriber(database string) {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	go func() { // never outlive the test
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	pool, err := pgxpool.New(context.Background(), database)
	check(err)
	store, err := pgstore.New(context.Background(), pool)
	check(err)
	webhooks, err := receiver.New(receiver.Config{Secrets: []string{secret.Reveal()}, Store: store, Lease: time.Second, Log: slog.New(slog.DiscardHandler)})
	check(err)
	handler := webhooks.Wrap(insertThen(func(w http.ResponseWriter, r *http.Request) {
		switch dice := rand.IntN(100); {
		case dice < 5:
			w.WriteHeader(http.StatusInternalServerError)
		case dice < 7:
			panic("a bug")
		case dice < 9: // stall until the sender times out, and then succeed
			<-r.Context().Value(hangUpKey{}).(context.Context).Done()
		}
	}))
	listener, err := net.FileListener(os.NewFile(3, "listener"))
	check(err)
	check(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), hangUpKey{}, r.Context())))
	})))
}

func startSubscriber(t *testing.T, database string, listener *os.File) (kill func()) {
	t.Helper()
	self, err := os.Executable()
	kit.Must(t, err)
	command := exec.Command(self)
	command.Env = append(os.Environ(), subscriberDatabase+"="+database, "GORACE=halt_on_error=1")
	command.ExtraFiles, command.Stderr = []*os.File{listener}, os.Stderr
	_, err = command.StdinPipe()
	kit.Must(t, err)
	kit.Must(t, command.Start())
	kill = sync.OnceFunc(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	t.Cleanup(kill)
	return kill
}

func TestAThousandEventsMakeAThousandRowsThroughFailuresStallsAndKills(t *testing.T) {
	t.Parallel()
	const events, kills = 1000, 5
	app, db := kit.Start(t), newPostgres(t)
	// The test holds the socket, so the port stays ours between two processes.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	kit.Must(t, err)
	defer listener.Close()
	socket, err := listener.File()
	kit.Must(t, err)
	defer socket.Close()

	endpoint := app.Endpoint("acme", "http://"+listener.Addr().String(), kit.Object{
		"secret": secret.Reveal(), "timeout": "300ms", "state": "paused",
		"retry": kit.Object{"initial_delay": "10ms", "max_delay": "200ms", "max_attempts": 1000},
	}).Text("id")
	for n := range events {
		app.Publish("acme", "invoice.paid", fmt.Sprintf(`{"n":%d}`, n))
	}
	kill := startSubscriber(t, db.url, socket)
	app.Edit(endpoint, kit.Object{"state": "active"})
	for round := range kills {
		rows := 150*round + 1 + rand.IntN(150)
		kit.Eventually(t, fmt.Sprintf("%d rows", rows), func() bool { return db.effects() >= rows })
		kill()
		t.Logf("killed the subscriber at %d rows", db.effects())
		kill = startSubscriber(t, db.url, socket)
	}
	kit.Eventually(t, "the last delivery", func() bool {
		return app.Count(`SELECT count(*) FROM postrider.deliveries WHERE status = 'pending'`) == 0
	})

	kit.Equal(t, "delivered", app.Count(`SELECT count(*) FROM postrider.deliveries WHERE status = 'delivered' AND NOT suspect`), events)
	kit.Equal(t, "rows", db.effects(), events)
	kit.Equal(t, "different payloads", db.count(`SELECT count(DISTINCT body) FROM effects`), events)
	for trouble, where := range map[string]string{
		"failure": `status_code = 500`, "timeout": `cause = 'timeout'`, "duplicate": `response_headers::text ILIKE '%webhook-duplicate%'`,
	} {
		if app.Count(`SELECT count(*) FROM postrider.attempts WHERE `+where) == 0 {
			t.Errorf("no attempt met a %s, so the test proves too little", trouble)
		}
	}
}

func TestAReceiverThatStoresTheKeyFirstLosesTheEventAndIsSuspect(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	var seen sync.Map
	naive := kit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		if _, had := seen.LoadOrStore(r.Header.Get("X-Idempotency-Key"), true); had {
			w.WriteHeader(http.StatusConflict)
			return
		}
		w.WriteHeader(http.StatusServiceUnavailable) // the work failed, and the key stays
	})
	right := httptest.NewServer(wrap(t, receiver.Config{DuplicateStatus: http.StatusConflict}, kit.Statuses(503, 200)))
	defer right.Close()

	for tenant, want := range map[string]struct {
		url      string
		statuses []int
		suspect  bool
	}{"naive": {naive.URL, []int{409, 503}, true}, "right": {right.URL, []int{200, 503}, false}} {
		app.Endpoint(tenant, want.url, kit.Object{"secret": secret.Reveal(), "retry": kit.Object{"initial_delay": "10ms"}})
		delivery := app.Await(app.Publish(tenant, "invoice.paid", `{"id":1042}`), "delivered")
		var statuses []int
		for _, attempt := range delivery.List("attempts") {
			statuses = append(statuses, attempt.Int("status_code"))
		}
		slices.Sort(statuses)
		kit.Equal(t, tenant+": answers", statuses, want.statuses)
		kit.Equal(t, tenant+": suspect", delivery["suspect"], any(want.suspect))
	}
	kit.Equal(t, "suspects listed", len(app.Get("/v1/deliveries?suspect=true").List("data")), 1)
}
