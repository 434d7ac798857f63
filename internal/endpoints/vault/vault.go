// Package vault encrypts what must not be readable in the database or its
// backups, with AES-256-GCM under the keys of POSTRIDER_ENCRYPTION_KEY.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
)

// format leads each sealed value, before the nonce, the ciphertext and the tag.
const format = 1

// ErrWrongKey says that none of the keys sealed the value.
var ErrWrongKey = errors.New("no key in POSTRIDER_ENCRYPTION_KEY decrypts it")

// Vault seals with its first key and opens with any.
type Vault struct{ keys []cipher.AEAD }

// Parse reads base64 keys, the current one first, between commas or on lines
// of their own.
func Parse(list string) (*Vault, error) {
	texts := strings.Fields(strings.ReplaceAll(list, ",", " "))
	if len(texts) == 0 {
		return nil, errors.New("it holds no key")
	}
	var v Vault
	for i, text := range texts {
		text = strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(text, "="))
		key, err := base64.RawStdEncoding.DecodeString(text)
		if err != nil || len(key) != 32 {
			return nil, fmt.Errorf("key %d is not base64 of 32 bytes", i+1)
		}
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, err
		}
		aead, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, err
		}
		v.keys = append(v.keys, aead)
	}
	return &v, nil
}

// Seal encrypts plain and binds it to its owner, such as a row's id, so that
// it does not open when copied to another row.
func (v *Vault) Seal(plain, owner []byte) []byte {
	return v.keys[0].Seal([]byte{format}, nil, plain, owner)
}

// IsCurrent reports whether the first key sealed the value.
func (v *Vault) IsCurrent(sealed, owner []byte) bool {
	_, err := (&Vault{keys: v.keys[:1]}).Open(sealed, owner)
	return err == nil
}

// Open decrypts what Seal made for the same owner.
func (v *Vault) Open(sealed, owner []byte) ([]byte, error) {
	if len(sealed) == 0 || sealed[0] != format {
		return nil, errors.New("it is not in a known encrypted format")
	}
	for _, key := range v.keys {
		if plain, err := key.Open(nil, nil, sealed[1:], owner); err == nil {
			return plain, nil
		}
	}
	return nil, ErrWrongKey
}
