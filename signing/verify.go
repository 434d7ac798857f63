package signing

import (
	"crypto/hmac"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The reasons for which Verify refuses a webhook.
var (
	ErrNoID      = errors.New("the webhook-id header is missing")
	ErrTimestamp = errors.New("the webhook-timestamp header is missing, malformed, or too far from this clock")
	ErrSignature = errors.New("no signature in the webhook-signature header matches the body and the secret")
)

// Verify checks that one of the secrets signed the body, at a time no further
// from now than the tolerance. The body must be the bytes that arrived.
// Signatures of other versions than v1 are passed over.
func Verify(header http.Header, body []byte, now time.Time, tolerance time.Duration, secrets ...Secret) error {
	id := header.Get(HeaderID)
	if id == "" {
		return ErrNoID
	}
	seconds, err := strconv.ParseInt(header.Get(HeaderTimestamp), 10, 64)
	// Compared as numbers, because an absurd timestamp overflows a Time.
	if err != nil || seconds < now.Add(-tolerance).Unix() || seconds > now.Add(tolerance).Unix() {
		return ErrTimestamp
	}
	offered := strings.Join(header.Values(HeaderSignature), " ")
	for _, secret := range secrets {
		if len(secret) == 0 {
			continue // anyone could sign with it
		}
		expected := []byte(Sign(id, time.Unix(seconds, 0), body, secret))
		for signature := range strings.FieldsSeq(offered) {
			if hmac.Equal([]byte(signature), expected) {
				return nil
			}
		}
	}
	return ErrSignature
}
