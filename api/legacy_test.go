package api_test

import (
	"crypto/hmac"
	"crypto/sha512"
	"encoding/base64"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestALegacySecretIsMaskedAndSurvivesARoundTrip(t *testing.T) {
	t.Parallel()
	const secret, payload = " an old secret ", `{"note":"{id}"}`
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(204))
	legacy := kit.Object{
		"header": "X-Old-Signature", "secret": secret, "content": "{id}:{timestamp}:{body}", "value": "{timestamp} {signature}",
		"encoding": "base64", "algorithm": "sha512",
	}
	id := app.Expect(201, "PUT", "/v1/tenants/acme/endpoints/old", kit.Object{"url": receiver.URL, "legacy_signature": legacy}).Text("id")
	read := app.Get("/v1/endpoints/" + id)
	kit.Equal(t, "read", read.Object("legacy_signature"), with(legacy, kit.Object{"secret": "****"}))
	app.Edit(id, read)
	app.Expect(200, "PUT", "/v1/tenants/acme/endpoints/old", read)
	kit.Equal(t, "the secret is stored or logged in the clear", strings.Contains(dump(t, app)+app.Log(), secret), false)

	published := app.Publish("acme", "invoice.paid", payload)
	header := receiver.Await(1)[0].Header
	at, mac := header.Get("Webhook-Timestamp"), hmac.New(sha512.New, []byte(secret))
	mac.Write([]byte(published + ":" + at + ":" + payload))
	kit.Equal(t, "the header", header.Get("X-Old-Signature"), at+" "+base64.StdEncoding.EncodeToString(mac.Sum(nil)))

	app.Await(published, "delivered")
	has(t, "removed", app.Edit(id, kit.Object{"legacy_signature": nil}), kit.Object{"legacy_signature": nil})
	app.Publish("acme", "invoice.paid", payload)
	kit.Equal(t, "the header once removed", receiver.Await(2)[1].Header.Get("X-Old-Signature"), "")
}

func TestALegacySignatureIsChecked(t *testing.T) {
	t.Parallel()
	app := start(t)
	create := func(changes kit.Object) kit.Answer {
		legacy := with(kit.Object{"header": "X-Signature", "secret": "old"}, changes)
		return app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"legacy_signature": legacy, "headers": kit.Object{"X-Token": "t"}}))
	}
	has(t, "defaults", create(nil).JSON.Object("legacy_signature"), kit.Object{"content": "{body}", "value": "{signature}", "encoding": "hex", "algorithm": "sha256"})
	for field, values := range map[string][]string{
		"header":    {"Webhook-Signature", "Host", "two words", "x-token"},
		"secret":    {text(1025)},
		"content":   {"{timestamp}", "{body}{body}", "{body}{secret}", "{body}" + text(255)},
		"value":     {"v1", "{signature}{body}", "{signature}\r\nX: y"},
		"encoding":  {"base32"},
		"algorithm": {"md5"},
	} {
		for _, value := range values {
			refused(t, create(kit.Object{field: value}), 422, "invalid_value", "legacy_signature."+field)
		}
	}
	for _, changes := range []kit.Object{{"header": nil}, {"secret": nil}, {"secret": "****"}} {
		refused(t, create(changes), 400, "missing_field", "legacy_signature.")
	}
}
