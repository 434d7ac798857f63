package signing

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"
	"time"
)

// The Standard Webhooks headers.
const (
	HeaderID        = "Webhook-Id"
	HeaderTimestamp = "Webhook-Timestamp"
	HeaderSignature = "Webhook-Signature"
)

// Sign returns the value of the webhook-signature header: one v1 signature
// for each secret, separated by spaces.
func Sign(id string, at time.Time, body []byte, secrets ...Secret) string {
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		mac := hmac.New(sha256.New, secret)
		mac.Write([]byte(id + "." + Timestamp(at) + "."))
		mac.Write(body)
		signatures[i] = "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
	}
	return strings.Join(signatures, " ")
}

// Timestamp returns the value of the webhook-timestamp header.
func Timestamp(at time.Time) string { return strconv.FormatInt(at.Unix(), 10) }

// IdempotencyKey returns the value of the X-Idempotency-Key header. It depends
// on nothing that changes between attempts. The namespace may be empty.
func IdempotencyKey(namespace, eventID string, body []byte) string {
	digest := sha256.Sum256(body)
	key := eventID + ":" + hex.EncodeToString(digest[:])
	if namespace == "" {
		return key
	}
	return namespace + "-" + key
}
