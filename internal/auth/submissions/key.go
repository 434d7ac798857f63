package submissions

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
)

// Key names a submission and seals its result. It is made of secrets that only
// the browser holds, so the database reveals neither the form nor its result.
type Key struct{ id, sealing []byte }

// NewKey takes the form's random once-key, all that was sent with it, and the secret of the
// sign-in or link. Other content is another submission. Another sign-in finds the
// same submission, and cannot read its result.
func NewKey(once, content, token string) Key {
	form := derive([]byte(once), content)
	return Key{id: derive(form, "id"), sealing: derive(form, "seal:"+token)}
}

// String is the same for every repeat of the submission, and is no secret.
func (k Key) String() string { return hex.EncodeToString(k.id[:16]) }

func derive(secret []byte, text string) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func (k Key) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(k.sealing) // Only a key of the wrong length fails.
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func (k Key) seal(plain []byte) []byte {
	if plain == nil {
		return nil
	}
	return k.cipher().Seal(nil, nil, plain, k.id)
}

// open returns nil for what this key did not seal.
func (k Key) open(sealed []byte) []byte {
	plain, _ := k.cipher().Open(nil, nil, sealed, k.id)
	return plain
}
