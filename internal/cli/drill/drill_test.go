package drill

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

func TestMain(m *testing.M) { kit.Main(m) }

var secret = signing.NewSecret()

// flawed is a receiver that is right in everything but its flaw.
type flawed struct {
	flaw       string
	repeatWith int

	mu       sync.Mutex
	seen     map[string]bool
	effects  map[string]int
	arrived  map[string]int
	together chan struct{} // closed once the concurrent copies have all looked for their key
	queued   []string
}

func (f *flawed) verify(r *http.Request, body []byte) error {
	header, tolerance := r.Header.Clone(), 5*time.Minute
	signatures := strings.Split(header.Get(signing.HeaderSignature), " ")
	switch f.flaw {
	case "does not verify":
		return nil
	case "verifies only if signed":
		if signatures[0] == "" {
			return nil
		}
	case "ignores the time":
		tolerance = 24 * time.Hour
	case "reads the first signature":
		header.Set(signing.HeaderSignature, signatures[0])
	case "reads the last signature":
		header.Set(signing.HeaderSignature, signatures[len(signatures)-1])
	case "rewrites the body":
		var compact bytes.Buffer
		_ = json.Compact(&compact, body)
		body = compact.Bytes()
	}
	return signing.Verify(header, body, time.Now(), tolerance, secret)
}

func (f *flawed) receive(r *http.Request) (status int) {
	body, _ := io.ReadAll(r.Body)
	id := r.Header.Get(signing.HeaderID)
	f.mu.Lock()
	defer f.mu.Unlock()
	key := id
	if f.flaw == "keys by signature" {
		key = r.Header.Get(signing.HeaderSignature)
	}
	repeat := f.seen[key]
	f.arrived[id]++
	concurrent := len(f.arrived) == 3 // the third webhook is the one sent in copies

	if f.verify(r, body) != nil {
		switch f.flaw {
		case "crashes on a forgery":
			return http.StatusInternalServerError
		case "stores the key before verifying":
			f.seen[key] = true
		case "acts before verifying":
			f.effects[id]++
		}
		return http.StatusUnauthorized
	}
	switch {
	case f.flaw == "looks, then writes" && concurrent:
		if f.arrived[id] == concurrentRepeats {
			close(f.together)
		}
		f.mu.Unlock()
		<-f.together
		f.mu.Lock()
	case f.flaw == "refuses concurrent copies" && concurrent && repeat:
		return http.StatusLocked
	case f.flaw == "puts concurrent copies off" && concurrent && repeat && f.arrived[id] <= concurrentRepeats:
		return http.StatusServiceUnavailable
	case f.flaw == "queues repeats" && repeat:
		f.queued = append(f.queued, id)
	}
	if repeat {
		return f.repeatWith
	}
	f.seen[key] = f.flaw != "does not deduplicate"
	if f.flaw != "does nothing" {
		f.effects[id]++
	}
	return http.StatusOK
}

func (f *flawed) count(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	const webhooks = 8
	if len(f.arrived) == webhooks && r.FormValue("id") != "" {
		for _, id := range f.queued {
			f.effects[id]++
		}
		f.queued = nil
	}
	total := 0
	for id, n := range f.effects {
		if wanted := r.FormValue("id"); wanted == "" || wanted == id {
			total += n
		}
	}
	fmt.Fprintln(w, total)
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func serveFlawed(t *testing.T, flaw string, repeatWith int) string {
	f := &flawed{flaw: flaw, repeatWith: repeatWith,
		seen: map[string]bool{}, effects: map[string]int{}, arrived: map[string]int{}, together: make(chan struct{})}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(f.receive(r)) })
	mux.HandleFunc("GET /count", f.count)
	return serve(t, mux)
}

func run(t *testing.T, url, countURL string) Report {
	t.Helper()
	report, err := Run(t.Context(), Config{URL: url, Secret: secret, CountURL: countURL, Timeout: time.Minute})
	kit.Must(t, err)
	return report
}

// mends maps each check that should fail to its mend.
type mends map[string]string

func expect(t *testing.T, report Report, want mends) {
	t.Helper()
	got := mends{}
	for _, row := range report.Failures() {
		got[row.Check] = row.Mend
		if !strings.Contains(report.String(), row.Mend) {
			t.Errorf("the mend for %s is not printed", row.Check)
		}
	}
	if kit.Equal(t, "failures", got, want); t.Failed() {
		t.Log("\n", report)
	}
}

