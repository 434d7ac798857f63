package api_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

const slackToken = "Xk3fQ9vLw2ZpR7mNc4Ty8HdJ"

func TestSecretsDoNotFollowAnEndpointToAnotherOrigin(t *testing.T) {
	t.Parallel()
	app := start(t) // it has no worker, so none of these is dialled
	const stored = "http://user:hunter2@localhost/hook?sig=9f8e7d"
	headers, masked := kit.Object{"X-Token": "staff-token"}, kit.Object{"X-Token": "****"}
	ways := map[string]string{
		"PATCH": "/v1/endpoints/" + app.Endpoint("acme", stored, kit.Object{"name": "billing", "headers": headers}).Text("id"),
		"PUT":   "/v1/tenants/acme/endpoints/billing",
	}
	for method, path := range ways {
		for _, origin := range []string{"http://%s127.0.0.1", "http://%slocalhost:81", "https://%slocalhost", "http://%ssub.localhost"} {
			for _, change := range []kit.Object{
				{"url": fmt.Sprintf(origin, "user:****@"), "headers": headers},
				{"url": fmt.Sprintf(origin, "****@"), "headers": headers},
				{"url": fmt.Sprintf(origin, "") + "/hook?sig=****", "headers": headers},
				{"url": fmt.Sprintf(origin, ""), "headers": masked},
			} {
				refused(t, app.Do(method, path, change), 422, "invalid_value", "typed again or removed")
			}
		}
		app.Expect(200, method, path, kit.Object{"url": "HTTP://user:****@LocalHost.:80/other?sig=****", "headers": masked})
		has(t, "on the same origin", app.Get(ways["PATCH"]), kit.Object{"url": "http://user:****@LocalHost.:80/other?sig=9f8e7d"})
	}
	refused(t, app.Do("PATCH", ways["PATCH"], kit.Object{"url": nowhere}), 422, "invalid_value", "typed again or removed", "X-Token")
	app.Expect(200, "PATCH", ways["PATCH"], kit.Object{"url": nowhere, "headers": headers})
}

func TestTheTokensInAURLAreForAdmins(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(200))
	reader := newKey(app.Client, kit.Object{"name": "reports", "scopes": []string{"read"}})
	target := "/services/T01/B02/" + slackToken + "?sig=9f8e7d"
	whole, masked := receiver.URL+target, receiver.URL+"/services/T01/B02/****?sig=****"
	created := app.Endpoint("acme", whole, nil)
	id, event := created.Text("id"), app.Publish("acme", "invoice.paid", `{}`)
	delivery := app.Await(event, "delivered").Text("id")
	seenBy := func(c *kit.Client) []string {
		detail := c.Delivery(event)
		return []string{
			c.Get("/v1/endpoints/" + id).Text("url"), c.Get("/v1/endpoints").List("data")[0].Text("url"), detail.Text("endpoint_url"),
			c.Get("/v1/deliveries").List("data")[0].Text("endpoint_url"), detail.List("attempts")[0].Text("url"),
		}
	}
	kit.Equal(t, "for an admin", seenBy(app.Client), slices.Repeat([]string{whole}, 5))
	kit.Equal(t, "for a reader", seenBy(reader), slices.Repeat([]string{masked}, 5))

	app.Expect(200, "PATCH", "/v1/endpoints/"+id, reader.Get("/v1/endpoints/"+id))
	kit.Equal(t, "after a reader's copy was sent back", app.Get("/v1/endpoints/"+id).Text("url"), whole)

	shell := exec.CommandContext(t.Context(), "sh")
	shell.Stdin = bytes.NewReader(reader.Do("GET", "/v1/deliveries/"+delivery+"/curl", nil).Body)
	shell.Env = []string{"PATH=" + filepath.Dir(kit.Program(t, "curl")) + ":" + os.Getenv("PATH"), "WEBHOOK_SECRET=" + created.Text("secret"), "WEBHOOK_URL=" + whole}
	kit.Must(t, shell.Run())
	kit.Equal(t, "where the curl command went", receiver.Await(2)[1].Target, target)

	// The two URLs are alike once masked, and the attempt must not claim the new one.
	app.Edit(id, kit.Object{"url": strings.Replace(whole, "9f8e7d", "0a1b2c", 1)})
	kit.Equal(t, "an attempt at an earlier URL", app.Delivery(event).List("attempts")[0].Text("url"), masked)
}

