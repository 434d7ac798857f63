package signing_test

import (
	"strings"
	"testing"

	"example.com/postrider/signing"
)

func TestAnotherSchemesKeyIsNoSecret(t *testing.T) {
	const key = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSwMfKQ9r8GKYqrTwjUPD8ILPZIo2La"
	for text, named := range map[string]string{
		"whsk_": "whsk_", "whpk_": "whpk_", " WHSK_": "WHSK_", "whsec_whpk_": "whpk_", //nolint:gocritic // the space is the point
		"WHSEC_": "WHSEC_", "whsec_whsec_": "whsec_", "prk_": "prk_", "sk_live_": "sk_live_",
	} {
		for cut := range 4 { // whether the whole is valid base64 depends on its length
			_, err := signing.ParseSecret(text + key[cut:])
			if err == nil || !strings.Contains(err.Error(), "prefix "+named) || strings.Contains(err.Error(), key[4:12]) {
				t.Errorf("%s… gives %v, want an error that names the prefix alone", text, err)
			}
		}
	}
	for _, urlSafe := range []string{"abc_" + key, "whsec_abc_" + key, "whsec_prk_" + key, "whsk" + key} {
		if _, err := signing.ParseSecret(urlSafe); err != nil {
			t.Errorf("%s %v", urlSafe, err)
		}
	}
}