func TestEachFlawFailsItsChecksWithTheMend(t *testing.T) {
	t.Parallel()
	const answers, total, byID = "", "/count", "/count?id={id}"
	const first, last = "two signatures, yours first", "two signatures, yours last"
	for _, c := range []struct {
		flaw       string
		repeatWith int
		count      string
		want       mends
	}{
		{"none", 200, answers, mends{}},
		{"none", 409, answers, mends{}},
		{"none", 200, total, mends{}},
		{"none", 409, byID, mends{}},
		{"puts concurrent copies off", 200, byID, mends{}},
		{"does not verify", 200, answers, mends{"wrong signature": mendSignature, "no signature": mendNoSignature, "stale timestamp": mendTimestamp}},
		{"verifies only if signed", 200, answers, mends{"no signature": mendNoSignature}},
		{"ignores the time", 200, answers, mends{"stale timestamp": mendTimestamp}},
		{"reads the first signature", 200, answers, mends{last: mendTwoSignatures}},
		{"reads the last signature", 200, answers, mends{first: mendTwoSignatures}},
		{"rewrites the body", 200, answers, mends{"raw body": mendRawBody}},
		{"crashes on a forgery", 200, answers, mends{"wrong signature": mendRefusalStatus, "no signature": mendRefusalStatus, "stale timestamp": mendRefusalStatus}},
		{"stores the key before verifying", 409, answers, mends{"real after forged": mendKeyBeforeVerifying}},
		{"stores the key before verifying", 200, byID, mends{"real after forged": mendNoEffect}},
		{"acts before verifying", 200, total, mends{
			"wrong signature": mendEffectBeforeVerifying, "no signature": mendEffectBeforeVerifying, "stale timestamp": mendEffectBeforeVerifying}},
		{"does not deduplicate", 200, total, mends{"repeat": mendRepeatProcessed, "concurrent repeats": mendRace}},
		{"looks, then writes", 200, byID, mends{"concurrent repeats": mendRace}},
		{"looks, then writes", 409, answers, mends{"concurrent repeats": mendRace}},
		{"fails repeats", 500, answers, mends{"repeat": mendRepeatRefused, "concurrent repeats": mendConcurrentRefused}},
		{"refuses concurrent copies", 200, answers, mends{"concurrent repeats": mendConcurrentRefused}},
		{"queues repeats", 200, byID, mends{"late effects": mendLateEffects}},
		{"does nothing", 200, total, mends{"valid webhook": mendNoEffect}},
	} {
		t.Run(fmt.Sprint(c.flaw, " ", c.repeatWith, " ", c.count), func(t *testing.T) {
			t.Parallel()
			url, countURL := serveFlawed(t, c.flaw, c.repeatWith), ""
			if c.count != answers {
				countURL = url + c.count
			}
			expect(t, run(t, url, countURL), c.want)
		})
	}
}

func TestARepeatIsSignedAfresh(t *testing.T) {
	t.Parallel()
	url := serveFlawed(t, "keys by signature", 200)
	kit.Equal(t, "the repeat", run(t, url, url+"/count").Rows[2], Row{"repeat", Fail, "200; 1 effect", mendRepeatProcessed})
}

func TestADrillCanBeRunAgain(t *testing.T) {
	t.Parallel()
	url := serveFlawed(t, "none", 409)
	for range 2 {
		expect(t, run(t, url, url+"/count"), mends{})
	}
}

func TestAReceiverThatTakesNothingPassesNothing(t *testing.T) {
	t.Parallel()
	for mend, handler := range map[string]http.Handler{
		mendRefusesValid:   kit.Statuses(401),
		mendNewAsDuplicate: kit.Statuses(409),
		mendRedirect:       http.RedirectHandler("/elsewhere", http.StatusPermanentRedirect),
		mendNoAnswer:       http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	} {
		report := run(t, serve(t, handler)+"/?token=hunter2", "")
		expect(t, report, mends{"valid webhook": mend})
		for _, row := range report.Rows[1:] {
			kit.Equal(t, row.Check, row.Verdict, Skip)
		}
		kit.Equal(t, "the URL's token is printed", strings.Contains(report.String(), "hunter2"), false)
	}
}

func TestACountIsAwaited(t *testing.T) {
	t.Parallel()
	reads := 0
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reads++
		fmt.Fprintf(w, `{"count": %d}`, reads/3)
	}))
	d := &drill{Config: Config{Settle: time.Hour}, client: http.DefaultClient}
	n, err := d.awaitCount(t.Context(), url, 1)
	kit.Must(t, err)
	kit.Equal(t, "the count", n, 1)
}

func TestACountThatCannotBeReadIsAnErrorNotAVerdict(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "null", "{}", "1.5", "<html>"} {
		url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
		_, err := Run(t.Context(), Config{URL: url, Secret: secret, CountURL: url})
		if err == nil || !strings.Contains(err.Error(), "whole number") {
			t.Errorf("a count of %q gave %v", body, err)
		}
	}
}
