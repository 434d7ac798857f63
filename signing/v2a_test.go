package signing_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/postrider/signing"
)

func TestV2aIsTheReferenceLibrarys(t *testing.T) {
	t.Parallel()
	key, now := signing.NewPrivateKey(), time.Now()
	reference, err := standardwebhooks.NewWebhookAsymmetricSigner(key.Reveal())
	if err != nil {
		t.Fatal(err)
	}
	if got, want := key.Public().String(), reference.PublicKey(); got != want {
		t.Errorf("the public key is %s, want %s", got, want)
	}
	for _, body := range []string{"", `{ "é": "%s" }`, "\xff\x00"} {
		want, _ := reference.Sign("ep_1", "evt_1", now, []byte(body))
		if got := signing.SignV2a("ep_1", "evt_1", now, []byte(body), key); got != want {
			t.Errorf("%q is signed %s, want %s", body, got, want)
		}
	}
}

func TestVerifyV2a(t *testing.T) {
	t.Parallel()
	now, body := time.Unix(1_800_000_000, 0), []byte(`{"id": 1}`)
	key, stranger := signing.NewPrivateKey(), signing.NewPrivateKey()
	good, wrong := signing.SignV2a("ep_1", "evt_1", now, body, key), signing.SignV2a("ep_1", "evt_1", now, body, stranger)
	for name, c := range map[string]struct {
		timestamp, signature string
		want                 error
	}{
		"alone":                      {"1800000000", good, nil},
		"after others":               {"1800000000", "v1,AAAA v2a,? v2a,AAAA " + wrong + "  " + good, nil},
		"the last that is tried":     {"1800000000", strings.Repeat(wrong+" ", 15) + good, nil},
		"after too many":             {"1800000000", strings.Repeat(wrong+" ", 16) + good, signing.ErrSignature},
		"too old":                    {"1799999699", signing.SignV2a("ep_1", "evt_1", now.Add(-301*time.Second), body, key), signing.ErrTimestamp},
		"another time":               {"1800000001", good, signing.ErrSignature},
		"another key":                {"1800000000", wrong, signing.ErrSignature},
		"another endpoint":           {"1800000000", signing.SignV2a("ep_2", "evt_1", now, body, key), signing.ErrSignature},
		"another id":                 {"1800000000", signing.SignV2a("ep_1", "evt_2", now, body, key), signing.ErrSignature},
		"another body":               {"1800000000", signing.SignV2a("ep_1", "evt_1", now, nil, key), signing.ErrSignature},
		"no version":                 {"1800000000", good[4:], signing.ErrSignature},
		"the public key as a secret": {"1800000000", signing.Sign("evt_1", now, body, signing.Secret(key.Public())), signing.ErrSignature},
	} {
		header := http.Header{signing.HeaderID: {"evt_1"}, signing.HeaderTimestamp: {c.timestamp}, signing.HeaderSignature: {c.signature}}
		err := signing.VerifyV2a(header, body, now, 5*time.Minute, "ep_1", nil, signing.NewPrivateKey().Public(), key.Public())
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestAKeyForWhichAnyoneCanSignIsRefused(t *testing.T) {
	t.Parallel()
	forgery := append([]byte{1}, make([]byte, 63)...)
	for _, point := range []string{
		strings.Repeat("00", 32), strings.Repeat("00", 31) + "80", "01" + strings.Repeat("00", 31),
		"26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85", "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
		"ec" + strings.Repeat("ff", 31), "ed" + strings.Repeat("ff", 31), "ee" + strings.Repeat("ff", 31),
	} {
		key, _ := hex.DecodeString(point)
		forged := false
		for i := 0; i < 256 && !forged; i++ {
			forged = ed25519.Verify(key, []byte{byte(i)}, forgery)
		}
		if _, err := signing.ParsePublicKey(signing.PublicKey(key).String()); !forged || err == nil {
			t.Errorf("%s: forged is %v, and parsing gives %v", point, forged, err)
		}
	}
}

func TestKeysAreReadAsPeoplePasteThem(t *testing.T) {
	t.Parallel()
	key := signing.NewPrivateKey()
	public := key.Public().String()
	for _, text := range []string{public, " " + public + "\r\n", "whpk_" + base64.RawURLEncoding.EncodeToString(key.Public())} {
		if got, err := signing.ParsePublicKey(text); err != nil || got.String() != public {
			t.Errorf("%q is read as %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		key.Reveal(): "so it is a private key", signing.NewSecret().Reveal(): "so it is a shared secret",
		public[5:]: "does not begin with whpk_", public[:25]: "holds 15 bytes", "whpk_?": "is not base64",
	} {
		if _, err := signing.ParsePublicKey(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got, err := signing.ParsePrivateKey(key.Reveal() + "\n"); err != nil || !bytes.Equal(got, key) {
		t.Errorf("the private key is not read back: %v", err)
	}
}

func TestAPrivateKeyIsNotPrinted(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	slog.New(slog.NewJSONHandler(&log, nil)).Info("", "key", signing.NewPrivateKey())
	for _, printed := range []string{log.String(), fmt.Sprint(signing.NewPrivateKey())} {
		if !strings.Contains(printed, "whsk_****") {
			t.Errorf("it is printed as %s", printed)
		}
	}
}
