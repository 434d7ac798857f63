package devenv

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// GreetingInfo is what a newcomer needs to make a first delivery.
type GreetingInfo struct {
	BaseURL     string
	AdminKey    string
	SignIn      string // the dashboard's account, in words
	DataDir     string
	ReceiverURL string // answers 2xx
	Demo        bool
	ShopURL     string // the demo's page that embeds the portal, if it has one
}

// Each command is one line and needs no variable, so it can be pasted alone.
const greeting = `
Postrider is running. Ctrl-C stops it and keeps the data.

  Address    %s
  Data       %s
  Admin key  %s
  Dashboard  open the address and sign in as %s

1. Create an endpoint. This one points at a receiver built into this program.

  %s

2. Publish an event. The same Idempotency-Key again is a duplicate; change it for a new event.

  %s

3. List the deliveries.

  %s

`

const demoGreeting = `The demo publishes events for half an hour. See what is being retried, what was given up, and a suspect 409:

  %s
  %s
  %s

`

// Greeting prints where Postrider runs, and curl commands to try it with.
func Greeting(w io.Writer, g GreetingInfo) {
	receiver, _ := json.Marshal(g.ReceiverURL) // a string always encodes
	text := fmt.Sprintf(greeting, g.BaseURL, g.DataDir, g.AdminKey, g.SignIn,
		g.curl("/v1/tenants/acme/endpoints/first", "-X PUT", jsonBody(`{"url":`+string(receiver)+`}`)),
		g.curl("/v1/events", header("Idempotency-Key: order-1042-paid"),
			jsonBody(`{"tenant":"acme","type":"invoice.paid","payload":{"id":1042}}`)),
		g.curl("/v1/deliveries?tenant=acme"),
	)
	if g.Demo {
		text += fmt.Sprintf(demoGreeting,
			g.curl("/v1/deliveries?status=pending"), g.curl("/v1/deliveries?status=dead"), g.curl("/v1/deliveries?suspect=true"))
	}
	if g.ShopURL != "" {
		text += "See the customers' portal inside a made-up product at " + g.ShopURL + "\n\n"
	}
	_, _ = io.WriteString(w, text) // in one piece, so that no log line splits it
}

func (g GreetingInfo) curl(path string, options ...string) string {
	words := []string{"curl -sS", quote(strings.TrimRight(g.BaseURL, "/") + path), header("Authorization: Bearer " + g.AdminKey)}
	return strings.Join(append(words, options...), " ")
}

func header(line string) string { return "-H " + quote(line) }

func jsonBody(body string) string {
	return header("Content-Type: application/json") + " -d " + quote(body)
}

// quote makes one word for a POSIX shell, whatever s holds.
func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
