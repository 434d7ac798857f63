package site

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

// No page holds a secret that was typed. When its form is shown again, the field has the
// mask, and a hidden field has the secret sealed for this sign-in or link alone.

const (
	// Mask stands in a field for a secret.
	Mask = "****"

	sealedPrefix = "sealed."
)

var (
	secretFields = []string{"oauth2_client_secret", "tls_key"}
	// People paste files that hold a key beside the certificate, and mix the fields up.
	certificateFields = []string{"tls_certificate", "tls_ca"}
)

func isSecret(name, text string) bool {
	if text = strings.TrimSpace(text); text == "" || text == Mask {
		return false
	}
	if slices.Contains(certificateFields, name) {
		return strings.Contains(text, "PRIVATE KEY") || !strings.Contains(text, "BEGIN CERTIFICATE")
	}
	return slices.Contains(secretFields, name)
}

// Secret is Text for a field that may hold a secret. It reports false if
// the field stands for one that was typed under another sign-in, and is lost.
func (v *Visit) Secret(name string) (text string, kept bool) {
	sealed := v.Field(sealedPrefix + name)
	if sealed == "" || v.Field(name) != Mask {
		return v.Text(name), true
	}
	raw, _ := base64.RawURLEncoding.DecodeString(sealed) // What is damaged does not open.
	plain, err := v.sealer().Open(nil, nil, raw, []byte(name))
	return string(plain), err == nil
}

// Conceal masks a field's text if it is a secret, and returns the hidden field from which [Visit.Secret] reads it again.
func (v *Visit) Conceal(name string, text *string) (hidden Entry, concealed bool) {
	if !isSecret(name, *text) {
		return hidden, false
	}
	sealed := v.sealer().Seal(nil, nil, []byte(*text), []byte(name))
	*text = Mask
	return Entry{sealedPrefix + name, base64.RawURLEncoding.EncodeToString(sealed)}, true
}

func (v *Visit) sealer() cipher.AEAD {
	key := sha256.Sum256([]byte("secrets:" + v.Token))
	block, _ := aes.NewCipher(key[:]) // Only a key of the wrong length fails.
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// dropSecrets leaves a seal that never opens in each secret's place, so that the form asks for it again.
func dropSecrets(fields url.Values) {
	for _, name := range slices.Concat(secretFields, certificateFields) {
		if isSecret(name, strings.Join(fields[name], "")) {
			fields.Set(name, Mask)
			fields.Set(sealedPrefix+name, "lost")
		}
	}
}
