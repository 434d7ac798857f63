package drill

import (
	"time"

	"example.com/postrider/signing"
)

// signer makes one signature.
type signer func(id string, at time.Time, body []byte) string

func withSecret(secret signing.Secret) signer {
	return func(id string, at time.Time, body []byte) string { return signing.Sign(id, at, body, secret) }
}

func withKey(key signing.PrivateKey, endpointID string) signer {
	return func(id string, at time.Time, body []byte) string {
		return signing.SignV2a(endpointID, id, at, body, key)
	}
}

// signers returns one that the receiver should trust, if the drill has any, and a stranger of the same version.
func (c Config) signers() (trusted, stranger signer) {
	if c.Secret != nil {
		return withSecret(c.Secret), withSecret(signing.NewSecret())
	}
	if c.PrivateKey != nil {
		trusted = withKey(c.PrivateKey, c.EndpointID)
	}
	return trusted, withKey(signing.NewPrivateKey(), c.EndpointID)
}
