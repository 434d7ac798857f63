package cli_test

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func fileOf(t *testing.T, content string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "file")
	testkit.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// selfSigned borrows the certificate of the standard library's test servers.
func selfSigned(t *testing.T) (certificate, key string) {
	t.Helper()
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	der, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	testkit.Must(t, err)
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return encode("CERTIFICATE", server.Certificate().Raw), encode("PRIVATE KEY", der)
}

func TestEndpointsForEveryKindOfReceiver(t *testing.T) {
	t.Parallel()
	app, base := start(t)
	const nowhere = "https://127.0.0.1:1/hook"

	t.Run("credentials come from files, and a flag changes only its part", func(t *testing.T) {
		sh := shell{t, base.url, base.key}
		certificate, key := selfSigned(t)
		id := sh.json("endpoints", "create", nowhere, "--tenant", "bank", "--tls-certificate-file", fileOf(t, certificate), "--tls-key-file", fileOf(t, key),
			"--oauth2-token-url", nowhere, "--oauth2-client-id", "us", "--oauth2-client-secret-file", fileOf(t, "\uFEFFhunter2\r\n"), "--oauth2-scope", "a,b")[0].Text("id")

		shown := sh.run(0, "endpoints", "update", id, "--tls-ca-file", fileOf(t, certificate), "--oauth2-audience", "hooks").out
		mentions(t, shown, "Client certificate", "Private CA", "Certificate expires", "a, b", "hooks")
		stored := app.For(t).Get("/v1/endpoints/" + id)
		testkit.Equal(t, "TLS", stored.Object("tls"), testkit.Object{"certificate": certificate, "key": "****", "ca": certificate})
		testkit.Equal(t, "the client", stored.Object("oauth2").Text("client_id"), "us")

		reset := sh.json("endpoints", "update", id, "--reset", "tls,oauth2", "--tls-ca-file", fileOf(t, certificate))[0]
		testkit.Equal(t, "after a reset", []testkit.Object{reset.Object("tls"), reset.Object("oauth2")}, []testkit.Object{{"ca": certificate}, nil})

		for given, want := range map[string]string{"hunter2": "can be read", fileOf(t, "\n"): "empty file", fileOf(t, "0\x82"): "PEM"} {
			refusal := sh.run(80, "endpoints", "update", id, "--oauth2-client-secret-file", given).err
			mentions(t, refusal, want)
			testkit.Equal(t, "the secret is printed", strings.Contains(refusal, "hunter2"), false)
		}
	})

	t.Run("signatures, formats and the preview", func(t *testing.T) {
		sh, receiver := shell{t, base.url, base.key}, testkit.NewReceiver(t, testkit.Statuses(204))
		id := sh.json("endpoints", "create", receiver.URL, "--tenant", "shaped", "--signatures", "v1,v2a", "--svix-headers",
			"--transform-file", fileOf(t, "{'n': payload.id}\n"), "--content-type", "text/x-json")[0].Text("id")
		keys := sh.json("endpoints", "rotate-secret", id, "--grace", "0s")[0]["public_keys"].([]any)
		testkit.Equal(t, "keys after no grace", len(keys), 1)

		event := app.For(t).Publish("shaped", "invoice.paid", `{"id":7}`)
		arrival := receiver.Await(1)[0]
		testkit.Must(t, arrival.VerifyV2a(id, keys[0].(string)))
		testkit.Equal(t, "it was sent", []string{string(arrival.Body), arrival.Header.Get("Content-Type"), arrival.Header.Get("Svix-Id")}, []string{`{"n":7}`, "text/x-json", event})
		mentions(t, sh.run(0, "endpoints", "preview", id, "--event", event).out, "POST "+receiver.URL, "Webhook-Signature: ****\n", "\n\n"+`{"n":7}`)
		unsaved := sh.json("endpoints", "preview", id, "--event", event, "--format", "form", "--reset", "transform,content-type")[0]
		testkit.Equal(t, "with unsaved settings", unsaved.Text("body"), "id=7")
	})

	t.Run("pull", func(t *testing.T) {
		sh, api := shell{t, base.url, base.key}, app.For(t)
		mentions(t, sh.run(80, "endpoints", "create", "--tenant", "pulled").err, "--pull")
		created := sh.json("endpoints", "create", "--pull", "--tenant", "pulled")[0]
		id, event := created.Text("id"), api.Publish("pulled", "invoice.paid", `{"id":7}`)
		testkit.Equal(t, "the token", sh.run(0, "endpoints", "pull-token", id).out, created.Text("pull_token")+"\n")
		mentions(t, sh.run(0, "resend", api.Delivery(event).Text("id")).out, " to "+id+".")

		first := sh.json("endpoints", "pull", id)[0]
		testkit.Equal(t, "the body", first.Text("body"), `{"id":7}`)
		token := fileOf(t, sh.json("endpoints", "rotate-pull-token", id, "--grace", "0s")[0].Text("pull_token"))
		sh.run(3, "endpoints", "nack", id, first.Text("receipt"), "--pull-token", created.Text("pull_token"))
		sh.key = "none that works"
		sh.run(0, "endpoints", "nack", id, first.Text("receipt"), "--pull-token-file", token)
		second := sh.json("endpoints", "pull", id, "--pull-token-file", token)[0]
		mentions(t, sh.run(1, "endpoints", "ack", id, first.Text("receipt"), "--pull-token-file", token).err, first.Text("receipt"))
		sh.run(0, "endpoints", "ack", id, second.Text("receipt"), "--pull-token-file", token)
		testkit.Equal(t, "attempts", api.Await(event, "delivered").Int("attempt_count"), 2)
		mentions(t, sh.run(0, "endpoints", "pull", id, "--wait", "0s", "--pull-token-file", token).err, "Nothing is due")
	})
}
