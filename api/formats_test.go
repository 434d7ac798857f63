package api_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestFormatsTransformsAndPreviews(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	const payload = `{"n": 9007199254740993, "card": "4242"}`

	t.Run("bad settings are refused by name", func(t *testing.T) {
		api := app.For(t)
		path := "/v1/endpoints/" + api.Endpoint("checked", nowhere, nil).Text("id")
		for want, change := range map[string]kit.Object{
			"format is \"xml\", and must be one of raw, envelope": {"format": "xml"},
			"line 1, column 7: undeclared reference to 'body'":    {"transform": `{"a": body}`},
			"transform is 4097 bytes long":                        {"transform": strings.Repeat("1", 4097)},
			"transform does too much work":                        {"transform": "[[1]]" + strings.Repeat(".map(x,x+x)", 40)},
			"content_type is \"json\", and must be a media type":  {"content_type": "json"},
			"content_type holds the control character":            {"content_type": "text/plain\r\nX-Other: 1"},
		} {
			refused(t, api.Do("PATCH", path, change), 422, "invalid_value", want)
			refused(t, api.Do("POST", path+"/preview", change), 422, "invalid_value", want)
			refused(t, api.Do("POST", "/v1/endpoints", endpoint(change)), 422, "invalid_value", want)
		}
		has(t, "blank ones", api.Expect(200, "PATCH", path, kit.Object{"transform": " \n", "content_type": ""}),
			kit.Object{"format": "raw", "transform": nil, "content_type": nil})
	})

	t.Run("a preview is the request, less its secrets", func(t *testing.T) {
		api, receiver := app.For(t), kit.NewReceiver(t, kit.Statuses(200))
		id := api.Endpoint("previewed", strings.Replace(receiver.URL, "//", "//user:hunter2@", 1)+"/?token=hunter2", kit.Object{
			"format": "envelope", "transform": `payload.without("card")`, "headers": kit.Object{"X-Token": "hunter2"}, "svix_headers": true,
			"legacy_signature": kit.Object{"header": "X-Old", "value": "{signature}", "secret": "hunter2 hunter2 hunter2"},
		}).Text("id")
		path, event := "/v1/endpoints/"+id+"/preview", api.Publish("previewed", "invoice.paid", payload)
		sent := receiver.Await(1)[0]

		answer := api.Do("POST", path, kit.Object{"event": event})
		kit.Equal(t, "body", answer.JSON.Text("body"), string(sent.Body))
		kit.Equal(t, "it shows a secret", strings.Contains(string(answer.Body), "hunter2"), false)
		headers := answer.JSON.Object("headers")
		for _, name := range []string{"Content-Type", "Webhook-Id", "Svix-Id", "X-Idempotency-Key"} {
			kit.Equal(t, name, headers.Text(name), sent.Header.Get(name))
		}
		for _, name := range []string{"Webhook-Signature", "Svix-Signature", "X-Old", "X-Token", "Authorization"} {
			kit.Equal(t, name, headers.Text(name), "****")
		}

		unsaved := api.Expect(200, "POST", path, kit.Object{"event": event, "format": "form", "content_type": "text/x", "signatures": []string{"v2a"}})
		kit.Equal(t, "with unsaved settings", []string{unsaved.Text("body"), unsaved.Object("headers").Text("Content-Type")}, []string{"n=9007199254740993", "text/x"})
		kit.Equal(t, "the saved format", api.Get("/v1/endpoints/"+id).Text("format"), "envelope")
		kit.Equal(t, "with nothing named", strings.Contains(api.Expect(200, "POST", path, nil).Text("body"), "postrider.test"), true)
		refused(t, api.Do("POST", path, kit.Object{"event": event, "transform": "payload.total"}), 422, "transform_failed", "column 8: no such key: total")
		refused(t, api.Do("POST", path, kit.Object{"event": event, "type": "a"}), 422, "invalid_value", "leave one out")
		refused(t, api.Do("POST", path, kit.Object{"event": api.Publish("other", "a", "1")}), 422, "invalid_value", "endpoint's tenant")
		api.Do("DELETE", "/v1/events/"+event+"/payload", nil)
		refused(t, api.Do("POST", path, kit.Object{"event": event}), 410, "erased")
		kit.Equal(t, "requests", len(receiver.Arrivals()), 1)
	})

	t.Run("a customer previews only what they may see", func(t *testing.T) {
		api := app.For(t)
		api.Expect(201, "PUT", "/v1/event-types/open", kit.Object{"example": kit.Object{"a": 1}})
		api.Expect(201, "PUT", "/v1/event-types/bare", nil)
		api.Expect(201, "PUT", "/v1/event-types/hidden", kit.Object{"example": kit.Object{"a": 2}, "restricted": true})
		path := "/v1/endpoints/" + api.Endpoint("customer", nowhere, nil).Text("id") + "/preview"
		customer := newKey(api, kit.Object{"name": "theirs", "scopes": []string{"read"}, "tenant": "customer"})

		kit.Equal(t, "an example", customer.Expect(200, "POST", path, kit.Object{"type": "open", "format": "form"}).Text("body"), "a=1")
		refused(t, customer.Do("POST", path, kit.Object{"type": "bare"}), 422, "invalid_value", "has no example")
		for _, hidden := range []kit.Object{{"type": "hidden"}, {"event": api.Publish("customer", "hidden", "1")}} {
			refused(t, customer.Do("POST", path, hidden), 404, "not_found")
			api.Expect(200, "POST", path, hidden)
		}
	})

	t.Run("the curl command and a try send the shaped body", func(t *testing.T) {
		kit.Program(t, "curl")
		kit.Program(t, "openssl")
		api, receiver := app.For(t), kit.NewReceiver(t, kit.Statuses(200))
		created := api.Endpoint("tried", receiver.URL, kit.Object{"transform": `"'\x1b%s\r\n" + payload.card + "\n"`, "content_type": "text/csv",
			"signatures": []string{"v1", "v2a"}})
		path := "/v1/deliveries/" + api.Await(api.Publish("tried", "a", payload), "delivered").Text("id")

		script := string(api.Do("GET", path+"/curl", nil).Body)
		kit.Equal(t, "it has a byte that pasting would change", strings.ContainsAny(script, "\x1b\r"), false)
		kit.Equal(t, "it owns up", strings.Contains(script, "This leaves out the v2a signature"), true)
		shell := exec.CommandContext(t.Context(), "sh")
		shell.Stdin, shell.Env = strings.NewReader(script), []string{"PATH=" + os.Getenv("PATH"), "WEBHOOK_SECRET=" + created.Text("secret")}
		kit.Must(t, shell.Run())
		trial := api.Expect(200, "POST", path+"/try", kit.Object{"url": receiver.URL})
		for i, secret := range []string{created.Text("secret"), created.Text("secret"), trial.Text("secret")} {
			arrival := receiver.Await(3)[i]
			kit.Must(t, arrival.Verify(secret))
			kit.Equal(t, "request", []string{string(arrival.Body), arrival.Header.Get("Content-Type")}, []string{"'\x1b%s\r\n4242\n", "text/csv"})
		}

		api.Edit(created.Text("id"), kit.Object{"transform": "payload.total"})
		refused(t, api.Do("GET", path+"/curl", nil), 422, "transform_failed")
		refused(t, api.Do("POST", path+"/try", kit.Object{"url": receiver.URL}), 422, "transform_failed")
	})
}
