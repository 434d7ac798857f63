package main

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

func TestListenPullsForAnApp(t *testing.T) {
	t.Parallel()
	database := testkit.Database(t)
	server := spawn(t, rig.Options{DatabaseURL: database})
	api, app := server.awaitReady(), testkit.NewReceiver(t, testkit.Statuses(500, 204, 409, 204))
	created := api.Expect(201, "POST", "/v1/endpoints", testkit.Object{
		"tenant": "acme", "pull": true, "ordered": true, "signatures": []string{"v1", "v2a"}, "retry": testkit.Object{"initial_delay": "10ms"},
	})
	id, publicKey := created.Text("id"), created["public_keys"].([]any)[0].(string)
	listen := func(settings []string, args ...string) process {
		return spawn(t, rig.Options{Args: append([]string{"listen", "--pull", id, "--url", api.BaseURL, "--forward", app.URL}, args...), Settings: settings})
	}
	onlyToken := []string{"ADMIN_KEY=", "PULL_TOKEN_FILE=" + writeFile(t, created.Text("pull_token")+"\n")}

	// It keeps the order through a failure, and takes 409 as a sender does.
	api.Publish("acme", "invoice.paid", `1`)
	second := api.Publish("acme", "invoice.paid", `2`)
	listener := listen(onlyToken, "--public-key", publicKey)
	testkit.Equal(t, "the attempts after a 409", api.Await(second, "delivered").Int("attempt_count"), 1)
	var bodies []string
	for _, arrival := range app.Arrivals() {
		testkit.Must(t, arrival.VerifyV2a(id, publicKey))
		bodies = append(bodies, string(arrival.Body))
	}
	testkit.Equal(t, "forwarded", bodies, []string{"1", "1", "2"})
	mentions(t, listener.Log(), "Pulling the webhooks of "+id, "500 failed", "204 processed")

	// It outlasts the server, and when told to stop it still finishes the webhook in hand.
	testkit.Must(t, server.Stop(t.Context()))
	listener.awaitOutput("Waiting for the server")
	spawn(t, rig.Options{DatabaseURL: database, Listen: strings.TrimPrefix(api.BaseURL, "http://")}).awaitReady()
	app.Handle(func(http.ResponseWriter, *http.Request) { _ = listener.Signal(syscall.SIGTERM) })
	third := api.Publish("acme", "invoice.paid", `3`)
	testkit.Equal(t, "the exit code", listener.awaitExit(), 0)
	api.Await(third, "delivered")

	// With a wrong secret it forwards nothing, and stops before it has failed the whole backlog.
	app.Handle(testkit.Statuses(204))
	fourth, forwarded := api.Publish("acme", "invoice.paid", `4`), len(app.Arrivals())
	mistaken := listen(onlyToken, "--secret", signing.NewSecret().Reveal())
	testkit.Equal(t, "the exit code with a wrong secret", mistaken.awaitExit(), 1)
	mentions(t, mistaken.Log(), "did not verify")
	testkit.Equal(t, "forwarded with a wrong secret", len(app.Arrivals()), forwarded)

	// An API key alone is enough.
	listen(nil)
	testkit.Equal(t, "the attempts", api.Await(fourth, "delivered").Int("attempt_count"), 2)
	testkit.Equal(t, "the exit code with a wrong token", listen([]string{"PULL_TOKEN=prpull_wrong"}).awaitExit(), 3)
}
