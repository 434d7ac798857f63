package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// recorder stands in for the API. It is busy for its first request.
type recorder struct {
	url       string
	onPublish func()

	mu        sync.Mutex
	started   bool
	endpoints map[string]bool
	keys      map[string]bool
}

func startRecorder(t *testing.T, onPublish func()) *recorder {
	t.Helper()
	rec := &recorder{onPublish: onPublish, endpoints: map[string]bool{}, keys: map[string]bool{}}
	server := httptest.NewServer(rec)
	t.Cleanup(server.Close)
	rec.url = server.URL
	return rec
}

func (rec *recorder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	var e event
	switch {
	case !rec.started:
		rec.started = true
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.Header.Get("Authorization") != "Bearer right":
		http.Error(w, "unknown key", http.StatusUnauthorized)
	case r.Method == http.MethodPut:
		if strings.Contains(r.URL.Path, "/endpoints/") {
			rec.endpoints[r.URL.Path] = true
			fmt.Fprint(w, `{"id": "ep_1"}`)
		}
	case strings.HasSuffix(r.URL.Path, "/portal-links"):
		fmt.Fprintf(w, `{"url": "http://127.0.0.1%s"}`, r.URL.Path)
	case json.NewDecoder(r.Body).Decode(&e) != nil || len(e.Tags) == 0 || r.Header.Get("X-Correlation-Id") == "":
		http.Error(w, "incomplete event", http.StatusBadRequest)
	default:
		rec.keys[e.IdempotencyKey] = true
		rec.onPublish()
	}
}

func TestSecondRunKeepsEndpointsAndAddsEvents(t *testing.T) {
	t.Parallel()
	r, api := startReceivers(t, t.TempDir()), startRecorder(t, func() {})
	for range 2 {
		must(t, r.run(t.Context(), api.url, "right", pace{burst: 3, trickle: 2}))
	}
	const eventsPerRun = 5*3 + 2
	if len(api.endpoints) != len(r.endpoints()) || len(api.keys) != 2*eventsPerRun {
		t.Errorf("%d endpoints and %d events, want %d and %d", len(api.endpoints), len(api.keys), len(r.endpoints()), 2*eventsPerRun)
	}
}

func TestRunEndsQuietlyWithItsContext(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	must(t, startReceivers(t, t.TempDir()).Run(ctx, startRecorder(t, cancel).url, "right"))
}

func TestRunReportsARefusal(t *testing.T) {
	t.Parallel()
	err := startReceivers(t, t.TempDir()).Run(t.Context(), startRecorder(t, func() {}).url, "wrong")
	if err == nil || !strings.Contains(err.Error(), "401 Unauthorized: unknown key") {
		t.Errorf("error = %v", err)
	}
}

func TestTheShopFramesALinkOnlyUnderItsOwnName(t *testing.T) {
	t.Parallel()
	r := startReceivers(t, t.TempDir())
	must(t, r.run(t.Context(), startRecorder(t, func() {}).url, "right", pace{}))
	for address, framed := range map[string]bool{
		r.ShopURL() + "/?as=" + bookshop: true, r.ShopURL() + "/?as=acme": false, "http://other.example/?as=" + bookshop: false,
	} {
		answer := httptest.NewRecorder()
		r.server.Handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, address, nil))
		if strings.Contains(answer.Body.String(), `<iframe src="http://127.0.0.1/v1/tenants/`) != framed {
			t.Errorf("%s answers %s", address, answer.Body)
		}
	}
}
