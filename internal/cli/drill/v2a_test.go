package drill

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

var key = signing.NewPrivateKey()

func TestADrillOfV2aFindsItsOwnFlaws(t *testing.T) {
	t.Parallel()
	for flaw, c := range map[string]struct {
		alsoTakes              func(kit.Arrival) error
		byPrivate, byPublicKey mends
	}{
		"none": {func(kit.Arrival) error { return signing.ErrSignature }, mends{}, mends{}},
		"takes another endpoint's": {
			func(a kit.Arrival) error { return a.VerifyV2a("ep_10", key.Public().String()) },
			mends{"another endpoint's": mendEndpointID}, mends{},
		},
		"uses the key as a secret": {
			func(a kit.Arrival) error { return a.Verify(signing.Secret(key.Public()).Reveal()) },
			mends{"public key as a secret": mendKeyAsSecret}, mends{"public key as a secret": mendKeyAsSecret},
		},
	} {
		t.Run(flaw, func(t *testing.T) {
			url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if a := (kit.Arrival{Header: r.Header, Body: body}); a.VerifyV2a("ep_1", key.Public().String()) != nil && c.alsoTakes(a) != nil {
					w.WriteHeader(http.StatusUnauthorized)
				}
			}))
			report, err := Run(t.Context(), Config{URL: url, PrivateKey: key, EndpointID: "ep_1", Timeout: time.Minute})
			kit.Must(t, err)
			expect(t, report, c.byPrivate)

			report, err = Run(t.Context(), Config{URL: url, PublicKey: key.Public(), EndpointID: "ep_1", Timeout: time.Minute})
			kit.Must(t, err)
			expect(t, report, c.byPublicKey)
			kit.Equal(t, "it says what it left out", strings.Contains(report.String(), "only forgeries were sent"), true)
		})
	}
}

func TestAPublicKeyIsEnoughToFindAReceiverThatDoesNotVerify(t *testing.T) {
	t.Parallel()
	report, err := Run(t.Context(), Config{URL: serve(t, kit.Statuses(200)), PublicKey: key.Public(), EndpointID: "ep_1", Timeout: time.Minute})
	kit.Must(t, err)
	expect(t, report, mends{"wrong signature": mendSignature, "no signature": mendNoSignature, "public key as a secret": mendKeyAsSecret})
}
