package signing

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	v2aPrefix = "v2a,"
	// maxV2aSignatures is far above what a rotation needs. Without a limit, a
	// stranger could buy a second of work with one header.
	maxV2aSignatures = 16
)

// SignV2a returns a value for the webhook-signature header: one v2a signature
// for each key, separated by spaces. They hold for that endpoint alone.
func SignV2a(endpointID, id string, at time.Time, body []byte, keys ...PrivateKey) string {
	digest := v2aDigest(endpointID, id, at, body)
	signatures := make([]string, len(keys))
	for i, key := range keys {
		signatures[i] = v2aPrefix + base64.StdEncoding.EncodeToString(ed25519.Sign(ed25519.PrivateKey(key), digest))
	}
	return strings.Join(signatures, " ")
}

// VerifyV2a is [Verify] for v2a signatures, of which it tries the first 16. The
// endpoint's id must come from your own settings, and never from the request.
func VerifyV2a(header http.Header, body []byte, now time.Time, tolerance time.Duration, endpointID string, keys ...PublicKey) error {
	if err := CheckEndpointID(endpointID); err != nil {
		return fmt.Errorf("the endpoint's id %w", err)
	}
	id, at, err := readStamp(header, now, tolerance)
	if err != nil {
		return err
	}
	digest, tried := v2aDigest(endpointID, id, at, body), 0
	for offered := range offeredSignatures(header) {
		encoded, ok := strings.CutPrefix(offered, v2aPrefix)
		signature, err := base64.StdEncoding.DecodeString(encoded)
		if !ok || err != nil {
			continue
		}
		for _, key := range keys {
			if key.usable() && ed25519.Verify(ed25519.PublicKey(key), digest, signature) {
				return nil
			}
		}
		if tried++; tried == maxV2aSignatures {
			break
		}
	}
	return errV2aSignature{}
}

// errV2aSignature is [ErrSignature] in words that fit a key.
type errV2aSignature struct{}

func (errV2aSignature) Error() string {
	return "no v2a signature in the webhook-signature header matches the body, the endpoint's id and the public key"
}

func (errV2aSignature) Unwrap() error { return ErrSignature }

// CheckEndpointID refuses an id that a v2a signature cannot be bound to.
func CheckEndpointID(id string) error {
	if id == "" || strings.Contains(id, ".") {
		return errors.New("must not be empty or hold a dot")
	}
	return nil
}

func v2aDigest(endpointID, id string, at time.Time, body []byte) []byte {
	digest := sha256.New()
	digest.Write([]byte(endpointID + "." + id + "." + Timestamp(at) + "."))
	digest.Write(body)
	return digest.Sum(nil)
}
