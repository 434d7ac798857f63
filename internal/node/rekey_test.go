package node_test

import (
	"crypto/tls"
	"crypto/x509"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/rig"
	kit "example.com/postrider/internal/test/testkit"
)

const newKey = "YW5vdGhlci1lbmNyeXB0aW9uLWtleS0wMTIzNDU2Nzg="

func TestANodeThatLacksTheNewKeyMakesNoDeadLetter(t *testing.T) {
	t.Parallel()
	keys, err := vault.Parse(newKey + "," + kit.EncryptionKey)
	kit.Must(t, err)
	withBoth := func(c *node.Config) { c.Vault = keys }
	stale := kit.Start(t)
	api := kit.Start(t, kit.OnDatabase(stale.DatabaseURL), withBoth, func(c *node.Config) { c.Roles.Worker = false })
	receiver := kit.NewReceiver(t, kit.Statuses(200))
	secret := stale.Endpoint("acme", receiver.URL, kit.Object{"retry": kit.Object{"max_attempts": 1}}).Text("secret")
	changed, err := endpoints.Rekey(t.Context(), api.DB, keys)
	kit.Must(t, err)
	kit.Equal(t, "encrypted again", changed, 1)

	event := api.Publish("acme", "a", "1")
	kit.Eventually(t, "the node to name the setting", func() bool { return strings.Contains(stale.Log(), "POSTRIDER_ENCRYPTION_KEY") })
	stale.Stop()
	kit.Equal(t, "status", api.Delivery(event).Text("status"), "pending")

	kit.Start(t, kit.OnDatabase(api.DatabaseURL), withBoth)
	kit.Equal(t, "attempts", api.Await(event, "delivered").Int("attempt_count"), 1)
	kit.Must(t, receiver.Await(1)[0].Verify(secret))
}

func TestEverySecretWorksUnderTheNewKeyAlone(t *testing.T) {
	t.Parallel()
	authority, tokens := rig.NewAuthority("Bank"), &rig.TokenServer{}
	issuer, bank := httptest.NewServer(tokens), kit.NewUnstartedReceiver(t, tokens.Guard(kit.Statuses(200)))
	t.Cleanup(issuer.Close)
	client, trusted := authority.Issue("acme"), x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(authority.PEM))
	bank.TLS = &tls.Config{Certificates: []tls.Certificate{authority.Issue("bank").Pair}, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert}
	bank.StartTLS()

	old := kit.Start(t)
	pushed := old.Endpoint("acme", bank.URL, kit.Object{
		"signatures": []string{"v2a"},
		"oauth2":     kit.Object{"token_url": issuer.URL, "client_id": rig.ClientID, "client_secret": rig.ClientSecret},
		"tls":        kit.Object{"certificate": client.PEM, "key": client.KeyPEM, "ca": authority.PEM},
	}).Text("id")
	old.Expect(200, "POST", "/v1/endpoints/"+pushed+"/secret/rotate", nil)
	publicKeys := old.Get("/v1/endpoints/" + pushed)["public_keys"].([]any)
	kit.Equal(t, "public keys after a rotation", len(publicKeys), 2)
	pulled := old.Expect(201, "POST", "/v1/endpoints", kit.Object{"tenant": "acme", "pull": true})
	pullPath := "/v1/endpoints/" + pulled.Text("id")
	rotated := old.Expect(200, "POST", pullPath+"/pull-token/rotate", nil)

	both, err := vault.Parse(newKey + "," + kit.EncryptionKey)
	kit.Must(t, err)
	changed, err := endpoints.Rekey(t.Context(), old.DB, both)
	kit.Must(t, err)
	kit.Equal(t, "encrypted again", changed, 2)
	old.Stop()

	alone, err := vault.Parse(newKey)
	kit.Must(t, err)
	app := kit.Start(t, kit.OnDatabase(old.DatabaseURL), func(c *node.Config) { c.Vault = alone })
	app.Publish("acme", "a", "1")
	for _, key := range publicKeys {
		kit.Must(t, bank.Await(1)[0].VerifyV2a(pushed, key.(string)))
	}
	kit.Eventually(t, "the bank to take the token", func() bool { return len(app.Get("/v1/deliveries?status=delivered").List("data")) == 1 })
	leased := app.As(pulled.Text("pull_token")).Expect(200, "POST", pullPath+"/pull", nil).List("data")
	acked := app.As(rotated.Text("pull_token")).Expect(200, "POST", pullPath+"/ack", kit.Object{"receipts": []string{leased[0].Text("receipt")}})
	kit.Equal(t, "acknowledged", acked.Int("accepted"), 1)
}
