package node_test

import (
	"strings"
	"testing"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestANodeThatLacksTheNewKeyMakesNoDeadLetter(t *testing.T) {
	t.Parallel()
	keys, err := vault.Parse("YW5vdGhlci1lbmNyeXB0aW9uLWtleS0wMTIzNDU2Nzg=," + kit.EncryptionKey)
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
