package receiver

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"

	"example.com/postrider/signing"
)

// KeyFunc names a verified webhook. Only the body, the webhook-id and the
// timestamp are signed, so a key from another header can be changed in a replay.
// An error or an empty key is answered with 400, which senders do not retry.
type KeyFunc func(r *http.Request, body []byte) (string, error)

// BodyHash is a KeyFunc for which equal bodies are one event, whatever their ids.
func BodyHash(_ *http.Request, body []byte) (string, error) { return digest(body), nil }

func byID(r *http.Request, _ []byte) (string, error) { return r.Header.Get(signing.HeaderID), nil }

// storedKey is short and printable whatever the key, and differs for each pair.
// Stores hold these for weeks, so a change of form would let duplicates through.
func storedKey(namespace, key string) string {
	stored := url.QueryEscape(namespace) + ":" + url.QueryEscape(key)
	if len(stored) > 255 {
		return digest([]byte(stored))
	}
	return stored
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
