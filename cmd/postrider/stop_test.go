package main

import (
	"net/http"
	"syscall"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// lastAttempt leaves a delivery no second chance, and the test no time limit.
var lastAttempt = testkit.Object{"timeout": "60s", "retry": testkit.Object{"max_attempts": 1}}

func TestSIGTERMLetsASlowLastAttemptFinish(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	receiver := testkit.NewReceiver(t, func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-release:
		case <-request.Context().Done():
		}
	})
	options := rig.Options{DatabaseURL: testkit.EmptyDatabase(t)}
	p := spawn(t, options)
	api := p.awaitReady()
	api.Endpoint("acme", receiver.URL, lastAttempt)
	event := api.Publish("acme", "invoice.paid", `{}`)
	receiver.Await(1)

	testkit.Must(t, p.Signal(syscall.SIGTERM))
	p.awaitOutput(`"msg":"stopping`)
	testkit.Eventually(t, "the port to close", func() bool {
		response, err := api.HTTP.Get(api.BaseURL + "/healthz")
		if err == nil {
			_ = response.Body.Close()
		}
		return err != nil
	})
	close(release)
	testkit.Equal(t, "the exit code", p.awaitExit(), 0)

	delivery := spawn(t, options).awaitReady().Delivery(event)
	testkit.Equal(t, "the status", delivery.Text("status"), "delivered")
	testkit.Equal(t, "the attempts", delivery.Int("attempt_count"), 1)
	testkit.Equal(t, "the arrivals", len(receiver.Arrivals()), 1)
}

func TestALastAttemptCutOffByTheStopTimeoutIsMadeAgain(t *testing.T) {
	t.Parallel()
	receiver := testkit.NewReceiver(t, testkit.Hang)
	options := rig.Options{DatabaseURL: testkit.EmptyDatabase(t), Settings: []string{"STOP_TIMEOUT=50ms"}}
	p := spawn(t, options)
	api := p.awaitReady()
	api.Endpoint("acme", receiver.URL, lastAttempt)
	event := api.Publish("acme", "invoice.paid", `{}`)
	receiver.Await(1)
	testkit.Must(t, p.Signal(syscall.SIGTERM))
	testkit.Equal(t, "the exit code", p.awaitExit(), 0)

	receiver.Handle(testkit.Statuses(http.StatusConflict))
	delivery := spawn(t, options).awaitReady().Await(event, "delivered")
	testkit.Equal(t, "suspect", delivery["suspect"], any(false))
	testkit.Equal(t, "the arrivals", len(receiver.Arrivals()), 2)
}
