// Package signing proves who sent a webhook. It makes and reads endpoint
// secrets and key pairs, signs and verifies in the Standard Webhooks v1 (HMAC) and
// v2a (Ed25519) forms, and derives the idempotency key. It uses the standard library only.
package signing

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
)

const (
	secretPrefix = "whsec_"
	// Standard Webhooks asks for 24 to 64 bytes. The bounds are wider so that
	// secrets which subscribers already hold can be imported.
	minSecretBytes = 16
	maxSecretBytes = 256
)

// These match keys of other kinds. URL-safe base64 has underscores, so such a
// key would decode, prefix and all, to a secret that no subscriber holds.
var (
	keyPairPrefix = regexp.MustCompile(`^(?i)wh[sp]k_`)
	strayPrefix   = regexp.MustCompile(`^(?i)whsec_`)
	apiKeyPrefix  = regexp.MustCompile(`^(prk|[prs]k_live|[prs]k_test)_`)
)

// Secret is the key that signs an endpoint's webhooks.
type Secret []byte

// NewSecret returns a random secret of 32 bytes.
func NewSecret() Secret {
	secret := make(Secret, 32)
	_, _ = rand.Read(secret) // never fails
	return secret
}

// ParseSecret reads a secret as people paste it: with or without "whsec_", in
// standard or URL-safe base64, padded or not, with white space around it.
// It refuses a key of another kind, such as a whsk_ or whpk_ one.
func ParseSecret(text string) (Secret, error) {
	text = strings.TrimSpace(text)
	if prefix := apiKeyPrefix.FindString(text); prefix != "" {
		return nil, fmt.Errorf("has the prefix %s, so it is an API key and not a signing secret", prefix)
	}
	text = strings.TrimPrefix(text, secretPrefix)
	if prefix := keyPairPrefix.FindString(text); prefix != "" {
		return nil, fmt.Errorf("has the prefix %s, so it is half of a key pair and not a shared secret", prefix)
	}
	if prefix := strayPrefix.FindString(text); prefix != "" {
		return nil, fmt.Errorf("has the prefix %s where base64 should begin (whsec_ comes once, in lower case)", prefix)
	}
	if strings.TrimRight(text, "=") == "" {
		return nil, errors.New("is empty")
	}
	secret, err := decodePasted(text)
	if err != nil {
		return nil, errors.New("is not base64, with or without whsec_ before it")
	}
	if len(secret) < minSecretBytes || len(secret) > maxSecretBytes {
		return nil, fmt.Errorf("holds %d bytes once decoded, and must hold %d to %d", len(secret), minSecretBytes, maxSecretBytes)
	}
	return secret, nil
}

// decodePasted reads standard or URL-safe base64, padded or not.
func decodePasted(text string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(text, "=")))
}

// Reveal returns the "whsec_" form that subscribers are given.
func (s Secret) Reveal() string {
	return secretPrefix + base64.StdEncoding.EncodeToString(s)
}

// String hides the secret, so that printing one by accident leaks nothing.
func (s Secret) String() string { return secretPrefix + "****" }

// LogValue hides it from slog too, whose JSON handler ignores String.
func (s Secret) LogValue() slog.Value { return slog.StringValue(s.String()) }
