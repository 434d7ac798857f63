package receiver_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/receiver"
	"example.com/postrider/receiver/memstore"
	"example.com/postrider/signing"
)

func TestWhatCannotBeTrustedReachesNeitherHandlerNorStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs := 0
		handler := wrap(t, receiver.Config{MaxBody: 8}, func(http.ResponseWriter, *http.Request) { runs++ })
		stale := webhook("a")
		time.Sleep(5*time.Minute + time.Second)
		unsigned, broken := webhook("a"), webhook("a")
		unsigned.Header.Del(signing.HeaderSignature)
		broken.Body = io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF))

		kit.Equal(t, "stale", answer(handler, stale), "Unauthorized")
		kit.Equal(t, "unsigned", answer(handler, unsigned), "Unauthorized")
		kit.Equal(t, "forged", answer(handler, signedBy(signing.NewSecret(), "a", "{}")), "Unauthorized")
		kit.Equal(t, "no id", answer(handler, webhook("")), "Bad Request")
		kit.Equal(t, "broken off", answer(handler, broken), "Request Timeout")
		kit.Equal(t, "too large", answer(handler, signedBy(secret, "a", "123456789")), "Request Entity Too Large")
		kit.Equal(t, "runs", runs, 0)
		kit.Equal(t, "the real one", answer(handler, signedBy(secret, "a", "12345678")), ok)
	})
}

func TestTheHandlerGetsTheRawBodyAndGivesTheAnswer(t *testing.T) {
	t.Parallel()
	other := signing.NewSecret()
	handler := wrap(t, receiver.Config{Secrets: []string{other.Reveal()}}, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusEarlyHints)
		w.Header().Set("X-Own", "yes")
		w.WriteHeader(http.StatusAccepted)
		_, _ = io.Copy(w, r.Body)
		_ = http.NewResponseController(w).Flush()
	})
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, signedBy(other, "a", "{ \"a\" : 1.50 }\n"))
	kit.Equal(t, "status", w.Code, http.StatusAccepted)
	kit.Equal(t, "header", w.Header().Get("X-Own"), "yes")
	kit.Equal(t, "body", w.Body.String(), "{ \"a\" : 1.50 }\n")
	kit.Equal(t, "flushed before it was recorded", w.Flushed, false)
}

func TestTheHookHearsEveryOutcomeAndKeysLastThirtyDays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var heard []receiver.Outcome
		handler := wrap(t, receiver.Config{
			DuplicateStatus: http.StatusConflict,
			OnResult:        func(_ *http.Request, result receiver.Result) { heard = append(heard, result.Outcome) },
		}, kit.Statuses(500, 200))
		kit.Equal(t, "no id", answer(handler, webhook("")), "Bad Request")
		kit.Equal(t, "first", answer(handler, webhook("a")), failed)
		kit.Equal(t, "retry", answer(handler, webhook("a")), ok)
		time.Sleep(30*24*time.Hour - time.Second)
		kit.Equal(t, "within 30 days", answer(handler, webhook("a")), "Conflict, duplicate")
		time.Sleep(time.Second)
		kit.Equal(t, "after 30 days", answer(handler, webhook("a")), ok)
		kit.Equal(t, "outcomes", heard, []receiver.Outcome{"rejected", "failed", "processed", "duplicate", "processed"})
	})
}

func TestKeysAndNamespaces(t *testing.T) {
	t.Parallel()
	store := memstore.New()
	in := func(namespace string) http.Handler {
		return wrap(t, receiver.Config{Store: store, Namespace: namespace}, succeed)
	}
	kit.Equal(t, "a:b, c", answer(in("a:b"), webhook("c")), ok)
	kit.Equal(t, "a, b:c", answer(in("a"), webhook("b:c")), ok)
	kit.Equal(t, "a, c", answer(in("a"), webhook("c")), ok)
	kit.Equal(t, "a, c with another body", answer(in("a"), signedBy(secret, "c", "[]")), duplicate)

	byBody := wrap(t, receiver.Config{Key: receiver.BodyHash}, succeed)
	kit.Equal(t, "a body", answer(byBody, signedBy(secret, "a", "1")), ok)
	kit.Equal(t, "that body, another id", answer(byBody, signedBy(secret, "b", "1")), duplicate)
	kit.Equal(t, "that id, another body", answer(byBody, signedBy(secret, "a", "2")), ok)

	for _, err := range []error{nil, errors.New("no order")} {
		keyless := wrap(t, receiver.Config{Key: func(*http.Request, []byte) (string, error) { return "", err }}, succeed)
		kit.Equal(t, "no key", answer(keyless, webhook("a")), "Bad Request")
	}
}

func TestABadConfigurationIsNamed(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*receiver.Config){
		"Secrets is empty": func(c *receiver.Config) { c.Secrets = nil },
		"Secrets[1]":       func(c *receiver.Config) { c.Secrets = append(c.Secrets, "") },
		"Store":            func(c *receiver.Config) { c.Store = nil },
		"DuplicateStatus":  func(c *receiver.Config) { c.DuplicateStatus = 404 },
		"Lease":            func(c *receiver.Config) { c.Lease = 30 },
		"Retention":        func(c *receiver.Config) { c.Retention = -1 },
	} {
		config := receiver.Config{Secrets: []string{secret.Reveal()}, Store: memstore.New()}
		spoil(&config)
		if _, err := receiver.New(config); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an error about %s", err, name)
		}
	}
}
