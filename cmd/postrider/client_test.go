package main

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// The relay keeps the first answer back, which proves the commit, and breaks the
// client's connection once the server has been killed. The retry reaches a new process.
func TestClientRetryAfterKillYieldsOneEvent(t *testing.T) {
	t.Parallel()
	database := testkit.EmptyDatabase(t)
	doomed := spawn(t, rig.Options{DatabaseURL: database})
	first := doomed.awaitReady()

	upstream, committed, killed := make(chan *testkit.Client, 1), make(chan testkit.Answer, 1), make(chan struct{})
	upstream <- first
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		select {
		case server := <-upstream:
			answer := server.Do(r.Method, r.URL.Path, body)
			if server != first {
				w.WriteHeader(answer.Status)
				_, _ = w.Write(answer.Body)
				return
			}
			committed <- answer
			<-killed
		case <-r.Context().Done():
		}
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(relay.Close)

	producer, err := client.New(relay.URL, rig.AdminKey, client.WithHTTPClient(relay.Client()))
	testkit.Must(t, err)
	var receipt client.Receipt
	published := make(chan error, 1)
	go func() {
		var err error
		receipt, err = producer.Publish(t.Context(), client.Event{Tenant: "acme", Type: "invoice.paid", IdempotencyKey: "1042-paid", Payload: []byte(`{"id": 1042}`)})
		published <- err
	}()

	lost := <-committed
	doomed.Kill()
	close(killed)
	second := spawn(t, rig.Options{DatabaseURL: database}).awaitReady()
	upstream <- second

	testkit.Must(t, <-published)
	testkit.Equal(t, "the lost answer", lost.Status, http.StatusAccepted)
	testkit.Equal(t, "the receipt", receipt, client.Receipt{ID: lost.JSON.Text("id"), Duplicate: true})
	testkit.Equal(t, "events", len(second.Get("/v1/events").List("data")), 1)
}

func TestPublishCommandReadsItsEnvironment(t *testing.T) {
	t.Parallel()
	api := spawn(t, rig.Options{DatabaseURL: testkit.EmptyDatabase(t)}).awaitReady()
	for _, c := range []struct {
		apiKey, want string
		code         int
	}{{"", "1 published", 0}, {"wrong", "401", 3}} {
		command := exec.CommandContext(t.Context(), testkit.Binary(t), "publish")
		command.Env = append(os.Environ(), "POSTRIDER_URL="+api.BaseURL, "POSTRIDER_API_KEY="+c.apiKey, "POSTRIDER_ADMIN_KEY="+rig.AdminKey)
		command.Stdin = strings.NewReader(`{"tenant":"acme","type":"a","idempotency_key":"1","payload":{}}`)
		output, err := command.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			testkit.Must(t, err)
		}
		testkit.Equal(t, "the exit code", command.ProcessState.ExitCode(), c.code)
		mentions(t, string(output), c.want)
		testkit.Equal(t, "a progress bar in a pipe", bytes.ContainsRune(output, '\r'), false)
	}
}
