package client_test

import (
	"errors"
	"go/build"
	"iter"
	"strings"
	"testing"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func connect(t *testing.T, url, key string, options ...client.Option) *client.Client {
	t.Helper()
	quick := client.WithRetry(client.Retry{MaxTries: 3, InitialDelay: time.Millisecond})
	c, err := client.New(url, key, append([]client.Option{quick}, options...)...)
	testkit.Must(t, err)
	t.Cleanup(c.CloseIdleConnections)
	return c
}

func event(key, payload string) client.Event {
	return client.Event{Tenant: "acme", Type: "invoice.paid", IdempotencyKey: key, Payload: []byte(payload)}
}

func is(t *testing.T, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Errorf("the error is %v, want one of the kind %q", err, kind)
	}
}

func collect[T any](t *testing.T, rows iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for row, err := range rows {
		testkit.Must(t, err)
		all = append(all, row)
	}
	return all
}

func TestImportsOnlyTheStandardLibrary(t *testing.T) {
	t.Parallel()
	pkg, err := build.ImportDir(".", 0)
	testkit.Must(t, err)
	for _, path := range pkg.Imports {
		if root, _, _ := strings.Cut(path, "/"); strings.Contains(root, ".") {
			t.Errorf("it imports %s", path)
		}
	}
}
