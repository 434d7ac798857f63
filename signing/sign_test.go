package signing_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/postrider/signing"
)

func TestTheSpecificationsExample(t *testing.T) {
	secret, err := signing.ParseSecret("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
	if err != nil {
		t.Fatal(err)
	}
	got := signing.Sign("msg_p5jXN8AQM9LWM0D4loKWxJek", time.Unix(1614265330, 999e6), []byte(`{"test": 2432232314}`), secret)
	if want := "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="; got != want {
		t.Errorf("signature = %s, want %s", got, want)
	}
}

func FuzzTheReferenceLibraryVerifies(f *testing.F) {
	for _, body := range []string{`{}`, ``, `{"t":"A & B <i>","e":"\u0026"}`, "\"bücher\"\r\n", "a.b.%s", "\x00\xff", strings.Repeat("x", 1<<16)} {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		current, previous, now := signing.NewSecret(), signing.NewSecret(), time.Now()
		header := http.Header{
			signing.HeaderID:        {"evt_1"},
			signing.HeaderTimestamp: {signing.Timestamp(now)},
			signing.HeaderSignature: {signing.Sign("evt_1", now, body, current, previous)},
		}
		verify := func(secret signing.Secret, body []byte) error {
			webhook, err := standardwebhooks.NewWebhook(secret.Reveal())
			if err != nil {
				t.Fatal(err)
			}
			return webhook.Verify(body, header)
		}
		if first, second := verify(current, body), verify(previous, body); first != nil || second != nil {
			t.Errorf("the two secrets gave %v and %v", first, second)
		}
		if verify(signing.NewSecret(), body) == nil || verify(current, append(bytes.Clone(body), ' ')) == nil {
			t.Error("another secret or another body passed")
		}
	})
}

func TestSecretsImportAsPasted(t *testing.T) {
	key := bytes.Repeat([]byte{0xfb, 0xff}, 16) // so that its base64 has + and / and padding
	clean := "whsec_" + base64.StdEncoding.EncodeToString(key)
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding, base64.URLEncoding, base64.RawURLEncoding} {
		for _, form := range []string{"%s", "whsec_%s", " whsec_%s\r\n"} {
			pasted := fmt.Sprintf(form, encoding.EncodeToString(key))
			if secret, err := signing.ParseSecret(pasted); err != nil || secret.Reveal() != clean {
				t.Errorf("ParseSecret(%q) = %s, %v", pasted, secret.Reveal(), err)
			}
		}
	}
	for pasted, reason := range map[string]string{
		"": "empty", " \n": "empty", "whsec_": "empty", "whsec_====": "empty",
		"correct horse battery staple": "not base64", "whsec_****": "not base64",
		strings.Repeat("A", 20): "15 bytes", strings.Repeat("A", 343): "257 bytes",
	} {
		if _, err := signing.ParseSecret(pasted); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("ParseSecret(%q) gave %v, want %q", pasted, err, reason)
		}
	}
}

func TestAPrintedOrLoggedSecretIsHidden(t *testing.T) {
	secret := signing.NewSecret()
	var line strings.Builder
	slog.New(slog.NewJSONHandler(&line, nil)).Info("oops", "secret", secret)
	for _, text := range []string{fmt.Sprint(secret), fmt.Sprintf("%+v", struct{ Key signing.Secret }{secret}), line.String()} {
		if !strings.Contains(text, "whsec_****") {
			t.Errorf("the secret shows in %s", text)
		}
	}
}

func TestIdempotencyKey(t *testing.T) {
	const key = "evt_1:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a"
	for namespace, want := range map[string]string{"": key, "prd": "prd-" + key} {
		if got := signing.IdempotencyKey(namespace, "evt_1", []byte(`{}`)); got != want {
			t.Errorf("key = %s, want %s", got, want)
		}
	}
}
