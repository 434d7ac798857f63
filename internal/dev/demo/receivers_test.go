package demo

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startReceivers(t *testing.T, dir string) *Receivers {
	t.Helper()
	r, err := StartReceivers(dir)
	must(t, err)
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func deliver(t *testing.T, url, eventID string, attempt int) (status int, retryAfter string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader("{}"))
	must(t, err)
	req.Header.Set("X-Event-Id", eventID)
	req.Header.Set("X-Delivery-Attempt", strconv.Itoa(attempt))
	resp, err := http.DefaultClient.Do(req)
	must(t, err)
	defer resp.Body.Close()
	return resp.StatusCode, resp.Header.Get("Retry-After")
}

func TestReceiversAnswerAsNamed(t *testing.T) {
	t.Parallel()
	r := startReceivers(t, t.TempDir())
	for _, c := range []struct {
		path          string
		attempt, want int
	}{
		{healthyPath, 1, 200}, {brokenPath, 9, 500}, {unauthorizedPath, 1, 401},
		{forgetfulPath, 1, 503}, {forgetfulPath, 2, 409}, {rateLimitedPath, 1, 200},
	} {
		if got, _ := deliver(t, r.url(c.path), "evt_1", c.attempt); got != c.want {
			t.Errorf("%s, attempt %d: %d, want %d", c.path, c.attempt, got, c.want)
		}
	}

	const events = 30
	var failed, held int
	for n := range events {
		id := "evt_" + strconv.Itoa(n)
		if status, _ := deliver(t, r.url(flakyPath), id, 1); status == 500 {
			failed++
		}
		if status, _ := deliver(t, r.url(flakyPath), id, 3); status != 200 {
			t.Errorf("flaky answered a third attempt with %d", status)
		}
		if status, retryAfter := deliver(t, r.url(rateLimitedPath), id, 1); status == 429 && retryAfter != "" {
			held++
		}
	}
	if failed == 0 || failed == events || held == 0 {
		t.Errorf("of %d first attempts, flaky failed %d and the rate limit held %d", events, failed, held)
	}
}

// Not parallel: another test's socket could take the port while it is free.
func TestPortIsKeptWhileFree(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, portFile), []byte("damaged"), 0o600))
	first := startReceivers(t, dir)
	must(t, first.Close())

	second := startReceivers(t, dir)
	if second.HealthyURL() != first.HealthyURL() {
		t.Errorf("moved from %s to %s", first.HealthyURL(), second.HealthyURL())
	}
	third := startReceivers(t, dir)
	if status, _ := deliver(t, third.HealthyURL(), "evt_1", 1); status != 200 || third.HealthyURL() == second.HealthyURL() {
		t.Errorf("with the port taken, %s answered %d", third.HealthyURL(), status)
	}
}
