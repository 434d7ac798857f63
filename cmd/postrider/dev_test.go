package main

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/dev/localpg"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// dev is a running "postrider dev", known only by what it printed.
type dev struct {
	process
	api *testkit.Client
}

func dataFolder(t *testing.T) string {
	t.Helper()
	dir, err := localpg.TempDir()
	testkit.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// devOptions unsets all that the rig would set for a server.
func devOptions(data string, flags ...string) rig.Options {
	return rig.Options{
		Args:     append([]string{"dev", "--data", data}, flags...),
		Settings: []string{"ADMIN_KEY=", "ENCRYPTION_KEY=", "ALLOW_NETWORKS=", "ALLOW_HTTP="},
	}
}

func startDev(t *testing.T, options rig.Options) dev {
	t.Helper()
	p := spawn(t, options)
	greeting := p.awaitOutput(`(?s)Address +(\S+).*Admin key +(\S+).*List the deliveries`)
	return dev{p, awaitClient(t, greeting[1], greeting[2])}
}

func (d dev) ctrlC() {
	d.t.Helper()
	testkit.Must(d.t, d.Signal(os.Interrupt))
	testkit.Equal(d.t, "the exit code after Ctrl-C", d.awaitExit(), 0)
}

// paste runs the greeting's commands in a shell, and returns their answers.
func (d dev) paste() (answers []testkit.Object) {
	d.t.Helper()
	testkit.Program(d.t, "curl")
	for line := range strings.Lines(d.Log()) {
		if !strings.HasPrefix(line, "  curl ") {
			continue
		}
		shell := exec.CommandContext(d.t.Context(), "sh", "-c", line)
		shell.Env = []string{"PATH=" + os.Getenv("PATH")}
		output, err := shell.Output()
		testkit.Must(d.t, err)
		var answer testkit.Object
		testkit.Must(d.t, json.Unmarshal(output, &answer))
		if answer.Text("code") != "" {
			d.t.Fatalf("%s answered %s", line, output)
		}
		answers = append(answers, answer)
	}
	return answers
}

func TestDevDeliversAndKeepsItsData(t *testing.T) {
	t.Parallel()
	data := dataFolder(t)

	first := startDev(t, devOptions(data))
	answers := first.paste()
	if len(answers) != 3 {
		t.Fatalf("the greeting has %d commands, want 3", len(answers))
	}
	endpoint, event := answers[0], answers[1].Text("id")
	testkit.Equal(t, "the deliveries listed", len(answers[2].List("data")), 1)
	first.api.Await(event, "delivered")
	password := first.awaitOutput(`sign in as admin, password (\S+)`)[1]
	testkit.Equal(t, "the printed account signs in", signsIn(first.api, "admin", password), true)

	rival := spawn(t, devOptions(data))
	testkit.Equal(t, "the exit code of a second run on the folder", rival.awaitExit(), 1)
	mentions(t, rival.Log(), data+" is in use")
	first.ctrlC()

	second := startDev(t, devOptions(data))
	testkit.Equal(t, "the admin key after Ctrl-C", second.api.Key, first.api.Key)
	mentions(t, second.Log(), "sign in as admin, password "+password)
	testkit.Equal(t, "the event when pasted again", second.paste()[1].Text("id"), event)
	second.api.Edit(endpoint.Text("id"), testkit.Object{"state": "paused"})
	waiting := second.api.Publish("acme", "invoice.paid", `{}`)
	second.Kill()

	const ownKey = "a-key-of-my-own-0123456789"
	options := devOptions(data)
	options.Settings = append(options.Settings, "ADMIN_KEY="+ownKey)
	third := startDev(t, options)
	testkit.Equal(t, "the admin key shown", third.api.Key, ownKey)
	third.api.As(first.api.Key).Expect(http.StatusUnauthorized, "GET", "/v1/events", nil)
	testkit.Equal(t, "the secret after kill -9",
		third.api.Get("/v1/endpoints/"+endpoint.Text("id")+"/secret").Text("secret"), endpoint.Text("secret"))
	testkit.Equal(t, "the status after kill -9", third.api.Delivery(waiting).Text("status"), "pending")
	third.ctrlC()
}

func TestDevOnAPortInUse(t *testing.T) {
	t.Parallel()
	options := devOptions(dataFolder(t))
	options.Listen = busyAddress(t)
	p := spawn(t, options)
	testkit.Equal(t, "the exit code", p.awaitExit(), 1)
	mentions(t, p.Log(), options.Listen+" is already in use", "--listen")
}

func TestDemoShowsEveryFate(t *testing.T) {
	t.Parallel()
	d := startDev(t, devOptions(dataFolder(t), "--demo"))
	for _, query := range []string{
		"status=delivered", "status=pending&cause=http_500", "status=dead&reason=exhausted", "status=dead&reason=rejected", "suspect=true",
	} {
		testkit.Eventually(t, "a delivery with "+query, func() bool { return len(d.api.Get("/v1/deliveries?"+query).List("data")) > 0 })
	}
	for _, e := range d.api.Get("/v1/endpoints").List("data") {
		if slices.Contains([]string{"erp", "bank", "auditor", "event-bus", "team-chat", "back-office"}, e.Text("name")) {
			testkit.Eventually(t, "a webhook to reach "+e.Text("name"), func() bool {
				return len(d.api.Get("/v1/deliveries?status=delivered&endpoint="+e.Text("id")).List("data")) > 0
			})
		}
	}
	testkit.Eventually(t, "a scheduled delivery", func() bool {
		reviews := d.api.Get("/v1/deliveries?type=review.due").List("data")
		return len(reviews) > 0 && reviews[0].Text("waiting_for") == "deliver_at"
	})
	if !slices.ContainsFunc(d.api.Get("/v1/events").List("data"), func(event testkit.Object) bool {
		return len(d.api.Get("/v1/events/"+event.Text("id")).List("passed_over")) > 0
	}) {
		t.Error("no event passed an endpoint over")
	}
	testkit.Equal(t, "the greeting's commands", len(d.paste()), 6)
	d.ctrlC()
	if output := d.Log(); strings.Contains(output, `"level":"INFO"`) || strings.Contains(output, "the demo stopped") {
		t.Error("the demo buried its greeting, or failed")
	}
}
