package signing

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
)

const (
	publicKeyPrefix  = "whpk_"
	privateKeyPrefix = "whsk_"
)

// PublicKey verifies v2a signatures, and cannot make them.
type PublicKey ed25519.PublicKey

// ParsePublicKey reads the "whpk_" form. The prefix is required, as nothing
// else tells a public key from a secret or a private key.
func ParsePublicKey(text string) (PublicKey, error) {
	key, err := parseKey(text, publicKeyPrefix)
	if err != nil {
		return nil, err
	}
	if !PublicKey(key).usable() {
		return nil, errors.New("is a weak key, for which anyone can sign")
	}
	return key, nil
}

// String returns the "whpk_" form that subscribers are given.
func (k PublicKey) String() string { return publicKeyPrefix + base64.StdEncoding.EncodeToString(k) }

// weakKeys are the points of small order, without their sign bit. A placeholder
// of zeros is one, and package ed25519 accepts forgeries under each.
var weakKeys = []string{
	"0000000000000000000000000000000000000000000000000000000000000000",
	"0100000000000000000000000000000000000000000000000000000000000000",
	"26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
	"c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
	"ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
	"edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
	"eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
}

func (k PublicKey) usable() bool {
	if len(k) != ed25519.PublicKeySize {
		return false
	}
	point := [ed25519.PublicKeySize]byte(k)
	point[len(point)-1] &= 0x7f
	return !slices.Contains(weakKeys, hex.EncodeToString(point[:]))
}

// PrivateKey makes v2a signatures. Get one from [NewPrivateKey] or [ParsePrivateKey].
type PrivateKey ed25519.PrivateKey

// NewPrivateKey returns a random key.
func NewPrivateKey() PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil) // never fails
	return PrivateKey(key)
}

// ParsePrivateKey reads the "whsk_" form.
func ParsePrivateKey(text string) (PrivateKey, error) {
	seed, err := parseKey(text, privateKeyPrefix)
	if err != nil {
		return nil, err
	}
	return PrivateKey(ed25519.NewKeyFromSeed(seed)), nil
}

// Public returns the key that verifies this one's signatures.
func (k PrivateKey) Public() PublicKey {
	return PublicKey(ed25519.PrivateKey(k).Public().(ed25519.PublicKey))
}

// Reveal returns the "whsk_" form.
func (k PrivateKey) Reveal() string {
	return privateKeyPrefix + base64.StdEncoding.EncodeToString(ed25519.PrivateKey(k).Seed())
}

// String hides the key, so that printing one by accident leaks nothing.
func (k PrivateKey) String() string { return privateKeyPrefix + "****" }

// LogValue hides it from slog too, whose JSON handler ignores String.
func (k PrivateKey) LogValue() slog.Value { return slog.StringValue(k.String()) }

var kindsByPrefix = map[string]string{secretPrefix: "a shared secret", publicKeyPrefix: "a public key", privateKeyPrefix: "a private key"}

// parseKey returns the 32 bytes of either half of a pair. Its errors quote none of them.
func parseKey(text, prefix string) ([]byte, error) {
	text = strings.TrimSpace(text)
	for other, kind := range kindsByPrefix {
		if other != prefix && strings.HasPrefix(text, other) {
			return nil, fmt.Errorf("has the prefix %s, so it is %s and not %s", other, kind, kindsByPrefix[prefix])
		}
	}
	encoded, ok := strings.CutPrefix(text, prefix)
	if !ok {
		return nil, fmt.Errorf("does not begin with %s", prefix)
	}
	key, err := decodePasted(encoded)
	if err != nil {
		return nil, fmt.Errorf("is not base64 after %s", prefix)
	}
	if len(key) != ed25519.SeedSize {
		return nil, fmt.Errorf("holds %d bytes once decoded, and must hold %d", len(key), ed25519.SeedSize)
	}
	return key, nil
}
