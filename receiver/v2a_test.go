package receiver_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/receiver"
	"example.com/postrider/receiver/memstore"
	"example.com/postrider/signing"
)

func signedWithKey(key signing.PrivateKey, endpointID, id string) *http.Request {
	r, now := webhook(id), time.Now()
	r.Header.Set(signing.HeaderTimestamp, signing.Timestamp(now))
	r.Header.Set(signing.HeaderSignature, signing.SignV2a(endpointID, id, now, []byte(`{}`), key))
	return r
}

func TestPublicKeysAloneTakeOnlyTheSendersWebhooks(t *testing.T) {
	t.Parallel()
	newer, older := signing.NewPrivateKey(), signing.NewPrivateKey()
	config := receiver.Config{PublicKeys: []string{newer.Public().String(), older.Public().String()}, EndpointID: "ep_1\n", Store: memstore.New()}
	webhooks, err := receiver.New(config)
	kit.Must(t, err)
	handler := webhooks.Wrap(http.HandlerFunc(succeed))
	for name, r := range map[string]*http.Request{
		"the secret":                 webhook("a"),
		"an empty secret":            signedBy(nil, "a", `{}`),
		"the public key as a secret": signedBy(signing.Secret(newer.Public()), "a", `{}`),
		"another key":                signedWithKey(signing.NewPrivateKey(), "ep_1", "a"),
		"another endpoint":           signedWithKey(newer, "ep_2", "a"),
	} {
		kit.Equal(t, name, answer(handler, r), "Unauthorized")
	}
	kit.Equal(t, "the older key", answer(handler, signedWithKey(older, "ep_1", "a")), ok)
	kit.Equal(t, "its retry, with the newer", answer(handler, signedWithKey(newer, "ep_1", "a")), duplicate)

	both := wrap(t, config, succeed)
	kit.Equal(t, "with a secret too, v1", answer(both, webhook("b")), ok)
	kit.Equal(t, "with a secret too, v2a", answer(both, signedWithKey(newer, "ep_1", "c")), ok)
}

func TestWhatCouldForgeIsNoPublicKey(t *testing.T) {
	t.Parallel()
	key := signing.NewPrivateKey()
	for want, config := range map[string]receiver.Config{
		"PublicKeys[0] has the prefix whsk_":  {PublicKeys: []string{key.Reveal()}, EndpointID: "ep_1"},
		"PublicKeys[0] has the prefix whsec_": {PublicKeys: []string{secret.Reveal()}, EndpointID: "ep_1"},
		"PublicKeys[0] is a weak key":         {PublicKeys: []string{signing.PublicKey(make([]byte, 32)).String()}, EndpointID: "ep_1"},
		"Secrets[0] has the prefix whpk_":     {Secrets: []string{key.Public().String()}},
		"EndpointID":                          {PublicKeys: []string{key.Public().String()}},
	} {
		config.Store = memstore.New()
		if _, err := receiver.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}
