package api_test

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestATryUsesNothingOfTheEndpointAndChangesNothing(t *testing.T) {
	t.Parallel()
	const payload = `{"id":9007199254740993, "n":1.10}`
	app := start(t)
	sandbox := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no \xff", http.StatusGone) })
	created := app.Endpoint("acme", "http://user:hunter2@127.0.0.1:1/hook", kit.Object{"headers": kit.Object{"X-Token": "hunter2"}})
	event := app.Publish("acme", "invoice.paid", payload)
	before := app.Delivery(event)
	path := "/v1/deliveries/" + before.Text("id") + "/try"

	trial := app.Expect(200, "POST", path, kit.Object{"url": sandbox.URL})
	has(t, "trial", trial, kit.Object{"status_code": 410.0, "response_body": "no \uFFFD\n"})
	arrival := sandbox.Await(1)[0]
	kit.Must(t, arrival.Verify(trial.Text("secret")))
	kit.Equal(t, "the endpoint's secret verifies it", arrival.Verify(created.Text("secret")) == nil, false)
	kit.Equal(t, "the bytes", string(arrival.Body), payload)
	kit.Equal(t, "the endpoint's headers", arrival.Header.Get("X-Token")+arrival.Header.Get("Authorization"), "")
	kit.Equal(t, "a secret is used twice", app.Expect(200, "POST", path, kit.Object{"url": sandbox.URL}).Text("secret") == trial.Text("secret"), false)
	kit.Equal(t, "the delivery", app.Delivery(event), before)
	kit.Equal(t, "the endpoint", app.Get("/v1/endpoints/"+created.Text("id")).Text("state"), "active")

	guarded := start(t, kit.OnDatabase(app.DatabaseURL), func(c *node.Config) { c.Sending.Guard = send.NewGuard(nil) })
	blocked := guarded.Expect(200, "POST", path, kit.Object{"url": sandbox.URL})
	if blocked["status_code"] != nil || blocked.Text("error") == "" {
		t.Errorf("a try at a loopback address gave %v, want it blocked", blocked)
	}
	kit.Equal(t, "arrivals after a blocked try", len(sandbox.Arrivals()), 2)
	refused(t, app.Do("POST", path, `{}`), 400, "missing_field", "url")
}

func TestTheCurlCommandSendsTheSameWebhookAndRunsNothingElse(t *testing.T) {
	t.Parallel()
	kit.Program(t, "curl")
	kit.Program(t, "openssl")
	const (
		hostile = "'\"; $(touch ran) `touch ran` \\ %s !! é"
		target  = "/a%2Fb/../it's;$(id)?[1-2]&$HOME"
		payload = "{\r\n\t\"a\": \"'; touch ran; ' $(touch ran) `touch ran` \\\\ \\n %s \x7f Ёā\",\n\n \"n\": 9007199254740993}"
	)
	app, receiver := start(t), kit.NewReceiver(t, kit.Statuses(200))
	url := strings.Replace(receiver.URL, "//", "//user:hunter2@", 1) + target
	secret := app.Endpoint("@"+hostile, url, kit.Object{"headers": kit.Object{"X-Token": "hunter2"}}).Text("secret")
	event := app.Publish("@"+hostile, hostile, payload)
	script := string(app.Do("GET", "/v1/deliveries/"+app.Delivery(event).Text("id")+"/curl", nil).Body)
	if strings.Contains(script, "hunter2") || strings.Contains(script, strings.TrimPrefix(secret, "whsec_")) || strings.ContainsAny(script, "\r\t\x7f") {
		t.Errorf("the command holds a secret, or a byte that pasting would change:\n%s", script)
	}

	shell := exec.CommandContext(t.Context(), "sh")
	shell.Dir, shell.Stdin = t.TempDir(), strings.NewReader(script)
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "WEBHOOK_SECRET=" + secret}
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, output, script)
	}
	arrival := receiver.Await(1)[0]
	kit.Must(t, arrival.Verify(secret))
	kit.Equal(t, "the bytes", string(arrival.Body), payload)
	kit.Equal(t, "the target", arrival.Target, target)
	for name, want := range map[string]string{
		"Webhook-Id": event, "X-Tenant-Id": "@" + hostile, "X-Event-Type": hostile, "Content-Type": "application/json", "Authorization": "",
	} {
		kit.Equal(t, name, arrival.Header.Get(name), want)
	}
	made, err := os.ReadDir(shell.Dir)
	kit.Must(t, err)
	kit.Equal(t, "files made", len(made), 0)
}