func TestAPastedURLFindsItsEndpoint(t *testing.T) {
	t.Parallel()
	app := start(t)
	reader := newKey(app.Client, kit.Object{"name": "reports", "scopes": []string{"read"}})
	const base = "127.0.0.1:1/services/T01/B02/"
	one := app.Endpoint("acme", "http://"+base+slackToken, nil).Text("id")
	twin := app.Endpoint("globex", "http://"+base+"Zq8LmN2xCv7Bw4Rt9Yk1Hs5D", nil).Text("id")
	signed := app.Endpoint("acme", "http://user:hunter2@127.0.0.1:1/hook?sig=9f8e7d&v=2", nil).Text("id")
	for pasted, want := range map[string][]string{
		"http://" + base + slackToken: {one}, "https://" + base + slackToken + "/": {one}, base + slackToken: {one}, "/B02/" + slackToken: {one}, slackToken: {one},
		"http://" + base + "****": {twin, one}, "services/t01": {twin, one},
		"http://user:hunter2@127.0.0.1:1/hook?sig=9f8e7d&v=2": {signed}, "127.0.0.1:1/hook?sig=9f8e7d": {signed}, "9f8e7d": {signed},
		// A part of a token finds nothing, or a reader could spell it out.
		base + slackToken[:23]: nil, base + "Xk3": nil, "127.0.0.1:1/hook?sig=9f8e7": nil, "https://" + strings.Repeat("é", 2000): nil,
	} {
		kit.Equal(t, "found by "+pasted, listed(reader, "/v1/endpoints?q="+url.QueryEscape(pasted)), want)
	}
}

func TestAnAnswerIsDecodedAsDeclared(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	for contentType, body := range map[string]string{
		"text/plain; charset=ISO-8859-1": "Ung\xfcltig", `text/html; Charset="windows-1252"`: "Ung\xfcltig",
		"text/plain;charset=utf-16le": "U\x00n\x00g\x00\xfc\x00l\x00t\x00i\x00g\x00", "application/json": "Ungültig", "text/plain; charset=unheard-of": "Ungültig",
	} {
		receiver := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, body)
		})
		app.Endpoint(receiver.URL, receiver.URL, nil)
		delivery := app.Await(app.Publish(receiver.URL, "invoice.paid", `{}`), "dead")
		kit.Equal(t, "an attempt's "+contentType, delivery.List("attempts")[0].Text("response_body"), "Ungültig")
		trial := app.Expect(200, "POST", "/v1/deliveries/"+delivery.Text("id")+"/try", kit.Object{"url": receiver.URL})
		kit.Equal(t, "a trial's "+contentType, trial.Text("response_body"), "Ungültig")
	}
}

func TestAUserNameThatIsThePasswordCannotBeBroughtToLight(t *testing.T) {
	t.Parallel()
	app := start(t)
	for _, credentials := range []string{"staff-token", "staff-token:"} {
		path := "/v1/endpoints/" + app.Endpoint("acme", "http://"+credentials+"@localhost/hook", nil).Text("id")
		refused(t, app.Do("PATCH", path, kit.Object{"url": "http://****:x@localhost/hook"}), 422, "invalid_value", "type the real one")
		has(t, "with the mask left as it was", app.Expect(200, "PATCH", path, kit.Object{"url": "http://****@localhost/other"}), kit.Object{"url": "http://****@localhost/other"})
	}
}

func TestAMaskedURLCanBeSentBackThoughItsQueryIsOneToken(t *testing.T) {
	t.Parallel()
	app := start(t)
	reader := newKey(app.Client, kit.Object{"name": "reports", "scopes": []string{"read"}})
	const whole = "http://localhost/hook?" + slackToken + "==&a=1"
	path := "/v1/endpoints/" + app.Endpoint("acme", whole, nil).Text("id")
	has(t, "the endpoint", app.Expect(200, "PATCH", path, kit.Object{"url": reader.Get(path).Text("url")}), kit.Object{"url": whole})
}
