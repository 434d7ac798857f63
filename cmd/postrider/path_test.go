package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func TestCommandsReachAServerUnderAPath(t *testing.T) {
	t.Parallel()
	routes := http.NewServeMux()
	proxy := httptest.NewServer(routes)
	t.Cleanup(proxy.Close)
	base := proxy.URL + "/tools/hooks/"
	server := spawn(t, rig.Options{DatabaseURL: testkit.Database(t), Settings: []string{"PUBLIC_URL=" + base}})
	api, app := server.awaitReady(), testkit.NewReceiver(t, testkit.Statuses(204))
	node, err := url.Parse(api.BaseURL)
	testkit.Must(t, err)
	forward := httputil.NewSingleHostReverseProxy(node)
	forward.ErrorLog = log.New(io.Discard, "", 0) // The end of the test cuts a pull off.
	routes.Handle("/tools/hooks/", http.StripPrefix("/tools/hooks", forward))

	id := api.Expect(201, "POST", "/v1/endpoints", testkit.Object{"tenant": "acme", "pull": true}).Text("id")
	event := api.Publish("acme", "invoice.paid", `1`)
	// It asks the API for the token and the secret, and then pulls.
	spawn(t, rig.Options{Args: []string{"listen", "--pull", id, "--url", base, "--forward", app.URL}})
	api.Await(event, "delivered")
}
