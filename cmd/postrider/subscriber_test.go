package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

func TestListenPassesTheDrill(t *testing.T) {
	t.Parallel()
	secret, app := signing.NewSecret().Reveal(), testkit.NewReceiver(t, testkit.Statuses(204))
	counter := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, len(app.Arrivals())) })
	listener := spawn(t, rig.Options{Args: []string{
		"listen", "--listen", "127.0.0.1:0", "--secret", signing.NewSecret().Reveal() + "," + secret, "--forward", app.URL,
	}})
	url := listener.awaitOutput(`at (http://\S+)\n`)[1]

	drill := spawn(t, rig.Options{Args: []string{"drill", "--secret", secret, url, "--count-url", counter.URL, "--settle", "0s", "--timeout", "1m"}})
	testkit.Equal(t, "the drill's exit code", drill.awaitExit(), 0)
	mentions(t, drill.Log(), "concurrent repeats", "204; 1 effect", "200 duplicate; 0 effects")
	mentions(t, listener.Log(), "204 processed", "200 duplicate", "401 rejected", `"type":"postrider.drill"`)

	cron := spawn(t, rig.Options{Args: []string{"drill", "--quiet", "--timeout", "1m", url}, Settings: []string{"SECRET_FILE=" + writeFile(t, secret+"\n")}})
	testkit.Equal(t, "a quiet drill's exit code", cron.awaitExit(), 0)
	testkit.Equal(t, "a quiet drill's output", cron.Log(), "")

	testkit.Must(t, listener.Signal(syscall.SIGTERM))
	testkit.Equal(t, "the listener's exit code", listener.awaitExit(), 0)
}

func TestListenPassesTheDrillWithATestKey(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "test.key")
	publicKey := spawn(t, rig.Options{Args: []string{"drill", "--new-key", file}}).awaitOutput(`(whpk_\S+)\n`)[1]
	testkit.Equal(t, "making it again", spawn(t, rig.Options{Args: []string{"drill", "--new-key", file}}).awaitExit(), 1)
	listener := spawn(t, rig.Options{Args: []string{"listen", "--listen", "127.0.0.1:0", "--public-key", publicKey, "--endpoint", "ep_1"}})
	url := listener.awaitOutput(`at (http://\S+)\n`)[1]
	for flag, want := range map[string]string{"--private-key-file=" + file: "another endpoint's", "--public-key=" + publicKey: "only forgeries"} {
		drill := spawn(t, rig.Options{Args: []string{"drill", flag, "--endpoint", "ep_1", "--timeout", "1m", url}})
		testkit.Equal(t, "the exit code with "+flag, drill.awaitExit(), 0)
		mentions(t, drill.Log(), want)
	}
}

func TestListenAndDrillSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	secret, trusting := " --secret "+signing.NewSecret().Reveal(), testkit.NewReceiver(t, testkit.Statuses(200)).URL
	for args, want := range map[string]string{
		"drill --quiet " + trusting + secret:                                          `To mend "wrong signature"`,
		"drill " + trusting:                                                           "(--secret) is required",
		"drill --secret hunter2! " + trusting:                                         "is not base64",
		"drill --secret whsk_hunter2 " + trusting:                                     "has the prefix whsk_",
		"listen --listen 0 --secret whpk_hunter2":                                     "has the prefix whpk_",
		"listen --listen 0 --public-key whsk_hunter2":                                 "so it is a private key",
		"listen --listen 0 --public-key " + signing.NewPrivateKey().Public().String(): "--endpoint must be",
		"drill /webhooks" + secret:                                                    "must be an http:// or https:// URL",
		"drill --count-url /n " + trusting + secret:                                   "--count-url must be",
		"listen --listen 0 --fail-status 200" + secret:                                "--fail-status must be",
		"listen --listen 0 --forward 3000" + secret:                                   "--forward must be",
	} {
		p := spawn(t, rig.Options{Args: strings.Fields(args)})
		testkit.Equal(t, "the exit code for "+want, p.awaitExit(), 1)
		mentions(t, p.Log(), want)
		testkit.Equal(t, "the secret is printed", strings.Contains(p.Log(), "hunter2"), false)
	}
}
