package receiver_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/receiver"
	"example.com/postrider/receiver/memstore"
	"example.com/postrider/signing"
)

func TestMain(m *testing.M) {
	if database := os.Getenv(subscriberDatabase); database != "" {
		runSubscriber(database)
	}
	kit.Main(m)
}

var secret = signing.Secret("a secret for tests, of 32 bytes.")

// wrap stands for one process: it has a receiver of its own.
func wrap(t *testing.T, config receiver.Config, handler http.HandlerFunc) http.Handler {
	t.Helper()
	config.Secrets, config.Log = append(config.Secrets, secret.Reveal()), slog.New(slog.DiscardHandler)
	if config.Store == nil {
		config.Store = memstore.New()
	}
	webhooks, err := receiver.New(config)
	kit.Must(t, err)
	return webhooks.Wrap(handler)
}

func signedBy(by signing.Secret, id, body string) *http.Request {
	r, now := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/", strings.NewReader(body)), time.Now()
	r.Header.Set(signing.HeaderID, id)
	r.Header.Set(signing.HeaderTimestamp, signing.Timestamp(now))
	r.Header.Set(signing.HeaderSignature, signing.Sign(id, now, []byte(body), by))
	return r
}

func webhook(id string) *http.Request { return signedBy(secret, id, `{}`) }

// answer returns the status in words, with "duplicate" if it is so marked.
func answer(handler http.Handler, r *http.Request) string {
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	if w.Header().Get("Webhook-Duplicate") == "true" {
		return http.StatusText(w.Code) + ", duplicate"
	}
	return http.StatusText(w.Code)
}

const (
	ok          = "OK"
	duplicate   = "OK, duplicate"
	unavailable = "Service Unavailable"
	failed      = "Internal Server Error"
)

func inBackground(handler http.Handler, r *http.Request) <-chan string {
	answered := make(chan string, 1)
	go func() { answered <- answer(handler, r) }()
	return answered
}

func succeed(http.ResponseWriter, *http.Request) {}

func TestItImportsNoneOfTheEngineAndOnlyTheDriverInUse(t *testing.T) {
	t.Parallel()
	for pkg, driver := range map[string]string{".": "", "./memstore": "", "./pgstore": "pgx", "./redisstore": "go-redis"} {
		listed, err := exec.Command("go", "list", "-deps", pkg).Output()
		kit.Must(t, err)
		for path := range strings.FieldsSeq(string(listed)) {
			if own, is := strings.CutPrefix(path, "example.com/postrider/"); is && own != "signing" && !strings.HasPrefix(own, "receiver") {
				t.Errorf("%s imports %s", pkg, path)
			}
		}
		for _, name := range []string{"pgx", "go-redis"} {
			kit.Equal(t, pkg+" imports "+name, strings.Contains(string(listed), name), name == driver)
		}
	}
}
