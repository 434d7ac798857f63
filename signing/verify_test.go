package signing_test

import (
	"errors"
	"net/http"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/postrider/signing"
)

func TestVerify(t *testing.T) {
	t.Parallel()
	now, body := time.Unix(1_800_000_000, 0), []byte(`{"id": 1}`)
	secret, other := signing.NewSecret(), signing.NewSecret()
	reference, err := standardwebhooks.NewWebhook(secret.Reveal())
	if err != nil {
		t.Fatal(err)
	}
	signedAt := func(seconds int64) string {
		signature, err := reference.Sign("evt_1", time.Unix(seconds, 0), body)
		if err != nil {
			t.Fatal(err)
		}
		return signature
	}
	good, wrong := signedAt(now.Unix()), signing.Sign("evt_1", now, body, signing.NewSecret())

	for name, c := range map[string]struct {
		id, timestamp, signature string
		want                     error
	}{
		"the reference library's": {"evt_1", "1800000000", good, nil},
		"first of two":            {"evt_1", "1800000000", good + " " + wrong, nil},
		"after another version":   {"evt_1", "1800000000", "v1a,AAAA  " + good, nil},
		"just in time":            {"evt_1", "1799999700", signedAt(1799999700), nil},
		"too old":                 {"evt_1", "1799999699", signedAt(1799999699), signing.ErrTimestamp},
		"too new":                 {"evt_1", "1800000301", signedAt(1800000301), signing.ErrTimestamp},
		"an absurd time":          {"evt_1", "9223372036854775807", good, signing.ErrTimestamp},
		"no time":                 {"evt_1", "", good, signing.ErrTimestamp},
		"another time":            {"evt_1", "1800000001", good, signing.ErrSignature},
		"no id":                   {"", "1800000000", good, signing.ErrNoID},
		"another id":              {"evt_2", "1800000000", good, signing.ErrSignature},
		"another body":            {"evt_1", "1800000000", signing.Sign("evt_1", now, []byte(`{"id":1}`), secret), signing.ErrSignature},
		"another secret":          {"evt_1", "1800000000", wrong, signing.ErrSignature},
		"an empty secret":         {"evt_1", "1800000000", signing.Sign("evt_1", now, body, nil), signing.ErrSignature},
		"another version":         {"evt_1", "1800000000", "v2" + good[2:], signing.ErrSignature},
		"no signature":            {"evt_1", "1800000000", "", signing.ErrSignature},
	} {
		header := http.Header{signing.HeaderID: {c.id}, signing.HeaderTimestamp: {c.timestamp}, signing.HeaderSignature: {c.signature}}
		if err := signing.Verify(header, body, now, 5*time.Minute, nil, other, secret); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
