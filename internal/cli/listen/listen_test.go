package listen_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/cli/listen"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

var secret = signing.NewSecret()

type listener struct {
	http.Handler
	out strings.Builder
}

func start(t *testing.T, config listen.Config) *listener {
	t.Helper()
	l := &listener{}
	config.Secrets, config.Out = []string{secret.Reveal()}, &l.out
	var err error
	l.Handler, err = listen.Handler(config)
	kit.Must(t, err)
	return l
}

func (l *listener) send(by signing.Secret, id, body string) int {
	r, now := httptest.NewRequest(http.MethodPost, "/any", strings.NewReader(body)), time.Now()
	r.Header.Set(signing.HeaderID, id)
	r.Header.Set(signing.HeaderTimestamp, signing.Timestamp(now))
	r.Header.Set(signing.HeaderSignature, signing.Sign(id, now, []byte(body), by))
	r.Header.Set("X-Event-Type", "invoice.paid")
	if id == "b" {
		r.Header.Set("X-Ordering-Key", "account-7")
	}
	w := httptest.NewRecorder()
	l.ServeHTTP(w, r)
	return w.Code
}

func (l *listener) printed() string {
	return regexp.MustCompile(`(?m)^\d\d:\d\d:\d\d  `).ReplaceAllString(l.out.String(), "")
}

func TestEachWebhookIsPrintedWithItsVerdict(t *testing.T) {
	t.Parallel()
	l := start(t, listen.Config{Fail: 1, FailStatus: 429})
	statuses := []int{l.send(secret, "a", "1"), l.send(secret, "a", "1"), l.send(secret, "a", "1"), l.send(secret, "b", "2"), l.send(signing.NewSecret(), "c", "3")}
	kit.Equal(t, "statuses", statuses, []int{429, 200, 200, 429, 401})
	kit.Equal(t, "the output", l.printed(), `429 failed     a  invoice.paid  (on purpose, 1 of 1)
    1
200 processed  a  invoice.paid
    1
200 duplicate  a  invoice.paid
    1
429 failed     b  invoice.paid  key account-7  (on purpose, 1 of 1)
    2
401 rejected   c  invoice.paid  (`+signing.ErrSignature.Error()+`)
    3
`)
}

func TestWhatIsPrintedIsShortAndCannotSteerTheTerminal(t *testing.T) {
	t.Parallel()
	l := start(t, listen.Config{})
	l.send(secret, "a\x1b[2J", "\x1b[2J"+strings.Repeat("x", 4096))
	if out := l.printed(); strings.Contains(out, "\x1b") || !strings.HasSuffix(out, "… and 4 more bytes\n") {
		t.Errorf("it printed %q", out)
	}
}

func TestNewVerifiedWebhooksAreForwardedIntact(t *testing.T) {
	t.Parallel()
	app := kit.NewReceiver(t, kit.Statuses(500, 202))
	to, err := url.Parse(app.URL + "/hooks?a=1")
	kit.Must(t, err)
	to.User = url.UserPassword("app", "pw")
	l := start(t, listen.Config{Forward: to})
	const body = `{ "id": 1 }`
	statuses := []int{l.send(signing.NewSecret(), "a", body), l.send(secret, "a", body), l.send(secret, "a", body), l.send(secret, "a", body)}
	kit.Equal(t, "statuses", statuses, []int{401, 500, 202, 200})
	kit.Equal(t, "forwarded", len(app.Arrivals()), 2)
	for _, arrival := range app.Arrivals() {
		kit.Must(t, arrival.Verify(secret.Reveal()))
		kit.Equal(t, "target", arrival.Target, "/hooks?a=1")
		kit.Equal(t, "credentials", arrival.Header.Get("Authorization"), "Basic YXBwOnB3")
	}

	app.Handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	kit.Equal(t, "with the app broken", l.send(secret, "b", body), 502)
	kit.Equal(t, "the cause is printed", strings.Contains(l.printed(), "(cannot forward: "), true)
}
