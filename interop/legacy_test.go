// Package interop proves Postrider with other senders' own verifiers and SDKs.
// It is a module of its own, so that Postrider's users do not inherit them.
package interop

import (
	"bytes"
	"net/http/httptest"
	"testing"

	"github.com/google/go-github/v93/github"
	"github.com/stripe/stripe-go/v85/webhook"

	kit "example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

func verifyAsGitHub(t *testing.T, a kit.Arrival, secret string) error {
	request := httptest.NewRequestWithContext(t.Context(), "POST", "/", bytes.NewReader(a.Body))
	request.Header = a.Header
	_, err := github.ValidatePayload(request, []byte(secret))
	return err
}

func verifyAsStripe(_ *testing.T, a kit.Arrival, secret string) error {
	return webhook.ValidatePayload(a.Body, a.Header.Get("Stripe-Signature"), secret)
}

func TestSubscribersOfOtherSendersVerifyUnchanged(t *testing.T) {
	const secret = "whsec_raw text, never decoded"
	app := kit.Start(t)
	for name, c := range map[string]struct {
		legacy kit.Object
		verify func(*testing.T, kit.Arrival, string) error
	}{
		"github":      {kit.Object{"header": "X-Hub-Signature-256", "value": "sha256={signature}"}, verifyAsGitHub},
		"github-sha1": {kit.Object{"header": "X-Hub-Signature", "value": "sha1={signature}", "algorithm": "sha1"}, verifyAsGitHub},
		"stripe":      {kit.Object{"header": "Stripe-Signature", "content": "{timestamp}.{body}", "value": "t={timestamp},v1={signature}"}, verifyAsStripe},
	} {
		t.Run(name, func(t *testing.T) {
			api, receiver := app.For(t), kit.NewReceiver(t, kit.Statuses(204))
			c.legacy["secret"] = secret
			created := api.Endpoint(name, receiver.URL, kit.Object{"legacy_signature": c.legacy})
			api.Publish(name, "invoice.paid", `{ "note": "é {timestamp} {body}" }`)
			arrival := receiver.Await(1)[0]

			kit.Must(t, c.verify(t, arrival, secret))
			kit.Must(t, arrival.Verify(created.Text("secret")))
			kit.Equal(t, "another secret verifies", c.verify(t, arrival, "another") == nil, false)
			arrival.Body = []byte(`{}`)
			kit.Equal(t, "another body verifies", c.verify(t, arrival, secret) == nil, false)
		})
	}
}
